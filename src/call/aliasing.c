#include "call/aliasing.h"

#include <stdlib.h>

/*
 * Among many views, each is compared with this many that follow it in memory. The blocks of a
 * transpose all interleave, and comparing every pair would take longer than moving them.
 */
#define NEIGHBOURS 64

bool aliasing_same_operands(const struct call *call)
{
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    bool empty = true;
    for (int32_t i = 0; i < send->operand_count; i++) {
        const struct layout *a = &send->operands[i].layout;
        const struct layout *b = &recv->operands[i].layout;
        if ((a->bytes > 0 || b->bytes > 0) && !layout_equal(a, b))
            return false;
        empty &= a->bytes == 0;
    }
    return !empty;
}

/* A stretch of addresses, or of a view's elements. */
struct span {
    uintptr_t low, high;
    const struct layout *layout; /* null if the span has no gaps */
    enum side side;
    int32_t index;
};

static int by_address(const void *a, const void *b)
{
    uintptr_t x = ((const struct span *)a)->low;
    uintptr_t y = ((const struct span *)b)->low;
    return (x > y) - (x < y);
}

/* Find two spans that share a byte, at least one of which is written. */
static bool find_collision(struct span *spans, int64_t count, const struct span *pair[2])
{
    int64_t sorted = 1;
    while (sorted < count && spans[sorted - 1].low <= spans[sorted].low)
        sorted++;
    if (sorted < count)
        qsort(spans, (size_t)count, sizeof *spans, by_address);
    for (const struct span *a = spans; a < spans + count; a++)
        for (const struct span *b = a + 1; b < spans + count && b - a <= NEIGHBOURS; b++) {
            if (b->low >= a->high)
                break;
            if ((a->side == RECV || b->side == RECV) &&
                (!a->layout || layouts_overlap(a->layout, b->layout))) {
                pair[0] = a->side == RECV ? a : b;
                pair[1] = a->side == RECV ? b : a;
                return true;
            }
        }
    return false;
}

static gw_status check_blocks(struct call *call)
{
    const struct pieces *pieces = &call->sides[RECV].pieces;
    const struct span *pair[2];
    struct span *spans = NULL;
    int64_t count = 0;
    TRY(call_array(call, pieces->count, sizeof *spans, (void **)&spans));
    for (int32_t r = 0; r < pieces->count; r++) {
        const struct piece *piece = &pieces->items[r];
        if (piece->bytes > 0)
            spans[count++] = (struct span){(uintptr_t)piece->first,
                                           (uintptr_t)(piece->first + piece->bytes), NULL, RECV, r};
    }
    if (find_collision(spans, count, pair))
        return fail(GW_ERR_OVERLAP, "recv's blocks for %s %d and %d overlap; check the starts",
                    call->operation->neighbours ? "neighbours" : "ranks", pair[0]->index,
                    pair[1]->index);
    return GW_OK;
}

static gw_status check_lists(struct call *call)
{
    const struct span *pair[2];
    struct span *spans = NULL;
    int64_t count = 0;
    TRY(call_array(call, (int64_t)call->sides[SEND].pieces.count + call->sides[RECV].pieces.count,
                   sizeof *spans, (void **)&spans));
    for (enum side side = call->in_place ? RECV : SEND; side < SIDES; side++) {
        const struct call_side *own = &call->sides[side];
        for (const struct piece *p = own->pieces.items; p < own->pieces.items + own->pieces.count;
             p++)
            if (p->bytes > 0)
                spans[count++] =
                    (struct span){(uintptr_t)p->layout->low, (uintptr_t)p->layout->high, p->layout,
                                  side, call_operand_of(own, p)};
    }
    if (find_collision(spans, count, pair))
        return fail(GW_ERR_OVERLAP, "recvs[%d] overlaps %s[%d]", pair[0]->index,
                    pair[1]->side == SEND ? "sends" : "recvs", pair[1]->index);
    return GW_OK;
}

gw_status aliasing_check_any(struct call *call)
{
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    for (int32_t i = 0; i < recv->operand_count; i++)
        if (recv->operands[i].layout.axes > 0 && layout_overlaps_itself(&recv->operands[i].layout))
            return fail(GW_ERR_OVERLAP, "recv overlaps itself: its strides put two elements in one "
                                        "place, which only a send view may do");
    if (recv->operand_count > 1 || send->operand_count > 1)
        return check_lists(call);
    if (call->operation->sides[RECV].shape == SHAPE_VARIED)
        TRY(check_blocks(call));
    if (!call->in_place && send->pieces.bytes > 0 &&
        layouts_overlap(&send->operands->layout, &recv->operands->layout))
        return fail(GW_ERR_OVERLAP, "recv overlaps send; pass the same view twice to work in "
                                    "place, or views that share no element");
    return GW_OK;
}
