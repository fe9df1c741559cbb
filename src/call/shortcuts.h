/* What a rank sends to itself is copied straight across, and never lies on a wire. */
#ifndef GW_CALL_SHORTCUTS_H
#define GW_CALL_SHORTCUTS_H

#include "call/call.h"

/* Whether one copy can do it: the host makes those within its memory, and the GPU its own. */
static inline bool shortcut_is_possible(const struct piece *from, const struct piece *to)
{
    return memory_on_gpu(from->layout->memory) == memory_on_gpu(to->layout->memory);
}

/* Give the call a shortcut for each of `count` pairs of pieces, which the caller then removes. */
gw_status shortcuts_make(struct call *call, const struct piece *from, const struct piece *to,
                         int32_t count);

/* For an all-to-all with a piece for each rank, once it has been checked. */
gw_status shortcut_own_block(struct call *call);

#endif
