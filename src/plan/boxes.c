#include "plan/boxes.h"

#include <stdio.h>

#define ORDER_BITS 4

/* One box has fewer than 2^63 elements, so the sum of all is far below this. */
#define VAST ((volume)1 << 120)
__extension__ typedef unsigned __int128 volume;

static const struct interval *box_of(const struct atlas *atlas, int32_t rank, enum side side)
{
    const int64_t *entry = atlas->entries + rank * atlas_entry_words(atlas->axes);
    return (const struct interval *)(entry + 1) + (side == SEND ? 0 : atlas->axes);
}

static uint64_t pitch(const gw_view *view, int32_t axis)
{
    return view->stride[axis] < 0 ? -(uint64_t)view->stride[axis] : (uint64_t)view->stride[axis];
}

/* The axes from the shortest stride to the longest, the first in the lowest bits. */
static int64_t order_in_memory(const gw_view *view)
{
    int64_t order = 0;
    for (int32_t axis = 0; axis < view->axes; axis++) {
        int32_t place = 0;
        for (int32_t other = 0; other < view->axes; other++)
            place += pitch(view, other) < pitch(view, axis) ||
                     (pitch(view, other) == pitch(view, axis) && other < axis);
        order |= (int64_t)axis << ORDER_BITS * place;
    }
    return order;
}

void atlas_make_entry(const gw_box *const boxes[SIDES], int32_t axes, int64_t *entry)
{
    struct interval *interval = (struct interval *)(entry + 1);
    entry[0] = boxes[SEND] ? order_in_memory(boxes[SEND]->view) : 0;
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t axis = 0; axis < axes; axis++) {
            const gw_box *box = boxes[side];
            *interval++ = box ? (struct interval){box->first[axis], box->view->extent[axis]}
                              : (struct interval){0, 0};
        }
}

const char *indices_text(const int64_t *indices, int32_t count, char text[INDICES_TEXT])
{
    int at = snprintf(text, INDICES_TEXT, "(");
    for (int32_t i = 0; i < count; i++)
        at += snprintf(text + at, (size_t)(INDICES_TEXT - at), "%s%" PRId64, i ? ", " : "",
                       indices[i]);
    snprintf(text + at, (size_t)(INDICES_TEXT - at), ")");
    return text;
}

static int64_t divide_down(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* The whole numbers of periods by which `moved` can be shifted so that it meets `fixed`. */
static struct interval shifts_along(struct interval moved, struct interval fixed, int64_t period)
{
    int64_t least = fixed.first - (moved.first + moved.count - 1);
    int64_t most = fixed.first + fixed.count - 1 - moved.first;
    if (moved.count == 0 || fixed.count == 0)
        return (struct interval){0, 0};
    if (period == 0)
        return (struct interval){0, least <= 0 && most >= 0};
    int64_t first = -divide_down(-least, period);
    return (struct interval){first, divide_down(most, period) + 1 - first};
}

static bool boxes_meet(const struct atlas *atlas, const struct interval *moved,
                       const struct interval *fixed, struct interval *shifts)
{
    for (int32_t axis = 0; axis < atlas->axes; axis++) {
        shifts[axis] = shifts_along(moved[axis], fixed[axis], atlas->period[axis]);
        if (shifts[axis].count == 0)
            return false;
    }
    return true;
}

static struct interval intersect(struct interval moved, int64_t distance, struct interval fixed)
{
    int64_t first = MAX(moved.first + distance, fixed.first);
    int64_t end = MIN(moved.first + distance + moved.count, fixed.first + fixed.count);
    return (struct interval){first, end - first};
}

static gw_status check_within_period(const struct atlas *atlas, int32_t rank)
{
    const struct interval *own = box_of(atlas, rank, SEND);
    for (int32_t axis = 0; axis < atlas->axes; axis++) {
        int64_t elements[2][GW_MAX_AXES];
        char texts[2][INDICES_TEXT];
        if (atlas->period[axis] == 0 || own[axis].count <= atlas->period[axis])
            continue;
        for (int32_t other = 0; other < atlas->axes; other++)
            elements[0][other] = elements[1][other] = own[other].first;
        elements[1][axis] += atlas->period[axis];
        return fail(GW_ERR_OVERLAP,
                    "rank %d has both %s and %s, which the period makes one element; leave halos "
                    "out of the box that a rank has",
                    rank, indices_text(elements[0], atlas->axes, texts[0]),
                    indices_text(elements[1], atlas->axes, texts[1]));
    }
    return GW_OK;
}

static gw_status name_owners(const struct atlas *atlas, int32_t rank, int32_t other,
                             const struct interval *shifts)
{
    int64_t elements[2][GW_MAX_AXES];
    char texts[2][INDICES_TEXT];
    bool wraps = false;
    for (int32_t axis = 0; axis < atlas->axes; axis++) {
        struct interval along = shifts[axis];
        bool meet_as_given = along.first <= 0 && along.first + along.count > 0;
        int64_t distance = meet_as_given ? 0 : along.first * atlas->period[axis];
        struct interval theirs = box_of(atlas, other, SEND)[axis];
        elements[0][axis] = intersect(theirs, distance, box_of(atlas, rank, SEND)[axis]).first;
        elements[1][axis] = elements[0][axis] - distance;
        wraps |= !meet_as_given;
    }
    return fail(GW_ERR_OVERLAP,
                "ranks %d and %d both have element %s%s%s; an element may have only one owner, so "
                "leave halos out of the box that a rank has",
                rank, other, indices_text(elements[0], atlas->axes, texts[0]),
                wraps ? ", which through the period is also " : "",
                wraps ? indices_text(elements[1], atlas->axes, texts[1]) : "");
}

gw_status atlas_check_owners(const struct atlas *atlas, int32_t rank)
{
    const struct interval *own = box_of(atlas, rank, SEND);
    struct interval shifts[GW_MAX_AXES];
    TRY(check_within_period(atlas, rank));
    for (int32_t other = rank + 1; other < atlas->ranks; other++)
        if (boxes_meet(atlas, box_of(atlas, other, SEND), own, shifts))
            return name_owners(atlas, rank, other, shifts);
    return GW_OK;
}

/* The smallest box round all that the ranks have, made a whole period long where there is one. */
static bool find_edges(const struct atlas *atlas, struct interval *edges)
{
    bool any = false;
    for (int32_t rank = 0; rank < atlas->ranks; rank++) {
        const struct interval *box = box_of(atlas, rank, SEND);
        for (int32_t axis = 0; axis < atlas->axes && box->count > 0; axis++) {
            struct interval known = any ? edges[axis] : box[axis];
            int64_t first = MIN(known.first, box[axis].first);
            int64_t end = MAX(known.first + known.count, box[axis].first + box[axis].count);
            edges[axis] =
                (struct interval){first, atlas->period[axis] ? atlas->period[axis] : end - first};
        }
        any |= box->count > 0;
    }
    return any;
}

/*
 * Since no element has two owners, counting tells. Neither `region` nor a box is longer than a
 * period, so along each axis they meet at most twice.
 */
static bool is_covered(const struct atlas *atlas, const struct interval *region)
{
    volume size = 1;
    volume owned = 0;
    for (int32_t axis = 0; axis < atlas->axes; axis++)
        size = size > VAST / (volume)region[axis].count ? VAST : size * (volume)region[axis].count;
    for (int32_t rank = 0; rank < atlas->ranks; rank++) {
        const struct interval *box = box_of(atlas, rank, SEND);
        int64_t inside = 1;
        for (int32_t axis = 0; axis < atlas->axes && inside > 0; axis++) {
            struct interval shifts = shifts_along(box[axis], region[axis], atlas->period[axis]);
            int64_t length = 0;
            for (int64_t k = shifts.first; k < shifts.first + shifts.count; k++)
                length += intersect(box[axis], k * atlas->period[axis], region[axis]).count;
            inside *= length;
        }
        owned += (volume)inside;
    }
    return owned == size;
}

gw_status atlas_check_holes(const struct atlas *atlas)
{
    struct interval region[GW_MAX_AXES];
    int64_t hole[GW_MAX_AXES];
    char text[INDICES_TEXT];
    if (!find_edges(atlas, region) || is_covered(atlas, region))
        return GW_OK;
    /* Keep a half that has a hole, down to one element. */
    for (int32_t axis = 0; axis < atlas->axes; axis++) {
        while (region[axis].count > 1) {
            struct interval whole = region[axis];
            region[axis].count = whole.count / 2;
            if (is_covered(atlas, region))
                region[axis] =
                    (struct interval){whole.first + whole.count / 2, (whole.count + 1) / 2};
        }
        hole[axis] = region[axis].first;
    }
    return fail(GW_ERR_MISMATCH,
                "no rank has element %s, which lies within the edges of what the ranks have, or "
                "within the period; check the boxes, or allow holes",
                indices_text(hole, atlas->axes, text));
}

/* Step to the next combination of shifts, first axis fastest. False after the last. */
static bool advance(int32_t axes, const struct interval *shifts, int64_t *steps)
{
    for (int32_t axis = 0; axis < axes; axis++) {
        if (++steps[axis] < shifts[axis].count)
            return true;
        steps[axis] = 0;
    }
    return false;
}

static void cut_part(const struct atlas *atlas, const int32_t ranks[SIDES],
                     const struct interval *shifts, const int64_t *steps, struct part *part)
{
    const struct interval *have = box_of(atlas, ranks[SEND], SEND);
    const struct interval *want = box_of(atlas, ranks[RECV], RECV);
    int64_t order = atlas->entries[ranks[SEND] * atlas_entry_words(atlas->axes)];
    for (int32_t axis = 0; axis < atlas->axes; axis++) {
        int64_t distance = (shifts[axis].first + steps[axis]) * atlas->period[axis];
        struct interval common = intersect(have[axis], distance, want[axis]);
        part->offset[SEND][axis] = common.first - distance - have[axis].first;
        part->offset[RECV][axis] = common.first - want[axis].first;
        part->count[axis] = common.count;
        part->order[axis] = (int32_t)(order >> ORDER_BITS * axis & ((1 << ORDER_BITS) - 1));
    }
}

gw_status atlas_visit_parts(const struct atlas *atlas, int32_t rank,
                            gw_status (*visit)(void *context, const struct part *part),
                            void *context)
{
    struct interval shifts[GW_MAX_AXES];
    for (int32_t peer = 0; peer < atlas->ranks; peer++)
        for (enum side side = SEND; side < SIDES; side++) {
            const int32_t ranks[SIDES] = {side == SEND ? rank : peer, side == SEND ? peer : rank};
            if (!boxes_meet(atlas, box_of(atlas, ranks[SEND], SEND),
                            box_of(atlas, ranks[RECV], RECV), shifts))
                continue;
            struct part part = {.side = side, .peer = peer};
            int64_t steps[GW_MAX_AXES] = {0};
            do {
                cut_part(atlas, ranks, shifts, steps, &part);
                TRY(visit(context, &part));
            } while (advance(atlas->axes, shifts, steps));
        }
    return GW_OK;
}
