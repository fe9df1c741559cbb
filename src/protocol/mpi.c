/* The mpi protocol: MPI's own collective, on the wires or on a converted copy of them. */
#include "pipeline/blocks.h"
#include "pipeline/workspace.h"
#include "protocol/conversion.h"
#include "protocol/reduction.h"

#include <limits.h>

#define SLICE (INT64_C(1) << 30)

static bool has_blocks(const struct transfer *transfer, enum side side)
{
    const struct operation *operation = transfer->call.operation;
    return operation->neighbours || (operation->sides[side].shape >= SHAPE_VARIED &&
                                     transfer->call.sides[side].pieces.count > 0);
}

/* The largest count or displacement that MPI will have to work with, in bytes. */
static int64_t reach(const struct transfer *transfer)
{
    int64_t bytes = operation_reduces(transfer->call.operation)
                        ? transfer->call.sides[SEND].pieces.bytes
                        : transfer->call.block;
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t r = 0;
             has_blocks(transfer, side) && r < transfer->call.sides[side].pieces.count; r++)
            bytes = MAX(bytes, block_start(transfer, side, r) +
                                   transfer->call.sides[side].pieces.items[r].bytes);
    return bytes;
}

/* The piece that goes in place `i` of MPI's arrays. */
static int32_t piece_in_place(const struct call *call, enum side side, int32_t i)
{
    if (call->operation->neighbours && side == RECV)
        return call->comm->topology->blocks[call->posted_whole][i];
    return call->operation->sides[side].shape == SHAPE_ONE ? 0 : i;
}

static gw_status list_blocks(struct transfer *transfer, enum side side, struct unit unit,
                             bool large, const void **counts, const void **starts)
{
    struct call *call = &transfer->call;
    TRY(workspace_need(transfer));
    struct workspace_side *own = &transfer->workspace->sides[side];
    int64_t ranks = call->operation->neighbours ? call_edges(call, side)->count : call->comm->size;
    if (!own->blocks)
        TRY(call_array(call, 2 * ranks, sizeof(int64_t), &own->blocks));
    int64_t *wide = own->blocks;
    int *narrow = own->blocks;
    for (int32_t r = 0; r < ranks; r++) {
        int32_t piece = piece_in_place(call, side, r);
        int64_t count = unit_count(unit, call->sides[side].pieces.items[piece].bytes);
        int64_t start = unit_count(unit, block_start(transfer, side, piece));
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

static gw_status find_typed_room(struct transfer *transfer, struct mpi_collective *native)
{
    int64_t bytes = 0;
    TRY(workspace_need(transfer));
    struct workspace *own = transfer->workspace;
    if (!own->typed) {
        TRY(mpi_check(mpi->typed_bytes(native->kind, transfer->call.comm->native, &bytes)));
        TRY(call_array(&transfer->call, bytes, 1, &own->typed));
    }
    native->typed = own->typed;
    return GW_OK;
}

NEVER_INLINE gw_status describe_blocks(struct transfer *transfer, struct unit unit,
                                       struct mpi_collective *native)
{
    bool typed = blocks_are_typed(&transfer->call);
    native->large = typed || unit_count(unit, reach(transfer)) > INT_MAX;
    if (typed)
        TRY(find_typed_room(transfer, native));
    if (has_blocks(transfer, SEND))
        TRY(list_blocks(transfer, SEND, unit, native->large, &native->send_counts,
                        &native->send_starts));
    if (has_blocks(transfer, RECV))
        TRY(list_blocks(transfer, RECV, unit, native->large, &native->recv_counts,
                        &native->recv_starts));
    /* On one rank, MPICH 4.0's allgatherv may ignore the displacement. */
    if (native->kind == COLLECTIVE_ALLGATHERV && transfer->call.comm->size == 1) {
        static const int64_t zero;
        native->recv = (char *)native->recv + block_start(transfer, RECV, 0);
        native->recv_starts = &zero;
    }
    return GW_OK;
}

/*
 * A reduce_scatter that is too large for an int goes as one for each slice of the send side. In
 * each, a rank's count is the part of its block that lies in that slice. That is so on every MPI:
 * MPICH 4.0's own with large counts crashes.
 */
static gw_status post_scattered_slices(struct transfer *transfer, struct unit unit,
                                       const struct mpi_collective *whole)
{
    struct call *call = &transfer->call;
    struct workspace *own = transfer->workspace;
    int32_t ranks = call->comm->size;
    int64_t total = 0;
    for (int32_t r = 0; r < ranks; r++)
        total += unit_count(unit, send_block(call, r));
    int64_t slices = (total + SLICE - 1) / SLICE;
    if (!own->posted)
        TRY(call_array(call, slices, sizeof *own->posted, (void **)&own->posted));
    if (!own->sides[RECV].blocks)
        TRY(call_array(call, slices * ranks, sizeof(int), &own->sides[RECV].blocks));

    struct mpi_collective part = *whole;
    part.kind = COLLECTIVE_REDUCE_SCATTER;
    part.large = false;
    part.count = 0;
    for (own->posted_count = 0; own->posted_count < slices; own->posted_count++) {
        int64_t low = own->posted_count * SLICE;
        int *counts = (int *)own->sides[RECV].blocks + (int64_t)own->posted_count * ranks;
        for (int64_t r = 0, start = 0, end = 0; r < ranks; r++, start = end) {
            end = start + unit_count(unit, send_block(call, (int32_t)r));
            counts[r] = (int)MAX(MIN(end, low + SLICE) - MAX(start, low), 0);
        }
        part.send = (char *)whole->send + low * unit.in_mpi;
        part.send_counts = counts;
        TRY(mpi_check(mpi->collective(&part, call->comm->native, &own->posted[own->posted_count])));
        part.recv = (char *)part.recv + counts[call->comm->rank] * unit.in_mpi;
    }
    return GW_OK;
}

/* MPI can't reduce a datatype that stands for many elements, so a huge reduction goes in slices. */
NEVER_INLINE gw_status post_slices(struct transfer *transfer, struct unit unit,
                                   struct mpi_collective *native)
{
    struct call *call = &transfer->call;
    int64_t left = native->count;
    int64_t slice = call->operation->class == CLASS_REDUCE && left > INT_MAX ? SLICE : left;
    int32_t slices = slice < left ? (int32_t)((left + slice - 1) / slice) : 1;
    if (left == 0 && mpi_faults.empty_hangs && call->operation != &operation_barrier &&
        operation_shape(call->operation) <= SHAPE_EQUAL)
        return GW_OK;
    TRY(workspace_need(transfer));
    if (call->operation->class == CLASS_REDUCE_SCATTER && native->large)
        return post_scattered_slices(transfer, unit, native);
    struct workspace *own = transfer->workspace;
    if (!own->posted)
        TRY(call_array(call, slices, sizeof *own->posted, (void **)&own->posted));

    int64_t step = slice * unit.in_mpi;
    for (own->posted_count = 0; own->posted_count < slices; own->posted_count++) {
        native->count = MIN(slice, left);
        TRY(mpi_check(
            mpi->collective(native, call->comm->native, &own->posted[own->posted_count])));
        left -= slice;
        native->send = native->send && left > 0 ? (char *)native->send + step : NULL;
        native->recv = native->recv && left > 0 ? (char *)native->recv + step : NULL;
    }
    return GW_OK;
}

/* Run a blocking call to its end, or post a request. */
ALWAYS_INLINE gw_status run(struct transfer *transfer, struct unit unit, char *send, char *recv,
                            bool in_place)
{
    const struct call *call = &transfer->call;
    struct communicator *comm = call->comm;
    struct mpi_collective native;
    LOCK_MPI;
    TRY(communicator_check_alive(comm));
    native.kind = call->operation->kind;
    native.send = send;
    native.recv = recv;
    native.in_place = in_place;
    native.large = false;
    native.typed = NULL;
    native.count = unit_count(unit, call->block);
    native.send_counts = native.send_starts = native.recv_counts = native.recv_starts = NULL;
    native.type = call->type;
    native.datatype = native.op = 0;
    native.root = call->root;
    if (call->op != OP_NONE)
        TRY(reduction_describe(call, unit.in_mpi, &native));
    if (operation_shape(call->operation) >= SHAPE_VARIED ||
        call->operation->class == CLASS_REDUCE_SCATTER)
        TRY(describe_blocks(transfer, unit, &native));

    if (call->posted_whole)
        return post_slices(transfer, unit, &native);
    return collective_check(mpi->collective(&native, comm->native, NULL));
}

/* Where the two sides have wires of their own, they don't alias: the call is an ordinary one. */
static gw_status post(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    const struct route *send = &transfer->routes[SEND];
    const struct route *recv = &transfer->routes[RECV];
    int64_t unit = call->op == OP_NONE ? type_facts(call->type)->unit : type_bytes(call->type);
    return run(transfer, (struct unit){unit, unit}, wire_if_any(transfer, SEND),
               wire_if_any(transfer, RECV),
               call->in_place && (send->wire == recv->wire || (send->kind == GW_ROUTE_DIRECT &&
                                                               recv->kind == GW_ROUTE_DIRECT)));
}

static bool complete(struct transfer *transfer, bool wait)
{
    struct workspace *own = transfer->workspace;
    if (!own || own->posted_count == 0)
        return true;
    communicator_begin_completion(transfer->call.comm);
    for (; own->posted_count > 0; own->posted_count--) {
        mpi_handle *request = &own->posted[own->posted_count - 1];
        int code = mpi->complete(request, wait, false, NULL);
        if (*request != mpi_library.facts.null_request)
            break;
        if (own->typed)
            mpi->typed_free(own->typed);
        outcome_note(&transfer->outcome, collective_check(code));
    }
    communicator_end_completion(transfer->call.comm);
    return own->posted_count == 0;
}

const struct protocol protocol_mpi = {
    .name = "mpi",
    .needs_host = reduction_needs_host,
    .mpi_reduces = true,
    .post = post,
    .complete = complete,
};

static gw_status post_converted(struct transfer *transfer)
{
    char *send = transfer->workspace->work->data;
    char *recv = wire_if_any(transfer, RECV) ? conversion_result(transfer) : NULL;
    conversion_encode(transfer);
    return run(transfer, conversion_unit(&transfer->call), send, recv, send == recv);
}

static bool complete_converted(struct transfer *transfer, bool wait)
{
    bool done = complete(transfer, wait);
    if (done && !outcome_failed(&transfer->outcome))
        outcome_note(&transfer->outcome, conversion_decode(transfer));
    return done;
}

const struct protocol protocol_mpi_converted = {
    .name = "mpi",
    .needs_host = reduction_needs_host,
    .mpi_reduces = true,
    .converts = true,
    .prepare = conversion_prepare,
    .post = post_converted,
    .complete = complete_converted,
};
