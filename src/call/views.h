/* From the caller's views to the operands of a call. */
#ifndef GW_CALL_VIEWS_H
#define GW_CALL_VIEWS_H

#include "base/arguments.h"
#include "call/call.h"

/* Check a description of memory, and fill in what is GW_MEMORY_AUTO or GW_DEVICE_AUTO. */
gw_status view_make_region(void *base, int64_t bytes, gw_memory memory, int32_t device,
                           struct region *region);

/* What gw_view_slice does. */
gw_status view_slice(gw_view *view, int32_t axis, int64_t first, int64_t count, int64_t step);

/* Fill in the layout of an operand that has its buffer, and tell the call where its memory is. */
gw_status view_lay_out(struct call *call, const gw_view *view, struct operand *operand);

/* Check `view`, and add it to a side. `size` is that of an array's element, or the view's own. */
ALWAYS_INLINE gw_status view_resolve(struct call *call, struct call_side *side, const gw_view *view,
                                     int64_t size)
{
    struct operand *operand = &side->operands[side->operand_count];
    struct buffer *buffer = NULL;
    gw_type type = 0;
    if (UNLIKELY(size != sizeof *view))
        TRY(argument_check_size("the view", view, size, sizeof *view, sizeof *view));
    bool is_whole = !view_is_in_parts(view);
    TRY(type_check(type = is_whole ? view->type : view_type(view)));
    if (view->buffer != GW_NULL)
        TRY(handle_acquire(&buffer_table, view->buffer, "buffer", (void **)&buffer));
    operand->type = type;
    operand->buffer = buffer;
    side->operand_count++;
    /* One run of host memory has no axes to keep, and nothing to tell. */
    if (buffer && is_whole && buffer->region.memory == GW_MEMORY_HOST &&
        layout_make_run(view, type_bytes(type), &buffer->region, &operand->layout))
        return GW_OK;
    return view_lay_out(call, view, operand);
}

/* The same for the view `argument`. A side with no operands gets room for one, and for a piece. */
ALWAYS_INLINE gw_status view_resolve_one(struct call *call, enum side side, const gw_view *view,
                                         const char *argument)
{
    struct call_side *own = &call->sides[side];
    if (!view)
        return fail(GW_ERR_ARGUMENT, "%s is null", argument);
    if (!own->operands) {
        struct {
            struct operand operand;
            struct piece piece;
        } *room = NULL;
        TRY(call_array(call, 1, sizeof *room, (void **)&room));
        own->operands = &room->operand;
        own->pieces.items = &room->piece;
    }
    return status_within(argument, view_resolve(call, own, view, view->size));
}

/* Make the operands of a side from an array of `count` views, each of `size` bytes. */
gw_status view_resolve_list(struct call *call, enum side side, const gw_view *views, int32_t count,
                            int64_t size, const char *argument);

/* Fail unless every operand is kept alive by a buffer handle. */
static inline gw_status views_require_buffers(const struct call *call)
{
    if (call->borrows_memory)
        return fail(GW_ERR_ARGUMENT,
                    "only a blocking call can borrow memory; set the view's buffer to a "
                    "handle from gw_buffer_wrap, which keeps the memory alive");
    return GW_OK;
}

#endif
