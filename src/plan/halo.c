#include "plan/halo.h"

#include "base/hash.h"
#include "base/settings.h"
#include "call/views.h"
#include "driver/blocking.h"
#include "plan/exchange.h"

#include <stdlib.h>

/* A direction is a step of -1, 0 or 1 on each axis, as the digits of a number in base 3. */
#define DIRECTIONS 27
#define NOWHERE    (DIRECTIONS / 2)

struct halo {
    struct grid grid;
    int32_t flags;
    gw_link *links;
    gw_view (*views)[SIDES];
    int64_t count;
    uint64_t history[DIRECTIONS]; /* a hash of the blocks that go each way, in order */
};

static bool has_neighbour(const struct grid *grid, int32_t g, int64_t step)
{
    int64_t coordinate = grid->coords[g] + step;
    return grid->periodic[g] || (coordinate >= 0 && coordinate < grid->dims[g]);
}

/* Narrow a link's views to their part of one axis. */
static gw_status narrow(const struct grid *grid, int32_t g, const struct split *axis, int64_t step,
                        gw_view views[SIDES])
{
    int64_t count = axis->layers;
    int64_t first[SIDES] = {axis->overlap - axis->width, axis->width - count};
    if (step > 0) {
        first[SEND] = axis->extent - axis->overlap + axis->width - count;
        first[RECV] = axis->extent - axis->width;
    } else if (step == 0) {
        /* Everything that no neighbour on this axis fills. */
        first[SEND] = first[RECV] = has_neighbour(grid, g, -1) ? axis->width : 0;
        count = axis->extent - first[SEND] - (has_neighbour(grid, g, 1) ? axis->width : 0);
    }
    TRY(view_slice(&views[SEND], axis->in_view, first[SEND], count, 1));
    return view_slice(&views[RECV], axis->in_view, first[RECV], count, 1);
}

/* What both ends of a link must think of its block. Equal lengths are not enough. */
static uint64_t hash_block(const struct halo *halo, const struct split *axes, const int64_t *steps,
                           const gw_view *view)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < view->axes; i++) {
        int32_t in_view = halo->flags & GW_HALO_ROW_MAJOR ? view->axes - 1 - i : i;
        for (int32_t g = 0; g < GW_HALO_AXES; g++)
            if (axes[g].width > 0 && axes[g].in_view == in_view && view->extent[in_view] > 1)
                hash =
                    hash_pair(hash, (uint64_t)view->extent[in_view] * GW_HALO_AXES + (uint64_t)g);
    }
    for (int32_t g = 0; g < GW_HALO_AXES; g++)
        if (steps[g] != 0)
            hash = hash_pair(hash, (uint64_t)(axes[g].overlap - 2 * axes[g].width));
    return hash;
}

/* Elements travel first axis fastest, which would pack a row-major array against its grain. */
static void reverse_axes(gw_view *view)
{
    const gw_view given = *view;
    for (int32_t axis = 0; axis < given.axes; axis++) {
        view->extent[axis] = given.extent[given.axes - 1 - axis];
        view->stride[axis] = given.stride[given.axes - 1 - axis];
    }
}

/* Returns how many axes it crosses. */
static int32_t steps_of(int32_t direction, int64_t steps[GRID_AXES])
{
    int32_t crossed = 0;
    for (int32_t g = 0; g < GW_HALO_AXES; g++, direction /= 3) {
        steps[g] = direction % 3 - 1;
        crossed += steps[g] != 0;
    }
    return crossed;
}

static gw_status add_link(struct halo *halo, const gw_view *whole, const struct split *axes,
                          int32_t direction)
{
    int64_t steps[GRID_AXES] = {0};
    int32_t crossed = steps_of(direction, steps);
    for (int32_t g = 0; g < GW_HALO_AXES; g++)
        if (steps[g] != 0 && axes[g].width == 0)
            return GW_OK;
    int32_t peer = grid_neighbour(&halo->grid, steps);
    if (peer == GW_PROC_NULL || (crossed > 1 && !(halo->flags & GW_HALO_CORNERS)))
        return GW_OK;

    gw_view *views = halo->views[halo->count];
    views[SEND] = views[RECV] = *whole;
    views[SEND].size = views[RECV].size = sizeof *views;
    for (int32_t g = 0; g < GW_HALO_AXES; g++)
        if (axes[g].width > 0)
            TRY(narrow(&halo->grid, g, &axes[g], steps[g], views));
    halo->history[direction] =
        hash_pair(halo->history[direction], hash_block(halo, axes, steps, views));
    for (enum side side = SEND; side < SIDES && halo->flags & GW_HALO_ROW_MAJOR; side++)
        reverse_axes(&views[side]);
    /* What comes from this direction was sent in the opposite one. */
    halo->links[halo->count++] =
        (gw_link){sizeof(gw_link), peer,      &views[SEND],
                  &views[RECV],    direction, .recv_tag = DIRECTIONS - 1 - direction};
    return GW_OK;
}

/*
 * Name every neighbour, so that one which expects more than it gets hears so in the handshake.
 * Returns a checksum that comes to 0 over all ranks if each pair thinks alike of its blocks.
 */
static uint64_t add_neighbours(struct halo *halo, int32_t rank)
{
    uint64_t balance = 0;
    for (int32_t direction = 0; direction < DIRECTIONS; direction++) {
        int64_t steps[GRID_AXES] = {0};
        bool exists = steps_of(direction, steps) > 0;
        for (int32_t g = halo->grid.axes; g < GW_HALO_AXES; g++)
            exists &= steps[g] == 0;
        int32_t peer = exists ? grid_neighbour(&halo->grid, steps) : GW_PROC_NULL;
        if (peer == GW_PROC_NULL)
            continue;
        if (halo->history[direction] == 0)
            halo->links[halo->count++] = (gw_link){sizeof(gw_link), .peer = peer};
        uint64_t blocks = halo->history[direction];
        balance +=
            direction > NOWHERE
                ? hash_pair(hash_pair((uint64_t)rank, (uint64_t)direction), blocks)
                : -hash_pair(hash_pair((uint64_t)peer, DIRECTIONS - 1U - (uint64_t)direction),
                             blocks);
    }
    return balance;
}

static gw_status check_view(const gw_view *view)
{
    struct call call;
    int64_t room[ROOM_ON_STACK];
    call_open(&call, "gw_halo_init", &operation_exchange, room, COUNT_OF(room));
    gw_status status = view_resolve_one(&call, RECV, view, "view");
    call_close(&call);
    return status;
}

static gw_status add_field(struct halo *halo, gw_field field)
{
    struct split axes[GW_HALO_AXES];
    TRY(check_view(field.view));
    TRY(field_split(&field, &halo->grid, halo->flags, axes));
    for (int32_t direction = 0; direction < DIRECTIONS; direction++)
        if (direction != NOWHERE)
            TRY(add_link(halo, field.view, axes, direction));
    halo->links[halo->count++] = (gw_link){sizeof(gw_link), GW_PROC_NULL, .send = field.view};
    return GW_OK;
}

/* How far one field's global index moves on from this rank to the next. */
struct advance {
    int64_t cells, field;
    bool usual_overlap;
};

static int by_cells(const void *a, const void *b)
{
    const struct advance *x = a;
    const struct advance *y = b;
    return (x->cells > y->cells) - (x->cells < y->cells);
}

/*
 * Fields of one grid advance alike, so one cell more is a face that two ranks both hold. The last
 * rank of an open axis may rightly be the only one with that face.
 */
static gw_status check_stagger(const struct halo *halo, const struct fields *fields, int32_t g,
                               struct advance *advances)
{
    size_t count = 0;
    for (int64_t i = 0; i < fields->count && has_neighbour(&halo->grid, g, 1); i++) {
        struct split axes[GW_HALO_AXES];
        gw_field field = field_at(fields, i);
        TRY(field_split(&field, &halo->grid, halo->flags, axes));
        struct split axis = axes[g];
        if (axis.width > 0 && field.grid_size[g] == 0)
            advances[count++] =
                (struct advance){axis.extent - axis.overlap, i, axis.overlap == 2 * axis.width};
    }
    qsort(advances, count, sizeof *advances, by_cells);
    for (const struct advance *a = advances; a < advances + count; a++) {
        const struct advance *shorter = bsearch(&(struct advance){.cells = a->cells - 1}, advances,
                                                count, sizeof *advances, by_cells);
        if (shorter && a->usual_overlap)
            return fail(
                GW_ERR_MISMATCH,
                "fields[%" PRId64 "] has one cell more than fields[%" PRId64
                "] along the grid's axis %d, so it looks staggered; give it a stagger of 1 "
                "there (an overlap of twice the width plus 1) or the grid_size, or if it lies "
                "on another grid, a plan of its own",
                a->field, shorter->field, g);
    }
    return GW_OK;
}

static gw_status check_staggers(const struct halo *halo, const struct fields *fields)
{
    gw_status status = GW_OK;
    struct advance *advances = calloc((size_t)fields->count + 1, sizeof *advances);
    if (!advances)
        return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " fields", fields->count);
    for (int32_t g = 0; g < halo->grid.axes && status == GW_OK; g++)
        status = check_stagger(halo, fields, g, advances);
    free(advances);
    return status;
}

static gw_status list_links(struct communicator *on, const struct fields *fields, struct halo *halo)
{
    int64_t count = fields->count;
    TRY(fields_check(fields));
    if (halo->flags & ~(GW_HALO_XYZ | GW_HALO_CORNERS | GW_HALO_ROW_MAJOR) ||
        (halo->flags != 0 && !(halo->flags & GW_HALO_XYZ)))
        return fail(GW_ERR_ARGUMENT,
                    "flags is %d; it must be made of GW_HALO_* flags, with the axes to exchange",
                    halo->flags);
    TRY(grid_of(on, &halo->grid));
    if (halo->grid.axes > GW_HALO_AXES)
        return fail(GW_ERR_UNSUPPORTED, "the grid has %d axes, but a halo has at most %d",
                    halo->grid.axes, GW_HALO_AXES);
    halo->links = calloc((size_t)(count + 1) * DIRECTIONS, sizeof *halo->links);
    halo->views = calloc((size_t)(count + 1) * DIRECTIONS, sizeof *halo->views);
    if (!halo->links || !halo->views)
        return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " fields", count);
    for (int64_t i = 0; i < count; i++) {
        gw_status status = add_field(halo, field_at(fields, i));
        if (status != GW_OK) {
            status_add_context("fields[%" PRId64 "]", i);
            return status;
        }
    }
    return check_staggers(halo, fields);
}

/*
 * A rank that has no links can't tell its neighbours so in the handshake, and ranks with different
 * tags would never hear each other in it. Each bit of the tag must be set on all, or clear on all.
 */
static gw_status compare_tags(struct communicator *cart, gw_status status, int32_t tag)
{
    uint64_t bits = (uint64_t)(uint32_t)tag << 32 | ~(uint32_t)tag;
    if (!settings.check)
        return blocking_meet(cart, MEETING_PLAN, status);
    TRY(blocking_combine(cart, MEETING_PLAN, status, OP_BAND, &bits));
    if ((uint32_t)(bits >> 32 | bits) != UINT32_MAX)
        return fail(GW_ERR_MISMATCH, "the ranks differ in the tag; it is %d here", tag);
    return GW_OK;
}

static gw_status compare_blocks(struct communicator *cart, gw_status status, uint64_t balance)
{
    if (!settings.check)
        return status;
    TRY(blocking_combine(cart, MEETING_PLAN, status, OP_SUM, &balance));
    if (balance != 0)
        return fail(GW_ERR_MISMATCH,
                    "two neighbours differ in a field's overlap, stagger or axes, or in the shape "
                    "of the face between them; pass the same fields, in the same order");
    return GW_OK;
}

gw_status halo_describe(struct call *call, const void *given)
{
    const struct fields *fields = given;
    struct communicator *cart = call->comm;
    struct halo halo = {.flags = fields->flags};
    communicator_begin_mpi(cart);
    gw_status status = list_links(cart, fields, &halo);
    communicator_end_mpi(cart);
    status = compare_tags(cart, status, fields->tag);
    if (status == GW_OK) {
        uint64_t balance = add_neighbours(&halo, cart->rank);
        status = exchange_describe(call, &(struct links){halo.links, halo.count, sizeof(gw_link),
                                                         fields->tag, .derived = true,
                                                         .borrows = fields->borrows});
        if (status ==
            GW_ERR_OVERLAP) /* the caller has never seen the links that the message names */
            status = fields_overlap();
        status = compare_blocks(cart, status, balance);
    }
    free(halo.links);
    free((void *)halo.views);
    return status;
}
