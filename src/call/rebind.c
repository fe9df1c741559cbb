#include "call/rebind.h"

#include "base/arguments.h"
#include "call/combination.h"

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

static gw_status sort(struct call *holder, const struct call_side *side, struct arrays *arrays)
{
    *arrays = (struct arrays){side->operands, side->operand_count, NULL};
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

/* `old` is what the caller would call `from`. */
static gw_status check_alike(const struct operand *from, const struct operand *to, int32_t i,
                             const char *old)
{
    if (from[i].type != to[i].type || !layout_congruent(&from[i].layout, &to[i].layout))
        return fail(GW_ERR_MISMATCH, "to[%d] differs from %s[%d] in its type, extents or strides",
                    i, old, i);
    if (!rebind_keeps_memory(&from[i].layout, &to[i].layout))
        return fail(GW_ERR_MISMATCH, "to[%d] is %s memory, but %s[%d] is %s memory", i,
                    memory_name(to[i].layout.memory), old, i, memory_name(from[i].layout.memory));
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
        TRY(check_alike(from->items, to->items, i, "from"));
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
    rebind_layout(&operand->layout, from->origin, &to->layout);
    if (to->buffer) /* an empty view needs none */
        handle_retain(&to->buffer->slot);
    if (operand->buffer)
        handle_drop(&operand->buffer->slot);
    operand->buffer = to->buffer;
}

static void move_parts(struct call *call, const struct arrays *from, const struct arrays *to)
{
    for (struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++) {
            struct operand *o = &side->operands[i];
            int32_t array = find(from, &o->layout, is_part_of);
            if (array != NONE)
                move(o, &from->items[array].layout, &to->items[array]);
        }
}

static uintptr_t distance(const struct arrays *from, const struct arrays *to, int32_t i)
{
    return (uintptr_t)to->items[i].layout.origin - (uintptr_t)from->items[i].layout.origin;
}

/* What the plan has found out about two views stays true if they move together, or never meet. */
static gw_status check_pairs(const struct arrays *list, const struct arrays *from,
                             const struct arrays *to)
{
    const struct span *end = list->spans + list->count;
    for (const struct span *a = list->spans; a < end; a++) {
        const struct layout *first = &list->items[a->index].layout;
        for (const struct span *b = a + 1; b < end && b->low < (uintptr_t)first->high; b++) {
            const struct layout *second = &list->items[b->index].layout;
            if (second->bytes > 0 && distance(from, to, a->index) != distance(from, to, b->index) &&
                layouts_overlap(first, second))
                return fail(GW_ERR_OVERLAP,
                            list == to ? "to[%d] overlaps to[%d], as the plan's views did not"
                                       : "to[%d] and to[%d] must overlap as the plan's views did",
                            MIN(a->index, b->index), MAX(a->index, b->index));
        }
    }
    return GW_OK;
}

/* A plan with an operator has sorted the elements that its receives share. */
static gw_status check_groups(const struct call *call, const struct arrays *from)
{
    const struct call_side *own = &call->sides[RECV];
    for (int32_t i = 0; call->combination && i < own->operand_count; i++) {
        int32_t anchor = call->combination->receives[i].anchor;
        int32_t array = find(from, &own->operands[i].layout, is_part_of);
        int32_t other = find(from, &own->operands[anchor].layout, is_part_of);
        if (array != other)
            return fail(GW_ERR_OVERLAP,
                        "from[%d] holds only one of two receives that share elements; pass an "
                        "array that holds both",
                        array == NONE || other == NONE ? MAX(array, other) : MIN(array, other));
    }
    return GW_OK;
}

gw_status rebind(struct call *call, struct call *holder)
{
    struct arrays from;
    struct arrays to;
    bool *used = NULL;
    TRY(sort(holder, &holder->sides[SEND], &from));
    TRY(sort(holder, &holder->sides[RECV], &to));
    TRY(call_array(holder, from.count, sizeof *used, (void **)&used));
    TRY(check(call, &from, &to, used));
    TRY(check_groups(call, &from));
    /* A plan from boxes leaves out what lies in place, so arrays that overlap can't be parted. */
    if (call->givens && call->givens->are_cut)
        TRY(check_pairs(&from, &from, &to));
    move_parts(call, &from, &to);
    return GW_OK;
}

/* Dense arrays of one length have one layout. A binding may have merged some of the view's axes. */
static bool has_shape(const gw_view *view, const struct given *given)
{
    int32_t next = 0;
    for (int32_t axis = 0; axis < view->axes; axis++) {
        int64_t merged = 1;
        while (merged < view->extent[axis] && next < given->axes)
            merged *= given->extent[next++];
        if (merged != view->extent[axis])
            return false;
    }
    return true;
}

static struct operand *operand_of(struct call *call, const struct given *given)
{
    return &call->sides[given->side].operands[given->operand];
}

gw_status rebind_givens(struct call *call, struct call *holder, const gw_view *to, int64_t size)
{
    const struct givens *givens = call->givens;
    const struct call_side *fresh = &holder->sides[RECV];
    struct call_side old = {.operand_count = fresh->operand_count};
    struct arrays before;
    struct arrays after;
    if (!givens)
        return fail(GW_ERR_ARGUMENT,
                    "only a plan knows its arrays; name the old ones too, in from");
    if (givens->count != fresh->operand_count)
        return fail(GW_ERR_MISMATCH, "the plan was made with %d views, but %d are to replace them",
                    givens->count, fresh->operand_count);
    TRY(call_array(holder, givens->count, sizeof *old.operands, (void **)&old.operands));
    for (int32_t i = 0; i < givens->count; i++) {
        old.operands[i] = *operand_of(call, &givens->items[i]);
        if (old.operands[i].layout.axes == 1 && old.operands[i].layout.axis->extent == 1)
            old.operands[i].layout.axes = 0; /* that axis only keeps it off the direct route */
        TRY(check_alike(old.operands, fresh->operands, i, "the plan's view"));
        if (givens->are_cut && old.operands[i].layout.bytes > 0 &&
            !has_shape(argument_element(to, i, size), &givens->items[i]))
            return fail(GW_ERR_MISMATCH, "to[%d] differs from the plan's view[%d] in its extents",
                        i, i);
    }
    TRY(sort(holder, &old, &before));
    TRY(sort(holder, fresh, &after));
    TRY(check_pairs(&before, &before, &after));
    TRY(check_pairs(&after, &before, &after));
    move_parts(call, &before, &after);
    /* Each has its own buffer, also one that is empty or lies within another. */
    for (int32_t i = 0; i < givens->count; i++) {
        struct operand *operand = operand_of(call, &givens->items[i]);
        move(operand, &operand->layout, &fresh->operands[i]);
    }
    return GW_OK;
}
