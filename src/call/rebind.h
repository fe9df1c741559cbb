/* Moving a call's views from some arrays to others of the same shape. */
#ifndef GW_CALL_REBIND_H
#define GW_CALL_REBIND_H

#include "call/call.h"

/*
 * What lies within array i of the send side of `holder` moves to the same place in that of its
 * other side. A failure changes nothing.
 */
gw_status rebind(struct call *call, struct call *holder);

/* The same for all the views that a plan was made with. `to` is what its other side was made from.
 */
gw_status rebind_givens(struct call *call, struct call *holder, const gw_view *to, int64_t size);

/* Pool memory is device memory to whoever asks HIP. */
static inline bool rebind_keeps_memory(const struct layout *from, const struct layout *to)
{
    return to->bytes == 0 ||
           MIN(from->memory, GW_MEMORY_DEVICE) == MIN(to->memory, GW_MEMORY_DEVICE);
}

/* Move a layout within an array that starts at `from` to the same place in `to`. */
static inline void rebind_layout(struct layout *layout, const char *from, const struct layout *to)
{
    ptrdiff_t distance = (ptrdiff_t)((uintptr_t)to->origin - (uintptr_t)from);
    layout->origin += distance;
    layout->low += distance;
    layout->high += distance;
    layout->base = to->base;
    layout->memory = to->memory;
}

#endif
