#include "call/rebind.h"

#define NONE (-1)

/* Which of the arrays `view` is part of. The fields of a struct share a span, but no byte. */
static int32_t array_of(const struct layout *view, const struct operand *arrays, int32_t count)
{
    for (int32_t i = 0; view->bytes > 0 && i < count; i++) {
        const struct layout *array = &arrays[i].layout;
        if ((uintptr_t)view->low >= (uintptr_t)array->low &&
            (uintptr_t)view->high <= (uintptr_t)array->high &&
            (array->axes == 0 || layouts_overlap(view, array)))
            return i;
    }
    return NONE;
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
    for (int32_t j = 0; j < i; j++)
        if (layouts_overlap(&to[i].layout, &to[j].layout))
            return fail(GW_ERR_OVERLAP, "to[%d] overlaps to[%d]", i, j);
    return GW_OK;
}

static gw_status check_use(const struct call *call, const struct operand *from,
                           const struct operand *to, int32_t count, int32_t i, bool *used)
{
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t j = 0; j < side->operand_count; j++) {
            const struct operand *o = &side->operands[j];
            int32_t array = array_of(&o->layout, from, count);
            *used |= array == i;
            if (array != NONE)
                continue;
            if (layouts_overlap(&o->layout, &from[i].layout))
                return fail(GW_ERR_BOUNDS, "from[%d] holds only part of one of the request's views",
                            i);
            if (layouts_overlap(&o->layout, &to[i].layout))
                return fail(GW_ERR_OVERLAP,
                            "to[%d] overlaps an array that the request goes on using", i);
        }
    return GW_OK;
}

/* Whether `from[i]` takes the place of another array. */
static bool is_swapped_in(const struct operand *from, const struct operand *to, int32_t count,
                          int32_t i)
{
    for (int32_t j = 0; j < count; j++)
        if (j != i && layout_equal(&from[i].layout, &to[j].layout))
            return true;
    return false;
}

/* An unused array is a mistake, unless it is the idle half of a swap. */
static gw_status check(const struct call *call, const struct operand *from,
                       const struct operand *to, int32_t count)
{
    int32_t stray = NONE;
    bool any_used = false;
    for (int32_t i = 0; i < count; i++) {
        /* Away from the root, a collective never looks at some of its views. */
        bool used = from[i].layout.bytes == 0 || operation_has_root(call->operation);
        TRY(check_alike(from, to, i));
        TRY(check_use(call, from, to, count, i, &used));
        any_used |= used;
        if (!used && !is_swapped_in(from, to, count, i))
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

gw_status rebind(struct call *call, const struct operand *from, const struct operand *to,
                 int32_t count)
{
    TRY(check(call, from, to, count));
    for (struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++) {
            struct operand *o = &side->operands[i];
            int32_t array = array_of(&o->layout, from, count);
            if (array != NONE)
                move(o, &from[array].layout, &to[array]);
        }
    return GW_OK;
}
