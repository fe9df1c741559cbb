/* Moving a transfer's pieces to and from its wires, as its routes say. */
#ifndef GW_PIPELINE_MOVE_H
#define GW_PIPELINE_MOVE_H

#include "pipeline/transfer.h"

/* The GPU takes its shortcuts as it unpacks, so a call that has failed by then takes none. */
static inline struct shortcut_list move_shortcuts(const struct call *call, enum side side)
{
    struct shortcuts *all = call->shortcuts;
    return side == RECV && all && all->on_gpu ? (struct shortcut_list){all->items, all->count}
                                              : (struct shortcut_list){0};
}

/* Queue the GPU's share for the first `bytes` of one side's wire. Its device must be current. */
gw_status move_on_gpu(struct transfer *transfer, enum side side, int64_t bytes, gw_stream stream);

/* The host's share: packing, with its shortcuts, and unpacking the first `bytes`. */
void move_host_out(const struct transfer *transfer);
void move_host_in(const struct transfer *transfer, int64_t bytes);

#endif
