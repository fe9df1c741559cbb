/* The rows, and what several of their files need. */
#ifndef GW_PROTOCOL_PROTOCOLS_H
#define GW_PROTOCOL_PROTOCOLS_H

#include "pipeline/transfer.h"

extern const struct protocol protocol_messages, protocol_copy, protocol_mpi, protocol_mpi_converted,
    protocol_exchange, protocol_heap, protocol_heap_swap, protocol_rccl, protocol_agreement;

/* No shorter block takes either unasked. */
#define EXCHANGE_FROM_BYTES (INT64_C(256) << 10)
#define HEAP_FROM_BYTES     (INT64_C(4) << 10)

/* Leave RCCL's communicators, which waits for the other ranks. */
void protocol_leave_rccl(void);

static inline bool needs_rank_order(const struct call *call)
{
    return call->comm->reproducible &&
           (call->op == OP_USER || (type_facts(call->type)->class & (TYPE_REAL | TYPE_COMPLEX) &&
                                    (call->op == OP_SUM || call->op == OP_PROD)));
}

/* Give the call to a protocol that was set up on `device`. */
static inline gw_status run_on_gpu(struct call *call, const struct protocol *protocol,
                                   int32_t device)
{
    if (call->device != GW_DEVICE_AUTO && call->device != device)
        return fail(GW_ERR_UNSUPPORTED,
                    "the views are on device %d, but this communicator's %s protocol was set up on "
                    "device %d; use a communicator for each device",
                    call->device, protocol->name, device);
    call->protocol = protocol;
    call->device = device;
    call->on_gpu = true;
    return GW_OK;
}

/* The bytes of a reduction's send wire that make up the block for `rank`, or its only block. */
static inline int64_t send_block(const struct call *call, int32_t rank)
{
    bool varied = call->operation->sides[SEND].shape == SHAPE_VARIED;
    return varied ? call->sides[SEND].pieces.items[rank].bytes : call->block;
}

/* Where a rank's block lies on the wire of a side that has a piece for each. */
static inline int64_t block_start(const struct transfer *transfer, enum side side, int32_t rank)
{
    const struct piece *piece = &transfer->call.sides[side].pieces.items[rank];
    bool within_view = transfer->routes[side].kind == GW_ROUTE_DIRECT &&
                       transfer->call.operation->sides[side].shape == SHAPE_VARIED;
    return within_view ? piece->first : piece->at;
}

/* One side's wire, or null if this rank has no such view. */
static inline char *wire_if_any(const struct transfer *transfer, enum side side)
{
    return transfer->call.sides[side].operand_count > 0 ? transfer->routes[side].wire : NULL;
}

/* The status for the code with which one of MPI's collectives ended. */
static inline gw_status collective_check(int code)
{
    gw_status status = mpi_check(code);
    if (status == GW_ERR_TRUNCATED)
        status_add_context("another rank's count or type is larger than this one's");
    return status;
}

#endif
