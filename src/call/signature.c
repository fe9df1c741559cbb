#include "call/signature.h"

#include "base/hash.h"
#include "reduce/loops.h"

#include <string.h>

static int64_t edge_bytes(const struct call *call, enum side side, int32_t edge)
{
    const struct pieces *pieces = &call->sides[side].pieces;
    return pieces->items[pieces->count > 1 ? edge : 0].bytes;
}

int64_t signature_traffic(const struct call *call, enum side side, int32_t peer)
{
    const struct operation *operation = call->operation;
    const struct pieces *pieces = &call->sides[side].pieces;
    if (operation->neighbours) {
        const struct mpi_edges *edges = call_edges(call, side);
        int64_t bytes = 0;
        for (int32_t i = 0; i < edges->count; i++)
            bytes += edges->ranks[i] == peer ? edge_bytes(call, side, i) : 0;
        return bytes;
    }
    if (operation_shape_at(operation, side, call->comm->rank == call->root) >= SHAPE_VARIED)
        return pieces->items[peer].bytes;
    return operation_has_root(operation) && peer != call->root ? 0 : pieces->bytes;
}

static uint64_t hash_block(const struct call *call, enum side side, int32_t peer, int64_t bytes)
{
    uint64_t ends[SIDES] = {(uint64_t)peer, (uint64_t)peer};
    ends[side] = (uint64_t)call->comm->rank;
    return bytes == 0 ? 0 : hash_pair(ends[SEND] << 32 | ends[RECV], (uint64_t)bytes);
}

static uint64_t hash_side(const struct call *call, enum side side)
{
    const struct operation *operation = call->operation;
    uint64_t sum = 0;
    if (operation->neighbours) {
        const struct mpi_edges *edges = call_edges(call, side);
        for (int32_t i = 0; i < edges->count; i++)
            if (edges->ranks[i] != GW_PROC_NULL)
                sum += hash_block(call, side, edges->ranks[i], edge_bytes(call, side, i));
    } else if (operation_has_root(operation) && call->comm->rank != call->root) {
        sum = hash_block(call, side, call->root, call->sides[side].pieces.bytes);
    } else {
        for (int32_t peer = 0; peer < call->comm->size; peer++)
            sum += hash_block(call, side, peer, signature_traffic(call, side, peer));
    }
    return sum;
}

void signature_make(const struct call *call, gw_status status, struct signature *signature)
{
    const struct operation *operation = call->operation;
    int64_t sent = call->sides[SEND].pieces.bytes;
    *signature = signature_of_kind(call->comm, operation->kind, !call->posted_whole, status);
    if (status != GW_OK)
        return;
    signature->root = call->root;
    signature->op = (uint8_t)call->op;
    signature->ballot = call->ballot;
    if (sent > 0 || call->sides[RECV].pieces.bytes > 0)
        signature->type = (int32_t)MAX(call->type, INT32_MIN);
    if (operation_reduces(operation))
        signature->bytes = sent;
    else if (operation_shape(operation) <= SHAPE_EQUAL)
        signature->bytes = call->block;
    if (UNLIKELY(operation_shape(operation) > SHAPE_EQUAL))
        signature->balance = hash_side(call, SEND) - hash_side(call, RECV);
}

NEVER_INLINE void merge_unequal(struct signature *all, const struct signature *next)
{
    if (UNLIKELY(next->status) && (!all->status || next->culprit < all->culprit)) {
        all->status = next->status;
        all->culprit = next->culprit;
    }
    all->type = all->type ? all->type : next->type;
    all->committed |= next->committed;
    all->postpones |= next->postpones;
    all->parcels &= next->parcels;
    all->differs |= next->differs | (all->kind != next->kind) << OPERATION |
                    (all->blocking != next->blocking) << MODE | (all->root != next->root) << ROOT |
                    (next->type && all->type != next->type) << TYPE |
                    (all->op != next->op) << OPERATOR |
                    (all->bytes != next->bytes || all->carries != next->carries) << COUNT |
                    (all->ballot != next->ballot) << BALLOT;
}

void signature_merge(struct signature *all, const struct signature *next)
{
    const size_t from = offsetof(struct signature, bytes);
    if (UNLIKELY(next->status || memcmp((char *)all + from, (const char *)next + from,
                                        offsetof(struct signature, data) - from) != 0))
        merge_unequal(all, next);
    if (!all->carries) {
        all->balance += next->balance;
        return;
    }
    /* What MPI hands over may be another collective's bytes, so it is checked like any input. */
    if (all->differs || all->status || all->bytes <= 0 || all->bytes > SIGNATURE_DATA ||
        all->op >= OP_COUNT || all->type <= 0 || all->type >= TYPE_COUNT)
        return;
    int row = operator_row(all->op, all->type);
    if (row != ROW_NONE)
        loops_best()->combine[row](all->data, all->data, next->data,
                                   (uint32_t)all->bytes / (uint32_t)type_bytes(all->type));
}
