/* The heap protocol: collectives through memory that a node's ranks share. See heap/schedule.h. */
#include "base/log.h"
#include "heap/collective.h"
#include "object/state.h"
#include "object/symmetric.h"
#include "protocol/protocols.h"
#include "protocol/reduction.h"

#define NEVER INT64_MAX

/* Every rank deals with every other. */
#define AUTOMATIC_UP_TO_RANKS 256

/*
 * The calls that it serves, and the bytes of a block for which it is automatic. One that only moves
 * data is copied twice through scratch, where an MPI copies a large one once.
 */
static const struct {
    int64_t from, up_to;
} automatic[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BARRIER] = {NEVER},
    [COLLECTIVE_BCAST] = {HEAP_FROM_BYTES, 16 << 10},
    [COLLECTIVE_ALLGATHER] = {HEAP_FROM_BYTES, 16 << 10},
    [COLLECTIVE_ALLTOALL] = {HEAP_FROM_BYTES, 16 << 10},
    [COLLECTIVE_ALLREDUCE] = {HEAP_FROM_BYTES, INT64_MAX},
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = {HEAP_FROM_BYTES, INT64_MAX},
    [COLLECTIVE_REDUCE_SCATTER] = {NEVER},
};

/* Both halves of the scratch stay in a core's second-level cache, or in a GPU's. */
#define HOST_SCRATCH_BYTES (INT64_C(256) << 10)
#define GPU_SCRATCH_BYTES  (INT64_C(8) << 20)
#define LEAST_FOR_A_RANK   INT64_C(8192)

static gw_status need_scratch(struct team *team, gw_memory memory, int32_t device, int64_t bytes,
                              struct heap **scratch)
{
    if (*scratch)
        return GW_OK;
    communicators_sweep();
    heaps_sweep(memory != GW_MEMORY_HOST && !holds_exist());
    int64_t ranks = team->node.local.size;
    gw_status status =
        heap_create(&team->node, memory, device, MAX(bytes, ranks * LEAST_FOR_A_RANK), scratch);
    if (status != GW_OK)
        status_add_context("the heap protocol can't be used");
    return status;
}

static gw_status need_host(struct communicator *comm)
{
    TRY(team_need_node(comm));
    return need_scratch(comm->team, GW_MEMORY_HOST, GW_DEVICE_AUTO, HOST_SCRATCH_BYTES,
                        &comm->team->host);
}

static gw_status need_gpu(struct communicator *comm, int32_t device)
{
    TRY(need_host(comm));
    return need_scratch(comm->team, GW_MEMORY_DEVICE, device, GPU_SCRATCH_BYTES,
                        &comm->team->on_gpu);
}

/* Requests have it only if every rank has a GPU. */
static gw_status set_up(struct communicator *comm, int32_t device)
{
    TRY(need_host(comm));
    struct team *team = comm->team;
    int32_t count = 0;
    if (team->on_gpu)
        return GW_OK;
    int64_t lacks = !node_is_whole(&team->node) || !settings.kernels ||
                    device_find(false, &count) != GW_OK || count == 0;
    TRY(group_agree(communicator_group(comm), &lacks, 1));
    team->lacks_gpus = lacks;
    return lacks ? GW_OK : need_gpu(comm, device);
}

static bool is_set_up(const struct team *team, int32_t *device)
{
    *device = team->on_gpu ? team->on_gpu->device : GW_DEVICE_AUTO;
    return team->on_gpu || team->lacks_gpus;
}

static bool serves(const struct call *call)
{
    return automatic[call->operation->kind].from > 0 && call->op != OP_USER;
}

/* MPI combines the nodes' results, in its own order and after they have been rounded. */
static bool serves_across_nodes(const struct call *call)
{
    return call->operation == &operation_allreduce && type_half(call->type) == NOT_HALF &&
           !needs_rank_order(call);
}

static bool has_kernel(const struct call *call)
{
    return call->op == OP_NONE || !type_is_wide(call->type);
}

/* Whether a kernel could do this rank's share of the heap protocol on its views as they are. */
static bool stays_on_gpu(const struct call *call)
{
    const struct team *team = call->comm->team;
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        if (side->pieces.bytes > 0 && !memory_on_gpu(side->operands->layout.memory))
            return false;
    return call->device != GW_DEVICE_AUTO && settings.route != GW_ROUTE_STAGED &&
           settings.kernels && has_kernel(call) &&
           !(team && team->on_gpu && team->on_gpu->device != call->device);
}

/* Unasked, a failure only means that MPI is used. */
static void try_host(struct communicator *comm)
{
    if (team_need_node(comm) == GW_OK && node_is_whole(&comm->team->node) &&
        (comm->team->host_failed = need_host(comm) != GW_OK))
        LOG(LOG_ROUTE | LOG_INIT, "using MPI, because %s", status_message());
}

static bool has_tried_host(const struct team *team)
{
    return team && (team->host_failed || (team->has_node && !node_is_whole(&team->node)));
}

static bool serves_request(const struct call *call, bool enqueued)
{
    return enqueued && serves(call) && has_kernel(call);
}

/*
 * The ranks' sizes differ, and say nothing to each other. But where some rank has to pack, packing
 * into shared memory spares MPI's copy. The vote is free only beside the ranks' comparison.
 */
static struct bid bid_for_swap(const struct call *call)
{
    const struct communicator *comm = call->comm;
    bool made = settings.check && comm->size > 1 && comm->size <= AUTOMATIC_UP_TO_RANKS &&
                (comm->protocol == GW_PROTOCOL_AUTO || comm->protocol == GW_PROTOCOL_HEAP) &&
                !has_tried_host(comm->team);
    bool packs = call->operation == &operation_alltoallw ||
                 call->sides[SEND].operands->layout.axes > 0 ||
                 call->sides[RECV].operands->layout.axes > 0;
    return (struct bid){made, .needs_vote = made, made && packs && settings.route == ROUTE_AUTO};
}

static gw_status take_swap(struct call *call, bool wanted)
{
    struct communicator *comm = call->comm;
    if (!wanted || call->any_on_gpu)
        return GW_OK;
    if (!team_shares_memory(comm->team)) {
        TRY(protocol_may_set_up(call));
        try_host(comm);
    }
    if (team_shares_memory(comm->team))
        call->protocol = &protocol_heap_swap;
    return GW_OK;
}

static gw_status bid(struct call *call, struct bid *bid)
{
    struct communicator *comm = call->comm;
    if (call->operation->kind == COLLECTIVE_ALLTOALLV) {
        *bid = bid_for_swap(call);
        return GW_OK;
    }
    bool asked = comm->protocol == GW_PROTOCOL_HEAP;
    bool pays = comm->protocol == GW_PROTOCOL_AUTO && comm->size > 1 &&
                comm->size <= AUTOMATIC_UP_TO_RANKS &&
                call->block >= automatic[call->operation->kind].from &&
                call->block <= automatic[call->operation->kind].up_to;
    if (!serves(call) || !(asked || pays))
        return GW_OK;
    if (!(comm->team && comm->team->host) && (asked || !has_tried_host(comm->team))) {
        TRY(protocol_may_set_up(call));
        if (asked)
            TRY(need_host(comm));
        else
            try_host(comm);
    }
    bid->made = team_shares_memory(comm->team) || (asked && serves_across_nodes(call));
    bid->needs_vote = bid->made && call->operation != &operation_barrier;
    bid->vote = bid->made && !stays_on_gpu(call);
    return GW_OK;
}

static gw_status take(struct call *call, int64_t any_needs_host)
{
    if (call->operation->kind == COLLECTIVE_ALLTOALLV)
        return take_swap(call, any_needs_host);
    if (call->any_on_gpu && call->comm->protocol != GW_PROTOCOL_HEAP)
        return GW_OK;
    call->protocol = &protocol_heap;
    if (any_needs_host || !team_shares_memory(call->comm->team))
        return GW_OK;
    if (!call->comm->team->on_gpu)
        TRY(protocol_may_set_up(call));
    TRY(need_gpu(call->comm, call->device));
    return run_on_gpu(call, &protocol_heap, call->device);
}

static void find_home(const struct call *call, int64_t send_bytes, struct heap_call *own)
{
    const struct symmetric *home = symmetric_find(call->comm, own->send, send_bytes);
    if (!home || (home->heap->memory != GW_MEMORY_HOST) != call->on_gpu ||
        (own->kind == COLLECTIVE_ALLREDUCE && !heap_holds(home->heap, own->recv, own->length)))
        return;
    own->home = home->heap;
    own->home_number = home->number;
}

static struct heap_call describe(const struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    const struct call_side *send = &call->sides[SEND];
    struct heap_call own = {call->operation->kind,       transfer->routes[SEND].wire,
                            transfer->routes[RECV].wire, call->block,
                            .type = call->type,          .op = call->op,
                            .root = call->root,          .round = call->comm->chunk};
    if (own.kind == COLLECTIVE_BCAST)
        own.send = own.recv = call->comm->rank == call->root ? own.send : own.recv;
    if (own.kind == COLLECTIVE_REDUCE_SCATTER) {
        own.first = send->pieces.items[call->comm->rank].at;
        own.bytes = call->block;
        own.length = send->pieces.bytes;
    }
    if (own.length > 0)
        find_home(call, MAX(send->pieces.bytes, own.length), &own);
    return own;
}

static gw_status on_gpu(const struct transfer *transfer)
{
    struct team *team = transfer->call.comm->team;
    struct heap_call call = describe(transfer);
    struct patience patience = {.idle = waiting.spin};
    TRY(device_own_stream(transfer->device, &patience.stream));
    TRY(sequence_follow(&team->sequence, transfer->device, GW_STREAM_NONE));
    return heap_collective(team->on_gpu, &call, &patience);
}

/* Within each node, then among the nodes' first ranks, and then from those to the others. */
static gw_status finish_across_nodes(const struct transfer *transfer, struct heap_call own)
{
    struct team *team = transfer->call.comm->team;
    const int64_t most = INT64_C(1) << 30; /* bytes, so that the count fits an int */
    int64_t element = type_bytes(own.type);
    gw_status status = GW_OK;
    for (int64_t at = 0; team->node.local.rank == 0 && at < own.length && status == GW_OK;
         at += most) {
        struct mpi_collective native = {COLLECTIVE_ALLREDUCE, .recv = own.recv + at,
                                        .in_place = true,
                                        .count = MIN(most, own.length - at) / element};
        status = reduction_describe(&transfer->call, element, &native);
        if (status == GW_OK)
            status = collective_check(mpi->collective(&native, team->node.leaders, NULL));
    }
    int64_t worst = status;
    heap_meet(team->host, &worst, 1, waiting.spin);
    if (worst != GW_OK)
        return status != GW_OK ? status
                               : fail(worst, "the reduction between the nodes failed on rank %d",
                                      node_member(&team->node, 0));
    own.kind = COLLECTIVE_BCAST;
    own.op = OP_NONE;
    own.has_met = false;
    own.send = own.recv;
    own.root = 0;
    return heap_collective(team->host, &own, &(struct patience){.idle = waiting.spin});
}

static gw_status post(struct transfer *transfer)
{
    TRY(communicator_check_alive(transfer->call.comm));
    struct team *team = transfer->call.comm->team;
    gw_status status = GW_OK;
    if (transfer->call.on_gpu) {
        ON_DEVICE(status, transfer->device, on_gpu(transfer));
        return status;
    }
    struct heap_call call = describe(transfer);
    /* The ranks have just compared their calls. */
    call.has_met = settings.check && !transfer->is_chunk && team->heaps_made == 0;
    TRY(heap_collective(team->host, &call, &(struct patience){.idle = waiting.spin}));
    return node_is_whole(&team->node) ? GW_OK : finish_across_nodes(transfer, call);
}

static gw_status enqueue(struct transfer *transfer, gw_stream stream)
{
    struct heap_call call = describe(transfer);
    return heap_collective_queue(transfer->call.comm->team->on_gpu, &call,
                                 &(struct patience){waiting.spin, stream, waiting.allows_spin()});
}

const struct protocol protocol_heap = {
    .name = "heap",
    .account = ",",
    .bid = bid,
    .take = take,
    .serves_request = serves_request,
    .set_up = set_up,
    .is_set_up = is_set_up,
    .stages_off_gpu = "not every rank can run the heap protocol on its GPU",
    .post = post,
    .enqueue = enqueue,
    .keeps_rank_order = true,
};

/* The two sides of a put or a get share their wire, so there is nothing to communicate. */
static gw_status post_nothing(struct transfer *transfer)
{
    (void)transfer;
    return GW_OK;
}

const struct protocol protocol_copy = {.name = "heap", .account = ",", .post = post_nothing};
