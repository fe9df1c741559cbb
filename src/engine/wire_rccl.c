/* The rccl protocol as the pipeline's communicate step. */
#include "device/ccl.h"
#include "engine/team.h"
#include "engine/wire.h"

static const struct {
    bool served;
    enum ccl_kind kind;
} kinds[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BCAST] = {true, CCL_BCAST},
    [COLLECTIVE_ALLGATHER] = {true, CCL_ALLGATHER},
    [COLLECTIVE_ALLTOALL] = {true, CCL_ALLTOALL},
    [COLLECTIVE_ALLTOALLV] = {true, CCL_ALLTOALL},
    [COLLECTIVE_REDUCE] = {true, CCL_REDUCE},
    [COLLECTIVE_ALLREDUCE] = {true, CCL_ALLREDUCE},
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = {true, CCL_REDUCE_SCATTER},
};

bool wire_rccl_serves(const struct call *call)
{
    return kinds[call->operation->kind].served &&
           (call->op == OP_NONE ||
            (call->op != OP_USER && ccl_reduces(call->type, operator_handle(call->op))));
}

static gw_status list_blocks(struct transfer *transfer, enum side side,
                             const struct ccl_block **listed)
{
    struct call *call = transfer->call;
    struct transfer_side *own = &transfer->sides[side];
    if (!own->blocks)
        TRY(call_array(call, call->comm->size, sizeof(struct ccl_block), &own->blocks));
    struct ccl_block *blocks = own->blocks;
    for (int32_t r = 0; r < call->comm->size; r++)
        blocks[r] = call->operation->sides[side].shape == SHAPE_EQUAL
                        ? (struct ccl_block){r * transfer->block, transfer->block}
                        : (struct ccl_block){transfer_block_start(transfer, side, r),
                                             own->pieces.items[r].bytes};
    *listed = blocks;
    return GW_OK;
}

gw_status wire_rccl_queue(struct transfer *transfer, gw_stream stream)
{
    const struct call *call = transfer->call;
    struct ccl_call own = {kinds[call->operation->kind].kind, .bytes = transfer->block,
                           .type = call->type, .root = call->root, .ranks = call->comm->size};
    own.send = call->sides[SEND].operand_count > 0 ? transfer->sides[SEND].wire : NULL;
    own.recv = call->sides[RECV].operand_count > 0 ? transfer->sides[RECV].wire : NULL;
    if (own.kind == CCL_BCAST)
        own.send = own.recv = own.send ? own.send : own.recv;
    if (call->op != OP_NONE)
        own.op = operator_handle(call->op);
    if (own.kind == CCL_ALLTOALL) {
        TRY(list_blocks(transfer, SEND, &own.send_blocks));
        TRY(list_blocks(transfer, RECV, &own.recv_blocks));
    } else if (own.bytes == 0) {
        return GW_OK;
    }
    return ccl_queue(&own, call->comm->team->ccl, stream);
}
