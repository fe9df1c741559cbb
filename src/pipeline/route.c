#include "pipeline/route.h"

#include "base/log.h"
#include "mpi/ipc.h"
#include "pipeline/blocks.h"
#include "pipeline/combine.h"

#include <string.h>

#define VECTOR_FROM_BYTES (INT64_C(64) << 10)

#define FORCED  "GANGWAY_ROUTE says so"
#define ON_GPU  "the protocol runs on the GPU"
#define ON_HOST "every MPI takes host memory"

static const char *const side_names[SIDES] = {"send", "recv"};
_Thread_local struct choice last_choice;

const char *route_name(gw_route route)
{
    static const char *const names[] = {"none", "direct", "packed", "staged"};
    return route >= 0 && (size_t)route < COUNT_OF(names) ? names[route] : "unknown";
}

bool route_needs_two_wires(const struct call *call)
{
    /* Its result lands on other ranks' blocks, which MPICH 4.0 and the exchange can't bear. */
    if (call->operation->class == CLASS_REDUCE_SCATTER)
        return true;
    return mpi_faults.in_place_reduce && call->operation == &operation_reduce &&
           call->protocol->mpi_reduces && call->root != 0 && call->root == call->comm->rank;
}

/* What MPI gets on the direct route, or null if the pieces have no one address. */
static char *direct_address(const struct call *call, enum side side)
{
    const struct pieces *pieces = &call->sides[side].pieces;
    /* MPI takes displacements here, so the blocks may lie anywhere in a contiguous view. */
    if (call->operation->sides[side].shape == SHAPE_VARIED) {
        const struct layout *layout = pieces->items[0].layout;
        return layout->axes == 0 ? layout->origin : NULL;
    }
    /* Nothing touches the gap that a shortcut leaves. */
    return call->shortcuts ? pieces_lie_as_on_wire(pieces, true) : pieces_contiguous(pieces);
}

static inline bool misaligned(const struct call *call, const char *address)
{
    return call->op != OP_NONE &&
           (uintptr_t)address & (uintptr_t)(type_facts(call->type)->alignment - 1);
}

static inline enum mailed mailed(const struct call *call, enum side side)
{
    return call->mailed[side] && call->protocol->uses_mailboxes ? call->mailed[side] : MAILED_NONE;
}

/* Why the pieces must be packed on any MPI, or null. */
static const char *obstacle(const struct call *call, enum side side, const char *address)
{
    const struct operation *operation = call->operation;
    if (mailed(call, side))
        return "some of it goes through the buffers of peers on this node";
    if (!address)
        return "it is not contiguous";
    if (misaligned(call, address))
        return "MPI can't reduce misaligned elements";
    bool may_copy = call->in_place && side == SEND && !operation->plain;
    /* MPI would make this copy too, in memory that may be of the wrong kind. */
    if (may_copy && !operation_reduces(operation) &&
        operation->sides[SEND].shape == operation->sides[RECV].shape)
        return "the receive overwrites it";
    if (may_copy && route_needs_two_wires(call))
        return "this reduction can't be done in place";
    if (side == RECV && operation == &operation_exscan && call->keeps_recv && !call->in_place &&
        mpi_faults.exscan_writes && memory_on_gpu(call->sides[RECV].operands->layout.memory))
        return "MPI would overwrite it, though rank 0 has no result";
    return settings.route == GW_ROUTE_PACKED ? FORCED : blocks_obstacle(call, side);
}

/*
 * Open MPI's ob1 packs straight into shared memory, and unpacks while it does: a copy less than
 * ours. Before version 5 that pays only for long runs. On device memory, no MPI does it well.
 */
static bool mpi_packs_better(const struct call *call, const struct pieces *pieces)
{
    const struct layout *layout = pieces->items->layout;
    return operation_is_message(call->operation) && !call->posted_whole && !call->in_place &&
           !memory_on_gpu(layout->memory) && layout->axes == 1 &&
           layout->axis[0].stride > layout->run && layout->bytes >= VECTOR_FROM_BYTES &&
           layout->bytes <= INT32_MAX && layout->run >= (mpi_library.major >= 5 ? 4 : 512) &&
           settings.route != GW_ROUTE_PACKED && strcmp(mpi_library.transport, "ob1") == 0;
}

/* Whether MPI may be asked to deliver a message from host memory to the rank that sent it. */
static bool may_receive_own_host_data(const struct call *call)
{
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    enum collective kind = call->operation->kind;
    /* Of the collectives, only these send a rank's own block as a message. */
    bool to_self = kind == COLLECTIVE_ALLTOALL || kind == COLLECTIVE_ALLTOALLV ||
                   call->operation->neighbours || call->operation->from_self;
    for (int32_t i = 0; i < recv->message_count; i++)
        to_self |=
            recv->messages[i].peer == call->comm->rank || recv->messages[i].peer == GW_ANY_SOURCE;
    if (!to_self || operation_is_message(call->operation) ||
        (call->operation->plain && call->operation->class == CLASS_P2P))
        return to_self;
    /* The sender is this very call. MPI may take managed memory for host memory. */
    for (int32_t i = 0; i < send->pieces.count; i++)
        if (send->pieces.items[i].bytes > 0 &&
            send->pieces.items[i].layout->memory < GW_MEMORY_DEVICE)
            return true;
    return false;
}

static enum call_class class_of(const struct call *call)
{
    if (call->protocol->folds)
        return CLASS_MOVE;
    return call->posted_whole && call->op != OP_NONE ? CLASS_IREDUCE : call->operation->class;
}

/* By the larger side, so that both agree: a rank's own block must not go from host to device. */
const char *route_bounces(const struct call *call)
{
    const struct handling *handling = awareness_handling();
    int64_t bytes = MAX(call->sides[SEND].pieces.bytes, call->sides[RECV].pieces.bytes);
    return settings.route == ROUTE_AUTO && bytes > handling->bounces_above ? handling->bounces
                                                                           : NULL;
}

static struct verdict unless(const char *objection, struct verdict verdict)
{
    return verdict.takes && objection ? (struct verdict){false, objection} : verdict;
}

static struct verdict verdict_on(const struct call *call, enum side side, gw_memory memory)
{
    struct verdict verdict = awareness_of(class_of(call), memory);
    if (!verdict.takes)
        return verdict;
    const char *objection = call->protocol->needs_host ? call->protocol->needs_host(call) : NULL;
    if (!objection && side == RECV && mpi_faults.cpu_self_copy && may_receive_own_host_data(call))
        objection = "a message from this rank itself would be copied by the CPU";
    if (!objection)
        objection = blocks_objection(call);
    if (!objection && memory != GW_MEMORY_MANAGED)
        objection = route_bounces(call);
    return unless(objection, verdict);
}

/* Settle a route that is direct or packed so far. Returns whether GANGWAY_ROUTE allows it. */
static bool follow_verdicts(struct verdict as_it_is, struct verdict packed, struct route *route)
{
    bool wants_direct = route->kind == GW_ROUTE_DIRECT;
    if (wants_direct && as_it_is.takes) {
        route->reason = as_it_is.reason;
        return true;
    }
    packed = unless(ipc_objection_to_scratch(), packed);
    route->kind = packed.takes ? GW_ROUTE_PACKED : GW_ROUTE_STAGED;
    if (wants_direct || !packed.takes)
        route->reason = packed.takes ? as_it_is.reason : packed.reason;
    return settings.route == ROUTE_AUTO ||
           (packed.takes && !(wants_direct && settings.route == GW_ROUTE_DIRECT));
}

static gw_status choose_for_gpu(const struct call *call, enum side side, gw_memory memory,
                                struct route *route)
{
    struct verdict as_it_is = verdict_on(call, side, memory);
    const char *objection = NULL;
    if (route->kind == GW_ROUTE_DIRECT && as_it_is.takes && memory != GW_MEMORY_MANAGED)
        TRY(ipc_admit(route->wire, &objection));
    struct verdict packed =
        memory == GW_MEMORY_MANAGED ? verdict_on(call, side, GW_MEMORY_DEVICE) : as_it_is;
    if (follow_verdicts(unless(objection, as_it_is), packed, route))
        return GW_OK;
    return fail(GW_ERR_UNSUPPORTED,
                "GANGWAY_ROUTE=%s, but %s can't take %s's %s memory in this call (%s); unset "
                "GANGWAY_ROUTE to have it copied%s",
                route_name((gw_route)settings.route), mpi_library.name, side_names[side],
                memory_name(memory), route->reason,
                objection ? "" : ", or set GANGWAY_AWARE if you know better");
}

bool route_usual(enum call_class class, gw_memory memory, struct route *route)
{
    bool on_gpu = memory_on_gpu(memory);
    bool forced =
        settings.route == GW_ROUTE_PACKED || (on_gpu && settings.route == GW_ROUTE_STAGED);
    *route = (struct route){NULL, forced ? FORCED : ON_HOST,
                            forced ? (gw_route)settings.route : GW_ROUTE_DIRECT, .on_gpu = on_gpu,
                            .on_host = !on_gpu};
    if (!on_gpu || route->kind == GW_ROUTE_STAGED)
        return true;
    struct verdict as_it_is = awareness_of(class, memory);
    if (as_it_is.takes && memory == GW_MEMORY_POOL)
        as_it_is = unless(ipc_objection_to_pools(), as_it_is);
    return follow_verdicts(as_it_is, awareness_of(class, GW_MEMORY_DEVICE), route);
}

NEVER_INLINE gw_status choose_any(const struct call *call, enum side side, const char *must_stage,
                                  struct route *route)
{
    const struct pieces *pieces = &call->sides[side].pieces;
    if (mpi_packs_better(call, pieces)) {
        *route = (struct route){pieces->items->layout->origin, "this MPI packs it faster",
                                GW_ROUTE_DIRECT, .on_host = true, .as_vector = true};
        return GW_OK;
    }
    char *address = direct_address(call, side);
    const char *why_packed = obstacle(call, side, address);
    gw_memory memory = GW_MEMORY_HOST;
    *route = (struct route){address, why_packed ? why_packed : ON_HOST,
                            .kind = why_packed ? GW_ROUTE_PACKED : GW_ROUTE_DIRECT,
                            .mailed = (uint8_t)mailed(call, side)};
    for (const struct piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        if (piece->bytes > 0) {
            *(memory_on_gpu(piece->layout->memory) ? &route->on_gpu : &route->on_host) = true;
            memory = MAX(memory, piece->layout->memory);
        }
    if (route->mailed == MAILED_ALL) {
        route->wire = NULL;
        route->reason = "it goes through the buffers of peers on this node";
        return GW_OK;
    }
    if (!route->on_gpu && call->on_gpu)
        *route = (struct route){NULL, ON_GPU, GW_ROUTE_PACKED, .on_host = true};
    if (!route->on_gpu)
        return GW_OK;
    if (!call->on_gpu && call->protocol->stages_off_gpu)
        must_stage = call->protocol->stages_off_gpu;
    if (!must_stage && route->on_host)
        must_stage = "some views are on the host";
    if (!must_stage && side == RECV && combine_uses_mirror(call))
        must_stage = "no kernel can combine it";
    if (!must_stage && settings.route == GW_ROUTE_STAGED)
        must_stage = FORCED;
    if (!must_stage && !call->on_gpu)
        return choose_for_gpu(call, side, memory, route);
    if (must_stage)
        route->kind = GW_ROUTE_STAGED;
    if (must_stage || !why_packed)
        route->reason = must_stage ? must_stage : ON_GPU;
    return GW_OK;
}

/* Settle a side that is empty, or one run of host memory to which no rule can object. */
ALWAYS_INLINE bool is_settled_at_once(const struct call *call, enum side side, struct route *route)
{
    /* MPIs refuse null and aliased buffers even where nothing is read or written. */
    static _Alignas(max_align_t) char unused[SIDES][sizeof(max_align_t)];
    const struct pieces *pieces = &call->sides[side].pieces;
    if (pieces->bytes == 0) {
        *route = (struct route){unused[side], .kind = GW_ROUTE_NONE};
        return true;
    }
    const struct layout *layout = pieces->items->layout;
    *route = (struct route){layout->origin, ON_HOST, GW_ROUTE_DIRECT, .on_host = true};
    return pieces->count == 1 && (pieces->items->first | layout->axes) == 0 &&
           call->device == GW_DEVICE_AUTO && !(side == SEND && call->in_place) &&
           !misaligned(call, layout->origin) && settings.route != GW_ROUTE_PACKED &&
           !call->mailed[side];
}

/* A put or a get has one wire: either view if that is contiguous, or else scratch. */
static void choose_for_copy(const struct call *call, struct route routes[SIDES])
{
    for (enum side side = SEND; side < SIDES; side++) {
        bool on_gpu = memory_on_gpu(call->sides[side].operands->layout.memory);
        routes[side] = (struct route){direct_address(call, side), "it is copied", GW_ROUTE_PACKED,
                                      .on_gpu = on_gpu, .on_host = !on_gpu};
    }
    bool crosses = routes[SEND].on_gpu != routes[RECV].on_gpu;
    struct route *special =
        &routes[(crosses ? routes[RECV].on_gpu : !!routes[RECV].wire) ? RECV : SEND];
    if (!crosses && !special->wire)
        return;
    special->kind = crosses ? GW_ROUTE_STAGED : GW_ROUTE_DIRECT;
    special->reason = crosses ? "the other view is on the host" : "it is contiguous";
}

/* Whether some block is received elsewhere than the one for that rank is sent from. */
static bool shifts_blocks(const struct call *call)
{
    const struct piece *send = call->sides[SEND].pieces.items;
    const struct piece *recv = call->sides[RECV].pieces.items;
    for (int32_t r = 0; r < call->comm->size; r++)
        if (send[r].first != recv[r].first || send[r].bytes != recv[r].bytes)
            return true;
    return false;
}

static void choose_without_wires(const struct call *call, struct route routes[SIDES])
{
    for (enum side side = SEND; side < SIDES; side++)
        routes[side] = (struct route){NULL, "it goes through memory that the ranks share",
                                      .kind = call->sides[side].pieces.bytes > 0 ? GW_ROUTE_PACKED
                                                                                 : GW_ROUTE_NONE};
    if (call->in_place && route_uses_scratch(&routes[SEND]) && shifts_blocks(call))
        routes[SEND] =
            (struct route){NULL, "the receive overwrites it", GW_ROUTE_PACKED, .on_host = true};
}

NEVER_INLINE gw_status choose_both(const struct call *call, const char *must_stage,
                                   struct route routes[SIDES])
{
    for (enum side side = SEND; side < SIDES; side++)
        if (!is_settled_at_once(call, side, &routes[side]))
            TRY(choose_any(call, side, must_stage, &routes[side]));
    return GW_OK;
}

gw_status routes_choose(const struct call *call, const char *must_stage, struct route routes[SIDES])
{
    if (UNLIKELY(call->operation == &operation_copy)) {
        choose_for_copy(call, routes);
        return GW_OK;
    }
    if (UNLIKELY(call->protocol->packs_views)) {
        choose_without_wires(call, routes);
        return GW_OK;
    }
    if (is_settled_at_once(call, SEND, &routes[SEND]) &&
        is_settled_at_once(call, RECV, &routes[RECV]))
        return GW_OK;
    TRY(choose_both(call, must_stage, routes));
    /* One fold reads one wire and writes the other, but each side has asked the runtime alone. */
    if (call->protocol->folds && routes[SEND].kind != GW_ROUTE_NONE &&
        routes[RECV].kind != GW_ROUTE_NONE &&
        route_wire_on_gpu(&routes[SEND]) != route_wire_on_gpu(&routes[RECV]))
        return choose_both(call, "the other view is staged", routes);
    return GW_OK;
}

void routes_log(const struct call *call, const struct route routes[SIDES])
{
    if (call->protocol->account)
        LOG(LOG_ROUTE, "%s: protocol %s%s on the %s", call->name, call->protocol->name,
            call->protocol->account,
            call->on_gpu || route_wire_on_gpu(&routes[SEND]) ? "device" : "host");
    for (enum side side = SEND; side < SIDES; side++) {
        const struct pieces *pieces = &call->sides[side].pieces;
        if (routes[side].kind != GW_ROUTE_NONE)
            LOG(LOG_ROUTE, "%s: %s %s (%s memory, %" PRId64 " bytes): %s", call->name,
                side_names[side], route_name(routes[side].kind),
                memory_name(pieces->items->layout->memory), pieces->bytes, routes[side].reason);
    }
}
