#include "engine/protocol.h"

#include "base/log.h"
#include "engine/blocking.h"
#include "engine/team.h"
#include "engine/vote.h"
#include "engine/wire.h"

#include <limits.h>

#define KIB INT64_C(1024)

/*
 * In the exchange and the heap protocol every rank deals with every other. So they are automatic
 * only for calls that are large, on communicators that are not.
 */
#define AUTOMATIC_UP_TO_RANKS 256
#define EXCHANGE_FROM_BYTES   (256 * KIB)
#define HEAP_FROM_BYTES       (32 * KIB)
#define NEVER                 INT64_MAX

/*
 * The calls that the heap protocol serves, and the bytes of a block from which it is automatic. One
 * that only moves data is copied twice through scratch, where an MPI copies it once.
 */
static const int64_t heap_from_bytes[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BARRIER] = NEVER,
    [COLLECTIVE_BCAST] = NEVER,
    [COLLECTIVE_ALLGATHER] = NEVER,
    [COLLECTIVE_ALLTOALL] = NEVER,
    [COLLECTIVE_ALLREDUCE] = HEAP_FROM_BYTES,
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = HEAP_FROM_BYTES,
    [COLLECTIVE_REDUCE_SCATTER] = NEVER,
};

enum vote { WANTS_EXCHANGE, HAS_GPU_VIEW, NEEDS_HOST, VOTES };

const char *protocol_name(gw_protocol protocol)
{
    static const char *const names[] = {[GW_PROTOCOL_AUTO] = "mpi",
                                        [GW_PROTOCOL_RCCL] = "rccl",
                                        [GW_PROTOCOL_HEAP] = "heap",
                                        [GW_PROTOCOL_EXCHANGE] = "exchange",
                                        [GW_PROTOCOL_MPI] = "mpi"};
    return names[protocol];
}

/* The smallest chunk wins, and so does the most cautious protocol. */
static gw_status agree_on_settings(struct communicator *comm)
{
    int64_t values[] = {-settings.chunk, settings.protocol};
    if (comm->chunk > 0)
        return GW_OK;
    TRY(group_agree(communicator_group(comm), values, COUNT_OF(values)));
    comm->chunk = -values[0];
    comm->protocol = (gw_protocol)values[1];
    return GW_OK;
}

gw_status protocol_set(struct communicator *comm, gw_protocol protocol)
{
    int64_t values[] = {protocol, -protocol};
    TRY(agree_on_settings(comm));
    TRY(group_agree(communicator_group(comm), values, COUNT_OF(values)));
    if (values[0] != -values[1])
        return fail(GW_ERR_MISMATCH, "the ranks ask for different protocols");
    if (protocol == GW_PROTOCOL_RCCL)
        TRY(team_need_ccl(comm, GW_DEVICE_AUTO));
    if (protocol == GW_PROTOCOL_HEAP)
        TRY(team_offer_gpu(comm, GW_DEVICE_AUTO));
    comm->protocol = protocol;
    comm->bare_below = 0;
    return GW_OK;
}

static bool needs_rank_order(const struct call *call)
{
    bool rounds = type_facts(call->type)->class & (TYPE_REAL | TYPE_COMPLEX) &&
                  (call->op == OP_SUM || call->op == OP_PROD);
    return call->comm->reproducible && (rounds || call->op == OP_USER);
}

gw_status protocol_check_posted_whole(const struct call *call)
{
    if (needs_rank_order(call) && call->protocol != GW_PROTOCOL_HEAP)
        return fail(GW_ERR_UNSUPPORTED,
                    "the communicator is reproducible, and only a blocking call can keep that for "
                    "this operator; use one, or a communicator that is not");
    return GW_OK;
}

static bool rccl_serves(const struct call *call)
{
    return wire_rccl_serves(call) && !needs_rank_order(call);
}

static bool heap_serves(const struct call *call)
{
    return heap_from_bytes[call->operation->kind] > 0 && call->op != OP_USER;
}

/* MPI combines the nodes' results, in its own order and after they have been rounded. */
static bool heap_serves_across_nodes(const struct call *call)
{
    return call->operation == &operation_allreduce && type_half(call->type) == NOT_HALF &&
           !needs_rank_order(call);
}

static gw_status run_on_gpu(struct call *call, gw_protocol protocol, int32_t device)
{
    if (call->device != GW_DEVICE_AUTO && call->device != device)
        return fail(GW_ERR_UNSUPPORTED,
                    "the views are on device %d, but this communicator's %s protocol was set up on "
                    "device %d; use a communicator for each device",
                    call->device, protocol_name(protocol), device);
    call->protocol = protocol;
    call->device = device;
    call->on_gpu = true;
    return GW_OK;
}

/* Whether a kernel could do this rank's share of the heap protocol on its views as they are. */
static bool stays_on_gpu(const struct call *call)
{
    const struct team *team = call->comm->team;
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        if (side->pieces.bytes > 0 && !memory_on_gpu(side->operands->layout.memory))
            return false;
    return call->device != GW_DEVICE_AUTO && settings.route != GW_ROUTE_STAGED &&
           settings.kernels && !(team && team->on_gpu && team->on_gpu->device != call->device);
}

/* Whether this rank has data that the exchange would keep on its GPU. */
static bool would_gain(const struct call *call)
{
    return call->device != GW_DEVICE_AUTO && settings.route != GW_ROUTE_STAGED &&
           settings.kernels && awareness_of(CLASS_MOVE, GW_MEMORY_DEVICE).takes &&
           !route_bounces(call);
}

static gw_status wants_exchange(const struct call *call, bool large, int64_t *wanted)
{
    const struct communicator *comm = call->comm;
    /* Equal blocks can be cut into chunks; others must be within reach of MPI's displacements. */
    bool fits = operation_shape(call->operation) <= SHAPE_EQUAL ||
                type_units(call->type, call->sides[SEND].pieces.bytes) <= INT_MAX;
    if (needs_rank_order(call) && !fits)
        return fail(GW_ERR_UNSUPPORTED, "in reproducible mode, unequal blocks may hold at most "
                                        "2^31 - 1 elements; use several calls");

    bool allowed = fits && call->op != OP_USER && comm->protocol != GW_PROTOCOL_MPI;
    /* It moves 16-bit floats as they are, where MPI needs them widened. */
    *wanted = needs_rank_order(call) || (allowed && comm->protocol == GW_PROTOCOL_EXCHANGE) ||
              (allowed && large && comm->size <= AUTOMATIC_UP_TO_RANKS &&
               (type_half(call->type) != NOT_HALF || would_gain(call)));
    return GW_OK;
}

/* Unasked, a failure only means that MPI is used. */
static bool shares_memory_unasked(struct communicator *comm)
{
    struct team *team = comm->team;
    if (team && (team->host_failed || team->host))
        return team_shares_memory(team);
    if (team_need_node(comm) != GW_OK || !node_is_whole(&comm->team->node))
        return false;
    if ((comm->team->host_failed = team_need_host(comm) != GW_OK))
        LOG(LOG_ROUTE | LOG_INIT, "using MPI, because %s", status_message());
    return !comm->team->host_failed;
}

/* Whether the heap protocol is possible, as far as every rank can tell by itself. */
static gw_status consider_heap(const struct call *call, bool *possible)
{
    struct communicator *comm = call->comm;
    if (comm->protocol == GW_PROTOCOL_HEAP && heap_serves(call)) {
        TRY(team_need_host(comm));
        *possible = team_shares_memory(comm->team) || heap_serves_across_nodes(call);
    } else {
        *possible = comm->protocol == GW_PROTOCOL_AUTO && heap_serves(call) &&
                    call->block >= heap_from_bytes[call->operation->kind] && comm->size > 1 &&
                    comm->size <= AUTOMATIC_UP_TO_RANKS && shares_memory_unasked(comm);
    }
    return GW_OK;
}

/* Below this many bytes, protocol_choose would pick MPI without a word to the other ranks. */
static int64_t surely_mpi_below(const struct communicator *comm)
{
    if (comm->reproducible ||
        (comm->protocol != GW_PROTOCOL_AUTO && comm->protocol != GW_PROTOCOL_MPI))
        return 0;
    return MIN(MIN(EXCHANGE_FROM_BYTES, HEAP_FROM_BYTES), comm->chunk);
}

/*
 * A peer may need a message of ours before it can call, and MPI's GPU copies for that could be
 * stuck behind the library's kernel. So a blocking call launches none until all ranks have come.
 */
static gw_status meet_before_rccl(const struct call *call)
{
    int64_t nothing = 0;
    if (operation_shape(call->operation) <= SHAPE_EQUAL)
        return vote_on(call, &nothing, 1);
    return group_agree(communicator_group(call->comm), &nothing, 1);
}

gw_status protocol_choose(struct call *call)
{
    struct communicator *comm = call->comm;
    TRY(agree_on_settings(comm));
    if (comm->bare_below == 0 && communicator_warm(comm))
        comm->bare_below = surely_mpi_below(comm);
    if (comm->protocol == GW_PROTOCOL_RCCL && rccl_serves(call)) {
        TRY(team_need_ccl(comm, call->device));
        TRY(meet_before_rccl(call));
        return run_on_gpu(call, GW_PROTOCOL_RCCL, comm->team->ccl_device);
    }

    bool heap = false;
    bool large = call->op != OP_NONE &&
                 call->sides[SEND].pieces.bytes >= MIN(EXCHANGE_FROM_BYTES, comm->chunk);
    int64_t votes[VOTES] = {[HAS_GPU_VIEW] = call->device != GW_DEVICE_AUTO};
    TRY(consider_heap(call, &heap));
    if (call->op != OP_NONE)
        TRY(wants_exchange(call, large, &votes[WANTS_EXCHANGE]));
    if (heap)
        votes[NEEDS_HOST] = !stays_on_gpu(call);
    if (large || (heap && call->operation != &operation_barrier)) {
        TRY(vote_on(call, votes, VOTES));
        call->any_on_gpu = votes[HAS_GPU_VIEW];
    }

    if (!heap || (votes[HAS_GPU_VIEW] && comm->protocol != GW_PROTOCOL_HEAP)) {
        call->protocol = votes[WANTS_EXCHANGE] ? GW_PROTOCOL_EXCHANGE : GW_PROTOCOL_MPI;
        return GW_OK;
    }
    call->protocol = GW_PROTOCOL_HEAP;
    if (votes[NEEDS_HOST] || !team_shares_memory(comm->team))
        return GW_OK;
    TRY(team_need_gpu(comm, call->device));
    return run_on_gpu(call, GW_PROTOCOL_HEAP, call->device);
}

static gw_status set_up(struct call *call)
{
    struct communicator *comm = call->comm;
    bool fresh = comm->chunk == 0;
    TRY(agree_on_settings(comm));
    if (fresh)
        call->asked = comm->protocol;
    if (call->asked == GW_PROTOCOL_RCCL)
        return team_need_ccl(comm, call->device);
    return call->asked == GW_PROTOCOL_HEAP ? team_offer_gpu(comm, call->device) : GW_OK;
}

gw_status protocol_choose_posted(struct call *call, bool enqueued)
{
    struct communicator *comm = call->comm;
    if (call->asked == PROTOCOL_UNKNOWN)
        call->asked = comm->chunk > 0 ? comm->protocol : (gw_protocol)settings.protocol;
    bool rccl = call->asked == GW_PROTOCOL_RCCL && rccl_serves(call);
    bool heap = call->asked == GW_PROTOCOL_HEAP && enqueued && heap_serves(call);
    if (!rccl && !heap)
        return GW_OK;
    const struct team *team = comm->team;
    if (!team || !(rccl ? team->ccl != NULL : team->on_gpu || team->lacks_gpus)) {
        blocking_flush(comm);
        communicator_shield(comm);
        gw_status status = set_up(call);
        communicator_unshield(comm);
        TRY(status);
        team = comm->team;
    }
    if (!team) /* the ranks have agreed on another protocol */
        return GW_OK;
    if (rccl && call->asked == GW_PROTOCOL_RCCL)
        return run_on_gpu(call, GW_PROTOCOL_RCCL, team->ccl_device);
    if (heap && call->asked == GW_PROTOCOL_HEAP && team->on_gpu)
        return run_on_gpu(call, GW_PROTOCOL_HEAP, team->on_gpu->device);
    return GW_OK;
}
