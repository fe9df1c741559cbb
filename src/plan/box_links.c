#include "plan/box_links.h"

#include "base/arguments.h"
#include "call/views.h"

#include <stdlib.h>

/* Each field's arrays are compared with those of all others. */
#define MOST_FIELDS 4096

static const char *const side_names[SIDES] = {"have", "want"};

/* A link with one view. */
struct cutting {
    gw_view view;
    enum side side;
    int32_t peer, field;
};

static const gw_box *given_box(const struct boxes *boxes, enum side side, int32_t field)
{
    return boxes->items[side] ? argument_element(boxes->items[side], field, boxes->size) : NULL;
}

static const struct layout *whole_layout(const struct box_links *links, enum side side,
                                         int32_t field)
{
    return &links->whole.sides[side].operands[field].layout;
}

static gw_status resolve_box(struct call *whole, enum side side, const gw_box *box)
{
    struct call_side *own = &whole->sides[side];
    if (!box || !box->view) {
        own->operands[own->operand_count++] = (struct operand){.type = GW_U8};
        return GW_OK;
    }
    TRY(view_resolve(whole, own, box->view, box->view->size));
    TRY(views_require_buffers(whole));
    if (box->axes != box->view->axes || box->axes == 0)
        return fail(GW_ERR_ARGUMENT,
                    "the array has %d axes, and its first element has %d indices; a box needs one "
                    "index for each axis, and at least one axis",
                    box->view->axes, box->axes);
    for (int32_t axis = 0; axis < box->axes; axis++)
        if (box->first[axis] < -FARTHEST_INDEX || box->view->extent[axis] > FARTHEST_INDEX ||
            box->first[axis] > FARTHEST_INDEX - box->view->extent[axis])
            return fail(GW_ERR_BOUNDS,
                        "it has %" PRId64 " indices from %" PRId64
                        " along an axis; global indices must lie between -2^60 and 2^60",
                        box->view->extent[axis], box->first[axis]);
    if (side == RECV && layout_overlaps_itself(&own->operands[own->operand_count - 1].layout))
        return fail(GW_ERR_OVERLAP,
                    "it overlaps itself: its strides put two elements in one place");
    return GW_OK;
}

static gw_status resolve_side(struct box_links *links, enum side side)
{
    const struct boxes *boxes = links->boxes;
    if (boxes->items[side])
        TRY(argument_check_array(side_names[side], boxes->items[side], boxes->count, boxes->size,
                                 sizeof(gw_box)));
    TRY(call_array(&links->whole, boxes->count, sizeof(struct operand),
                   (void **)&links->whole.sides[side].operands));
    for (int32_t field = 0; field < boxes->count; field++) {
        gw_status status = resolve_box(&links->whole, side, given_box(boxes, side, field));
        if (status != GW_OK) {
            status_add_context("%s[%d]", side_names[side], field);
            return status;
        }
    }
    return GW_OK;
}

static gw_status check_field(const struct box_links *links, int32_t field)
{
    const gw_box *pair[SIDES];
    char names[SIDES][TYPE_TEXT];
    box_links_field(links, field, pair);
    if (pair[SEND] && pair[RECV] &&
        (pair[SEND]->axes != pair[RECV]->axes ||
         view_type(pair[SEND]->view) != view_type(pair[RECV]->view)))
        return fail(GW_ERR_MISMATCH,
                    "have[%d] has %d axes and type %s, but want[%d] has %d axes and type %s; they "
                    "must be the same",
                    field, pair[SEND]->axes, type_name(view_type(pair[SEND]->view), names[SEND]),
                    field, pair[RECV]->axes, type_name(view_type(pair[RECV]->view), names[RECV]));
    for (int32_t other = 0; other < field; other++)
        if (layouts_overlap(whole_layout(links, RECV, field), whole_layout(links, RECV, other)))
            return fail(GW_ERR_OVERLAP, "want[%d] overlaps want[%d]; pass each array once", field,
                        other);
    return GW_OK;
}

gw_status box_links_open(struct box_links *links, const struct boxes *boxes)
{
    *links = (struct box_links){.boxes = boxes};
    call_open(&links->whole, "gw_redistribute_init", &operation_exchange, links->room,
              COUNT_OF(links->room));
    if (boxes->count < 0 || boxes->count > MOST_FIELDS)
        return fail(GW_ERR_ARGUMENT, "there are %" PRId64 " fields; a plan takes 0 to %d",
                    boxes->count, MOST_FIELDS);
    TRY(resolve_side(links, SEND));
    TRY(resolve_side(links, RECV));
    for (int32_t field = 0; field < boxes->count; field++)
        TRY(check_field(links, field));
    return GW_OK;
}

void box_links_close(struct box_links *links)
{
    call_close(&links->whole);
    free(links->cuttings);
    free(links->links);
}

void box_links_field(const struct box_links *links, int32_t field, const gw_box *pair[SIDES])
{
    for (enum side side = SEND; side < SIDES; side++)
        pair[side] = field < links->boxes->count && whole_layout(links, side, field)->bytes > 0
                         ? given_box(links->boxes, side, field)
                         : NULL;
}

static gw_status append(struct box_links *links, const struct cutting *cutting)
{
    if (links->count == MOST_ITEMS)
        return fail(GW_ERR_UNSUPPORTED,
                    "the boxes fall into more than %d parts on this rank; is a period far shorter "
                    "than a box that is wanted?",
                    MOST_ITEMS);
    if (links->count == links->capacity) {
        int64_t capacity = MAX(2 * links->capacity, 64);
        struct cutting *grown = realloc(links->cuttings, (size_t)capacity * sizeof *grown);
        if (!grown)
            return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " links", capacity);
        links->cuttings = grown;
        links->capacity = capacity;
    }
    links->cuttings[links->count++] = *cutting;
    return GW_OK;
}

static gw_view cut_view(const gw_view *whole, const struct part *part, enum side side)
{
    gw_view view = *whole;
    view.size = sizeof view;
    for (int32_t axis = 0; axis < view.axes; axis++) {
        view.offset += part->offset[side][axis] * whole->stride[axis];
        view.extent[axis] = part->count[part->order[axis]];
        view.stride[axis] = whole->stride[part->order[axis]];
    }
    return view;
}

struct cutter {
    struct box_links *links;
    const gw_box *pair[SIDES];
    int32_t field, rank;
};

static gw_status lay_out(const struct box_links *links, const struct cutting *cutting,
                         struct axis room[GW_MAX_AXES], struct layout *layout)
{
    const struct operand *whole = &links->whole.sides[cutting->side].operands[cutting->field];
    return layout_make(&cutting->view, type_bytes(whole->type), &whole->buffer->region, room,
                       layout);
}

static gw_status add_part(void *context, const struct part *part)
{
    const struct cutter *cutter = context;
    struct cutting ends[SIDES];
    struct axis rooms[SIDES][GW_MAX_AXES];
    struct layout layouts[SIDES];
    bool is_own = part->peer == cutter->rank;
    for (enum side side = SEND; side < SIDES; side++) {
        if (side != part->side && !is_own)
            continue;
        ends[side] = (struct cutting){cut_view(cutter->pair[side]->view, part, side), side,
                                      part->peer, cutter->field};
        TRY(lay_out(cutter->links, &ends[side], rooms[side], &layouts[side]));
    }
    bool lies_in_place = is_own && layout_equal(&layouts[SEND], &layouts[RECV]);
    return lies_in_place ? GW_OK : append(cutter->links, &ends[part->side]);
}

gw_status box_links_add(struct box_links *links, int32_t field, const struct atlas *atlas,
                        int32_t rank)
{
    struct cutter cutter = {links, .field = field, .rank = rank};
    box_links_field(links, field, cutter.pair);
    return atlas_visit_parts(atlas, rank, add_part, &cutter);
}

/* Whether some part arrives in memory that the rank has, as in a shift or a transpose in place. */
static gw_status find_overwriting(const struct box_links *links, bool *found)
{
    for (const struct cutting *c = links->cuttings; c < links->cuttings + links->count; c++) {
        struct axis room[GW_MAX_AXES];
        struct layout written;
        if (c->side != RECV || *found)
            continue;
        TRY(lay_out(links, c, room, &written));
        for (int32_t field = 0; field < links->boxes->count && !*found; field++)
            *found = layouts_overlap(&written, whole_layout(links, SEND, field));
    }
    return GW_OK;
}

/* So that the plan knows the whole arrays, for gw_rebind, even if nothing of them moves. */
static gw_status add_whole_arrays(struct box_links *links)
{
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t field = 0; field < links->boxes->count; field++) {
            const gw_box *box = given_box(links->boxes, side, field);
            if (!box || !box->view)
                continue;
            struct cutting whole = {*box->view, SEND, GW_PROC_NULL, field};
            whole.view.size = sizeof whole.view;
            TRY(append(links, &whole));
        }
    return GW_OK;
}

gw_status box_links_finish(struct box_links *links, struct links *list)
{
    bool overwrites = false;
    TRY(find_overwriting(links, &overwrites));
    TRY(add_whole_arrays(links));
    if (!(links->links = calloc((size_t)links->count + 1, sizeof *links->links)))
        return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " links", links->count);
    for (int64_t i = 0; i < links->count; i++) {
        const struct cutting *cutting = &links->cuttings[i];
        links->links[i] = (gw_link){sizeof(gw_link), cutting->peer,
                                    .send = cutting->side == SEND ? &cutting->view : NULL,
                                    .recv = cutting->side == RECV ? &cutting->view : NULL};
    }
    *list = (struct links){.items = links->links,
                           .count = links->count,
                           .size = sizeof(gw_link),
                           .tag = links->boxes->tag,
                           .derived = true,
                           .overwrites = overwrites};
    return GW_OK;
}
