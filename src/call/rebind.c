#include "call/rebind.h"

#include <stdlib.h>

#define NONE (-1)

/* A list of arrays in the order of their addresses. */
struct arrays {
    const struct operand *items;
    int32_t count;
    struct span {
        uintptr_t low, reach; /* the highest end of this one and of those before it */
        int32_t index;
    } * spans;
};

static int by_address(const void *a, const void *b)
{
    uintptr_t x = ((const struct span *)a)->low;
    uintptr_t y = ((const struct span *)b)->low;
    return (x > y) - (x < y);
}

static gw_status sort(struct call *holder, enum side side, struct arrays *arrays)
{
    *arrays =
        (struct arrays){holder->sides[side].operands, holder->sides[side].operand_count, NULL};
    TRY(call_array(holder, arrays->count, sizeof(struct span), (void **)&arrays->spans));
    struct span *spans = arrays->spans;
    for (int32_t i = 0; i < arrays->count; i++) {
        const struct layout *layout = &arrays->items[i].layout;
        spans[i] = (struct span){(uintptr_t)layout->low, (uintptr_t)layout->high, i};
    }
    qsort(spans, (size_t)arrays->count, sizeof *spans, by_address);
    for (int32_t i = 1; i < arrays->count; i++)
        spans[i].reach = MAX(spans[i].reach, spans[i - 1].reach);
    return GW_OK;
}

/* The first in the list for which `test` holds, of the arrays that don't lie apart from `view`. */
static int32_t find(const struct arrays *arrays, const struct layout *view,
                    bool (*test)(const struct layout *view, const struct layout *array))
{
    int32_t found = NONE;
    int32_t end = 0;
    for (int32_t beyond = view->bytes > 0 ? arrays->count : 0; end < beyond;) {
        int32_t middle = end + (beyond - end) / 2;
        if (arrays->spans[middle].low < (uintptr_t)view->high)
            end = middle + 1;
        else
            beyond = middle;
    }
    while (end-- > 0 && arrays->spans[end].reach > (uintptr_t)view->low) {
        int32_t i = arrays->spans[end].index;
        if ((found == NONE || i < found) && test(view, &arrays->items[i].layout))
            found = i;
    }
    return found;
}

/* The fields of a struct share a span, but no byte. */
static bool is_part_of(const struct layout *view, const struct layout *array)
{
    return (uintptr_t)view->low >= (uintptr_t)array->low &&
           (uintptr_t)view->high <= (uintptr_t)array->high &&
           (array->axes == 0 || layouts_overlap(view, array));
}

static gw_status check_alike(const struct operand *from, const struct operand *to, int32_t i)
{
    if (from[i].type != to[i].type || !layout_congruent(&from[i].layout, &to[i].layout))
        return fail(GW_ERR_MISMATCH, "to[%d] differs from from[%d] in its type, extents or strides",
                    i, i);
    /* Pool memory is device memory to whoever asks HIP. */
    gw_memory kinds[] = {from[i].layout.memory, to[i].layout.memory};
    if (to[i].layout.bytes > 0 &&
        MIN(kinds[0], GW_MEMORY_DEVICE) != MIN(kinds[1], GW_MEMORY_DEVICE))
        return fail(GW_ERR_MISMATCH, "to[%d] is %s memory, but from[%d] is %s memory", i,
                    memory_name(kinds[1]), i, memory_name(kinds[0]));
    return GW_OK;
}

static gw_status check_view(const struct layout *view, const struct arrays *from,
                            const struct arrays *to, bool *used)
{
    int32_t i = find(from, view, is_part_of);
    if (i != NONE)
        used[i] = true;
    else if ((i = find(from, view, layouts_overlap)) != NONE)
        return fail(GW_ERR_BOUNDS, "from[%d] holds only part of one of the request's views", i);
    else if ((i = find(to, view, layouts_overlap)) != NONE)
        return fail(GW_ERR_OVERLAP, "to[%d] overlaps an array that the request goes on using", i);
    return GW_OK;
}

/* An unused array is a mistake, unless it is the idle half of a swap. */
static gw_status check(const struct call *call, const struct arrays *from, const struct arrays *to,
                       bool *used)
{
    for (int32_t i = 0; i < from->count; i++) {
        TRY(check_alike(from->items, to->items, i));
        int32_t j = find(to, &to->items[i].layout, layouts_overlap);
        if (j != NONE && j < i)
            return fail(GW_ERR_OVERLAP, "to[%d] overlaps to[%d]", i, j);
        /* Away from the root, a collective never looks at some of its views. */
        used[i] = from->items[i].layout.bytes == 0 || operation_has_root(call->operation);
    }
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++)
            TRY(check_view(&side->operands[i].layout, from, to, used));

    int32_t stray = NONE;
    bool any_used = false;
    for (int32_t i = 0; i < from->count; i++) {
        any_used |= used[i];
        int32_t replaced = used[i] ? NONE : find(to, &from->items[i].layout, layout_equal);
        if (!used[i] && (replaced == NONE || replaced == i))
            stray = i;
    }
    if (any_used && stray == NONE)
        return GW_OK;
    return fail(GW_ERR_ARGUMENT,
                "the request uses nothing in from[%d]; pass the arrays that it was made with, or "
                "last rebound to",
                MAX(stray, 0));
}

static void move(struct operand *operand, const struct layout *from, const struct operand *to)
{
    struct layout *layout = &operand->layout;
    layout->origin = to->layout.origin + (layout->origin - from->origin);
    layout->low = to->layout.origin + (layout->low - from->origin);
    layout->high = to->layout.origin + (layout->high - from->origin);
    layout->base = to->layout.base;
    layout->memory = to->layout.memory;
    handle_retain(&to->buffer->slot);
    handle_drop(&operand->buffer->slot);
    operand->buffer = to->buffer;
}

gw_status rebind(struct call *call, struct call *holder)
{
    struct arrays from;
    struct arrays to;
    bool *used = NULL;
    TRY(sort(holder, SEND, &from));
    TRY(sort(holder, RECV, &to));
    TRY(call_array(holder, from.count, sizeof *used, (void **)&used));
    TRY(check(call, &from, &to, used));
    for (struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++) {
            struct operand *o = &side->operands[i];
            int32_t array = find(&from, &o->layout, is_part_of);
            if (array != NONE)
                move(o, &from.items[array].layout, &to.items[array]);
        }
    return GW_OK;
}
