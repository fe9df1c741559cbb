/*
 * The exchange protocol: a reduction in which MPI only moves data. In each round,
 *
 *   1. an all-to-all gives rank j slice j of every rank's data,
 *   2. rank j folds them in rank order, wherever its wires are: on the GPU or on the host,
 *   3. the results go to the ranks that want them.
 *
 * A rank's own slice never passes through MPI. Rounds keep the slots small.
 */
#include "protocol/protocols.h"
#include "protocol/reduction.h"
#include "reduce/fold.h"

#include <limits.h>

#define SLOT_ALIGNMENT 64

/*
 * On the host, a round of one chunk stays in the cache. On a GPU each round costs a launch and a
 * wait, so it is as long as the bound on scratch allows: a call that has not been cut has no other.
 */
#define CHUNKS_IN_GPU_ROUND 8

struct exchange {
    struct transfer *transfer;
    const struct call *call;
    bool on_gpu;
    int64_t element;
    int64_t share; /* the most bytes that one rank folds, over all rounds */
    int64_t width; /* the most bytes in a slice */
    struct fold_job job;

    /* For each rank, in MPI's units: its slice of this round on a wire, and its slot. */
    int *counts, *starts, *slot_counts, *slot_starts;
};

static int units(const struct exchange *x, int64_t bytes)
{
    return (int)type_units(x->call->type, bytes);
}

static gw_status move(const struct exchange *x, struct mpi_collective native)
{
    native.type = x->call->type;
    return collective_check(mpi->collective(&native, x->call->comm->native, NULL));
}

/* Afterwards this rank's own counts are 0. */
static void keep_own(struct exchange *x, const char *slice)
{
    int32_t rank = x->job.rank;
    int64_t unit = type_facts(x->call->type)->unit;
    for (int32_t r = 0; r < x->job.ranks; r++)
        x->slot_counts[r] = r == rank ? 0 : x->counts[rank];
    x->job.own = slice;
    x->job.count = x->counts[rank] * unit / x->element;
    x->counts[rank] = 0;
}

/* Step 1. */
static gw_status deal(struct exchange *x, char *send)
{
    keep_own(x, send + x->starts[x->job.rank] * type_facts(x->call->type)->unit);
    return move(x, (struct mpi_collective){COLLECTIVE_ALLTOALLV, send, x->job.slots,
                                           .send_counts = x->counts, .send_starts = x->starts,
                                           .recv_counts = x->slot_counts,
                                           .recv_starts = x->slot_starts});
}

static gw_status fold_on_gpu(const struct exchange *x)
{
    gw_stream stream = NULL;
    TRY(device_own_stream(x->transfer->device, &stream));
    return device_finish(fold_device(&x->job, x->transfer->device, stream), stream);
}

/* Step 2. */
static gw_status fold(struct exchange *x, char *result)
{
    gw_status status = GW_OK;
    x->job.result = result;
    if (x->call->op == OP_USER) {
        int64_t failed = x->job.count > 0 && !fold_user(&x->job, &x->call->user->user);
        TRY(group_agree(communicator_group(x->call->comm), &failed, 1));
        return failed ? reduction_failure() : GW_OK;
    }
    if (!x->on_gpu)
        fold_host(&x->job, x->call->type);
    else if (x->job.count > 0)
        ON_DEVICE(status, x->transfer->device, fold_on_gpu(x));
    return status;
}

/* Step 3 of a scan: the reverse of step 1. */
static gw_status return_prefixes(struct exchange *x, char *recv)
{
    if (x->job.kind == FOLD_EXCLUSIVE) {
        x->slot_counts[0] = 0;
        for (int32_t r = 0; x->job.rank == 0 && r < x->job.ranks; r++)
            x->counts[r] = 0;
    }
    return move(x, (struct mpi_collective){COLLECTIVE_ALLTOALLV, x->job.slots, recv,
                                           .send_counts = x->slot_counts,
                                           .send_starts = x->slot_starts, .recv_counts = x->counts,
                                           .recv_starts = x->starts});
}

/* One round of a reduction or scan, for `bytes` from `at` on both wires. */
static gw_status elementwise_round(struct exchange *x, int64_t at, int64_t bytes)
{
    const struct call *call = x->call;
    int32_t rank = x->job.rank;
    int64_t slice = (bytes / x->element + x->job.ranks - 1) / x->job.ranks * x->element;
    for (int32_t r = 0; r < x->job.ranks; r++) {
        int64_t start = MIN(r * slice, bytes);
        x->starts[r] = units(x, start);
        x->counts[r] = units(x, MIN(slice, bytes - start));
    }
    int own = x->counts[rank];
    bool receives = call->sides[RECV].operand_count > 0;
    char *recv = receives ? x->transfer->routes[RECV].wire + at : NULL;
    char *result = receives ? recv + MIN(rank * slice, bytes) : x->job.slots + rank * x->job.stride;
    TRY(deal(x, x->transfer->routes[SEND].wire + at));
    TRY(fold(x, result));
    if (x->job.kind != FOLD_TOTAL)
        return return_prefixes(x, recv);

    x->counts[rank] = own;
    bool everywhere = call->operation->kind == COLLECTIVE_ALLREDUCE;
    return move(x, (struct mpi_collective){everywhere ? COLLECTIVE_ALLGATHERV : COLLECTIVE_GATHERV,
                                           result, recv, .in_place = receives, .count = own,
                                           .recv_counts = x->counts, .recv_starts = x->starts,
                                           .root = call->root});
}

static bool overflows_int(const struct call *call)
{
    return type_units(call->type, call->sides[SEND].pieces.bytes) > INT_MAX;
}

/* Step 1 where the starts of the slices are too large for an int: a gather to each rank in turn. */
static gw_status deal_in_turn(struct exchange *x, char *send, int64_t at)
{
    for (int32_t r = 0; r < x->job.ranks; send += send_block(x->call, r++)) {
        char *slice = send + MIN(at, send_block(x->call, r));
        if (r == x->job.rank)
            keep_own(x, slice);
        TRY(move(x, (struct mpi_collective){COLLECTIVE_GATHERV, slice, x->job.slots,
                                            .count = x->counts[r], .recv_counts = x->slot_counts,
                                            .recv_starts = x->slot_starts, .root = r}));
    }
    return GW_OK;
}

/*
 * One round of a reduce_scatter, whose slices are the stretches from `at` of the ranks' blocks. In
 * place, the result would land on slices that are yet to be sent or read, but the route rules that
 * out.
 */
static gw_status scatter_round(struct exchange *x, int64_t at)
{
    int64_t start = 0;
    for (int32_t r = 0; r < x->job.ranks; r++) {
        int64_t block = send_block(x->call, r);
        x->starts[r] = units(x, start + MIN(at, block));
        x->counts[r] = units(x, MIN(x->width, block - MIN(at, block)));
        start += block;
    }
    char *send = x->transfer->routes[SEND].wire;
    TRY(overflows_int(x->call) ? deal_in_turn(x, send, at) : deal(x, send));
    return fold(x, x->transfer->routes[RECV].wire + MIN(at, x->call->block));
}

static int64_t longest_share(const struct exchange *x)
{
    if (x->call->operation->class != CLASS_REDUCE_SCATTER)
        return (x->call->block / x->element + x->job.ranks - 1) / x->job.ranks * x->element;
    int64_t longest = 0;
    for (int32_t r = 0; r < x->job.ranks; r++)
        longest = MAX(longest, send_block(x->call, r));
    return longest;
}

/* All but the memory. */
static struct exchange plan(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    enum collective kind = call->operation->kind;
    struct exchange x = {transfer, call, route_wire_on_gpu(&transfer->routes[SEND]),
                         type_bytes(call->type),
                         .job = {.ranks = call->comm->size,
                                 .rank = call->comm->rank,
                                 .kind = kind == COLLECTIVE_SCAN     ? FOLD_INCLUSIVE
                                         : kind == COLLECTIVE_EXSCAN ? FOLD_EXCLUSIVE
                                                                     : FOLD_TOTAL}};
    if (call->op != OP_USER)
        fold_describe(&x.job, call->op, call->type);
    int64_t round = call->comm->chunk * (call->any_on_gpu ? CHUNKS_IN_GPU_ROUND : 1);
    int64_t most = MAX(round / x.job.ranks / x.element, 1) * x.element;
    x.share = longest_share(&x);
    x.width = MIN(most, x.share);
    x.job.stride = round_up(x.width, SLOT_ALIGNMENT);
    return x;
}

static gw_status prepare(struct transfer *transfer)
{
    struct exchange x = plan(transfer);
    int64_t bytes = x.job.ranks * x.job.stride;
    if (type_units(x.call->type, bytes) > INT32_MAX)
        return fail(GW_ERR_UNSUPPORTED, "one element for each rank comes to more than 2 GiB");
    if (!transfer->workspace->sides[SEND].blocks)
        TRY(call_array(&transfer->call, 4 * (int64_t)x.job.ranks, sizeof(int),
                       &transfer->workspace->sides[SEND].blocks));
    if (transfer->workspace->work)
        return GW_OK;
    return scratch_take(x.on_gpu ? GW_MEMORY_DEVICE : GW_MEMORY_HOST, transfer->device, bytes,
                        &transfer->workspace->work);
}

static gw_status post(struct transfer *transfer)
{
    TRY(communicator_check_alive(transfer->call.comm));
    struct exchange x = plan(transfer);
    x.job.slots = transfer->workspace->work->data;
    x.counts = transfer->workspace->sides[SEND].blocks;
    x.starts = x.counts + x.job.ranks;
    x.slot_counts = x.starts + x.job.ranks;
    x.slot_starts = x.slot_counts + x.job.ranks;
    for (int32_t r = 0; r < x.job.ranks; r++)
        x.slot_starts[r] = units(&x, r * x.job.stride);

    bool scatters = x.call->operation->class == CLASS_REDUCE_SCATTER;
    int64_t step = scatters ? x.width : x.width * x.job.ranks;
    int64_t end = scatters ? x.share : transfer->call.block;
    for (int64_t at = 0; at < end; at += step)
        TRY(scatters ? scatter_round(&x, at) : elementwise_round(&x, at, MIN(step, end - at)));
    return GW_OK;
}

/* Why it has to fold on the host, or null. */
static const char *needs_host(const struct call *call)
{
    if (call->op == OP_USER || type_is_wide(call->type))
        return reduction_needs_host(call);
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        if (side->pieces.bytes > 0 && !memory_on_gpu(side->operands->layout.memory))
            return "the other view is on the host";
    int32_t previous = 0;
    bool has_kernel =
        device_enter(call->device, &previous) == GW_OK && fold_has_kernel(call->device);
    device_leave(previous);
    return has_kernel ? NULL : "there is no kernel to reduce it with";
}

/* Whether this rank has data that the exchange would keep on its GPU. */
static bool would_gain(const struct call *call)
{
    return call->device != GW_DEVICE_AUTO && settings.route != GW_ROUTE_STAGED &&
           settings.kernels && !type_is_wide(call->type) &&
           awareness_of(CLASS_MOVE, GW_MEMORY_DEVICE).takes && !route_bounces(call);
}

static gw_status bid(struct call *call, struct bid *bid)
{
    const struct communicator *comm = call->comm;
    if (call->op == OP_NONE)
        return GW_OK;
    bool large = call->sides[SEND].pieces.bytes >= MIN(EXCHANGE_FROM_BYTES, comm->chunk);
    *bid = (struct bid){.made = true, .needs_vote = large};
    /* Equal blocks can be cut into chunks; others must be within reach of MPI's counts. */
    bool beyond_mpi = operation_shape(call->operation) > SHAPE_EQUAL && overflows_int(call);
    bool allowed = call->op != OP_USER && comm->protocol != GW_PROTOCOL_MPI;
    /* It moves 16-bit floats as they are, where MPI needs them widened. */
    bid->vote = needs_rank_order(call) || beyond_mpi ||
                (allowed && comm->protocol == GW_PROTOCOL_EXCHANGE) ||
                (allowed && large && comm->size <= AUTOMATIC_UP_TO_RANKS &&
                 (type_half(call->type) != NOT_HALF || would_gain(call)));
    return GW_OK;
}

static gw_status take(struct call *call, int64_t wanted)
{
    if (wanted)
        call->protocol = &protocol_exchange;
    return GW_OK;
}

const struct protocol protocol_exchange = {
    .name = "exchange",
    .account = ": MPI moves the data, and Gangway reduces it",
    .bid = bid,
    .take = take,
    .needs_host = needs_host,
    .folds = true,
    .prepare = prepare,
    .post = post,
};
