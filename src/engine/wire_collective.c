#include "engine/coding.h"
#include "engine/reduction.h"
#include "engine/wire.h"

#include <limits.h>

#define SLICE (INT64_C(1) << 30)

static bool has_blocks(const struct transfer *transfer, enum side side)
{
    return transfer->call->operation->sides[side].shape >= SHAPE_VARIED &&
           transfer->sides[side].pieces.count > 0;
}

/* The largest count or displacement that MPI will have to work with, in bytes. */
static int64_t reach(const struct transfer *transfer)
{
    int64_t bytes = operation_reduces(transfer->call->operation)
                        ? transfer->sides[SEND].pieces.bytes
                        : transfer->block;
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t r = 0; has_blocks(transfer, side) && r < transfer->call->comm->size; r++)
            bytes = MAX(bytes, transfer_block_start(transfer, side, r) +
                                   transfer->sides[side].pieces.items[r].bytes);
    return bytes;
}

static gw_status list_blocks(struct transfer *transfer, enum side side, struct unit unit,
                             bool large, const void **counts, const void **starts)
{
    struct call *call = transfer->call;
    struct transfer_side *own = &transfer->sides[side];
    int64_t ranks = call->comm->size;
    if (!own->blocks)
        TRY(call_array(call, 2 * ranks, sizeof(int64_t), &own->blocks));
    int64_t *wide = own->blocks;
    int *narrow = own->blocks;
    for (int32_t r = 0; r < ranks; r++) {
        int64_t count = unit_count(unit, own->pieces.items[r].bytes);
        int64_t start = unit_count(unit, transfer_block_start(transfer, side, r));
        if (large) {
            wide[r] = count;
            wide[ranks + r] = start;
        } else {
            narrow[r] = (int)count;
            narrow[ranks + r] = (int)start;
        }
    }
    *counts = own->blocks;
    *starts = large ? (void *)(wide + ranks) : (void *)(narrow + ranks);
    return GW_OK;
}

static gw_status describe_blocks(struct transfer *transfer, struct unit unit,
                                 struct mpi_collective *native)
{
    int64_t units = unit_count(unit, reach(transfer));
    native->large = units > INT_MAX;
    if (native->large && !mpi_library.facts.large_counts)
        return fail(GW_ERR_UNSUPPORTED,
                    "the blocks reach to %s %" PRId64 ", but %s has no large counts and stops at "
                    "2^31 - 1; use several calls, or a blocking one with equal blocks",
                    unit.on_wire == type_bytes(transfer->call->type) ? "element" : "byte", units,
                    mpi_library.name);
    if (has_blocks(transfer, SEND))
        TRY(list_blocks(transfer, SEND, unit, native->large, &native->send_counts,
                        &native->send_starts));
    if (has_blocks(transfer, RECV))
        TRY(list_blocks(transfer, RECV, unit, native->large, &native->recv_counts,
                        &native->recv_starts));
    /* On one rank, MPICH 4.0's allgatherv may ignore the displacement. */
    if (native->kind == COLLECTIVE_ALLGATHERV && transfer->call->comm->size == 1) {
        static const int64_t zero;
        native->recv = (char *)native->recv + transfer_block_start(transfer, RECV, 0);
        native->recv_starts = &zero;
    }
    return GW_OK;
}

/* Where the two sides have wires of their own, they no longer alias: the call is an ordinary one.
 */
static void describe_buffers(const struct transfer *transfer, struct mpi_collective *native)
{
    const struct call *call = transfer->call;
    const struct transfer_side *send = &transfer->sides[SEND];
    const struct transfer_side *recv = &transfer->sides[RECV];
    if (coding_applies(call)) {
        native->send = transfer->work->data;
        native->recv = call->sides[RECV].operand_count > 0 ? coding_result(transfer) : NULL;
        native->in_place = native->send == native->recv;
        return;
    }
    native->send = call->sides[SEND].operand_count > 0 ? send->wire : NULL;
    native->recv = call->sides[RECV].operand_count > 0 ? recv->wire : NULL;
    bool direct = send->route.kind == GW_ROUTE_DIRECT && recv->route.kind == GW_ROUTE_DIRECT;
    native->in_place = call->in_place && (direct || send->wire == recv->wire);
}

/* MPI can't reduce a datatype that stands for many elements, so a huge reduction goes in slices. */
static gw_status post(struct transfer *transfer, struct unit unit, struct mpi_collective native)
{
    struct call *call = transfer->call;
    int64_t left = native.count;
    int64_t slice = call->operation->class == CLASS_REDUCE && left > INT_MAX ? SLICE : left;
    int32_t slices = slice < left ? (int32_t)((left + slice - 1) / slice) : 1;
    if (left == 0 && mpi_faults.empty_hangs && call->operation != &operation_barrier &&
        operation_shape(call->operation) <= SHAPE_EQUAL)
        slices = 0;
    if (slices > 1 && transfer->posted == &transfer->one_posted)
        TRY(call_array(call, slices, sizeof(mpi_handle), (void **)&transfer->posted));

    int64_t step = slice * unit.in_mpi;
    for (transfer->posted_count = 0; transfer->posted_count < slices; transfer->posted_count++) {
        native.count = MIN(slice, left);
        TRY(mpi_check(mpi->collective(&native, call->comm->native,
                                      &transfer->posted[transfer->posted_count])));
        left -= slice;
        native.send = native.send && left > 0 ? (char *)native.send + step : NULL;
        native.recv = native.recv && left > 0 ? (char *)native.recv + step : NULL;
    }
    return GW_OK;
}

gw_status wire_collective_check(int code)
{
    gw_status status = mpi_check(code);
    if (status == GW_ERR_TRUNCATED)
        status_add_context("another rank's count or type is larger than this one's");
    return status;
}

gw_status wire_collective(struct transfer *transfer)
{
    const struct call *call = transfer->call;
    TRY(communicator_check_alive(call->comm));
    if (call->protocol == GW_PROTOCOL_EXCHANGE)
        return wire_exchange(transfer);
    if (call->protocol == GW_PROTOCOL_HEAP)
        return wire_heap(transfer);

    struct unit unit = coding_unit(transfer);
    struct mpi_collective native = {.kind = call->operation->kind,
                                    .count = unit_count(unit, transfer->block),
                                    .type = call->type,
                                    .root = call->root};
    describe_buffers(transfer, &native);
    if (call->op != OP_NONE)
        TRY(reduction_describe(call, unit.in_mpi, &native));
    if (operation_shape(call->operation) >= SHAPE_VARIED ||
        call->operation->class == CLASS_REDUCE_SCATTER)
        TRY(describe_blocks(transfer, unit, &native));
    if (coding_applies(call))
        coding_encode(transfer);
    if (call->posted_whole)
        return post(transfer, unit, native);
    TRY(wire_collective_check(mpi->collective(&native, call->comm->inner, NULL)));
    return coding_applies(call) ? coding_decode(transfer) : GW_OK;
}
