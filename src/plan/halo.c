#include "plan/halo.h"

#include "base/arguments.h"
#include "call/views.h"
#include "driver/blocking.h"
#include "object/cartesian.h"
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
};

/* One split axis of one field. */
struct split {
    int32_t in_view;
    int64_t extent, width, overlap; /* the width is 0 if the axis is not exchanged */
};

static gw_status read_axis(const struct halo *halo, const gw_field *field, int32_t g,
                           struct split *axis)
{
    *axis = (struct split){.in_view = field->first_axis + g};
    if (g >= halo->grid.axes || !(halo->flags >> g & 1) || field->width[g] == 0)
        return GW_OK;
    int64_t width = field->width[g];
    if (width < 0)
        return fail(GW_ERR_ARGUMENT, "width[%d] is %" PRId64 "; it can't be negative", g, width);
    if (axis->in_view >= field->view->axes)
        return fail(GW_ERR_ARGUMENT,
                    "it has a halo along the grid's axis %d, which with first_axis %d is the "
                    "view's axis %d, but the view has only %d axes",
                    g, field->first_axis, axis->in_view, field->view->axes);
    int64_t extent = field->view->extent[axis->in_view];
    int64_t overlap = field->overlap[g] ? field->overlap[g] : 2 * MIN(width, INT64_MAX / 2);
    if (width <= extent && overlap / 2 < width)
        return fail(GW_ERR_ARGUMENT,
                    "overlap[%d] is %" PRId64 "; it must be at least twice the width, %" PRId64, g,
                    overlap, width);
    if (width > extent || overlap > extent - width)
        return fail(GW_ERR_BOUNDS,
                    "the halo is too wide for the array: width %" PRId64 " and overlap %" PRId64
                    " must add up to no more than the extent along axis %d, which is %" PRId64,
                    width, overlap, axis->in_view, extent);
    *axis = (struct split){axis->in_view, extent, width, overlap};
    return GW_OK;
}

static bool has_neighbour(const struct grid *grid, int32_t g, int64_t step)
{
    int64_t coordinate = grid->coords[g] + step;
    return grid->periodic[g] || (coordinate >= 0 && coordinate < grid->dims[g]);
}

/* Narrow a link's views to their part of one axis. */
static gw_status narrow(const struct grid *grid, int32_t g, const struct split *axis, int64_t step,
                        gw_view views[SIDES])
{
    int64_t count = axis->width;
    int64_t first[SIDES] = {axis->overlap - axis->width, 0};
    if (step > 0) {
        first[SEND] = axis->extent - axis->overlap;
        first[RECV] = axis->extent - axis->width;
    } else if (step == 0) {
        /* Everything that no neighbour on this axis fills. */
        first[SEND] = first[RECV] = has_neighbour(grid, g, -1) ? axis->width : 0;
        count = axis->extent - first[SEND] - (has_neighbour(grid, g, 1) ? axis->width : 0);
    }
    TRY(view_slice(&views[SEND], axis->in_view, first[SEND], count, 1));
    return view_slice(&views[RECV], axis->in_view, first[RECV], count, 1);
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

static gw_status add_link(struct halo *halo, const gw_field *field, const struct split *axes,
                          int32_t direction)
{
    int64_t steps[GRID_AXES] = {0};
    int32_t crossed = 0;
    for (int32_t g = 0, digits = direction; g < GW_HALO_AXES; g++, digits /= 3) {
        steps[g] = digits % 3 - 1;
        if (steps[g] != 0 && axes[g].width == 0)
            return GW_OK;
        crossed += steps[g] != 0;
    }
    int32_t peer = grid_neighbour(&halo->grid, steps);
    if (peer == GW_PROC_NULL || (crossed > 1 && !(halo->flags & GW_HALO_CORNERS)))
        return GW_OK;

    gw_view *views = halo->views[halo->count];
    views[SEND] = views[RECV] = *field->view;
    views[SEND].size = views[RECV].size = sizeof *views;
    for (int32_t g = 0; g < GW_HALO_AXES; g++)
        if (axes[g].width > 0)
            TRY(narrow(&halo->grid, g, &axes[g], steps[g], views));
    for (enum side side = SEND; side < SIDES && halo->flags & GW_HALO_ROW_MAJOR; side++)
        reverse_axes(&views[side]);
    /* What comes from this direction was sent in the opposite one. */
    halo->links[halo->count++] = (gw_link){sizeof(gw_link), peer,      &views[SEND],
                                           &views[RECV],    direction, DIRECTIONS - 1 - direction};
    return GW_OK;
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

static gw_status add_field(struct halo *halo, const gw_field *field)
{
    struct split axes[GW_HALO_AXES];
    TRY(check_view(field->view));
    if (field->first_axis < 0 || field->first_axis > field->view->axes)
        return fail(GW_ERR_ARGUMENT, "first_axis is %d, but the view has %d axes",
                    field->first_axis, field->view->axes);
    for (int32_t g = 0; g < GW_HALO_AXES; g++)
        TRY(read_axis(halo, field, g, &axes[g]));
    for (int32_t direction = 0; direction < DIRECTIONS; direction++)
        if (direction != NOWHERE)
            TRY(add_link(halo, field, axes, direction));
    /* So that the plan knows the field, for gw_rebind, on a rank without neighbours too. */
    halo->links[halo->count++] = (gw_link){sizeof(gw_link), GW_PROC_NULL, .send = field->view};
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
        struct split axis;
        TRY(read_axis(halo, argument_element(fields->items, i, fields->size), g, &axis));
        if (axis.width > 0)
            advances[count++] =
                (struct advance){axis.extent - axis.overlap, i, axis.overlap == 2 * axis.width};
    }
    qsort(advances, count, sizeof *advances, by_cells);
    for (const struct advance *a = advances; a < advances + count; a++) {
        const struct advance *shorter = bsearch(&(struct advance){.cells = a->cells - 1}, advances,
                                                count, sizeof *advances, by_cells);
        if (shorter && a->usual_overlap)
            return fail(GW_ERR_MISMATCH,
                        "fields[%" PRId64 "] has one cell more than fields[%" PRId64
                        "] along the grid's axis %d, so it looks staggered; give it a stagger of 1 "
                        "there (an overlap of twice the width plus 1), or if it lies on another "
                        "grid, a plan of its own",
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
    TRY(argument_check_array("fields", fields->items, count, fields->size, sizeof(gw_field)));
    if (halo->flags & ~(GW_HALO_XYZ | GW_HALO_CORNERS | GW_HALO_ROW_MAJOR) ||
        (halo->flags != 0 && !(halo->flags & GW_HALO_XYZ)))
        return fail(GW_ERR_ARGUMENT,
                    "flags is %d; it must be made of GW_HALO_* flags, with the axes to exchange",
                    halo->flags);
    TRY(grid_of(on, &halo->grid));
    if (halo->grid.axes > GW_HALO_AXES)
        return fail(GW_ERR_UNSUPPORTED, "the grid has %d axes, but a halo has at most %d",
                    halo->grid.axes, GW_HALO_AXES);
    halo->links = calloc((size_t)count * DIRECTIONS + 1, sizeof *halo->links);
    halo->views = calloc((size_t)count * DIRECTIONS + 1, sizeof *halo->views);
    if (!halo->links || !halo->views)
        return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " fields", count);
    for (int64_t i = 0; i < count; i++) {
        gw_status status = add_field(halo, argument_element(fields->items, i, fields->size));
        if (status != GW_OK) {
            status_add_context("fields[%" PRId64 "]", i);
            return status;
        }
    }
    return check_staggers(halo, fields);
}

gw_status halo_describe(struct call *call, const void *given)
{
    const struct fields *fields = given;
    struct halo halo = {.flags = fields->flags};
    communicator_begin_mpi(call->comm);
    gw_status status = list_links(call->comm, fields, &halo);
    communicator_end_mpi(call->comm);
    /* A rank that has no links can't tell its neighbours so in the handshake. */
    status = blocking_meet(call->comm, MEETING_PLAN, status);
    if (status == GW_OK)
        status = exchange_describe(
            call, &(struct links){halo.links, halo.count, sizeof(gw_link), fields->tag});
    if (status == GW_ERR_OVERLAP) /* the caller has never seen the links that the message names */
        status = fail(status, "a field overlaps itself or another; pass each array once");
    free(halo.links);
    free((void *)halo.views);
    return status;
}
