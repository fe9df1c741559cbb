#include "engine/route.h"

#include "base/log.h"
#include "device/device.h"
#include "engine/protocol.h"
#include "engine/reduction.h"
#include "mpi/ipc.h"
#include "reduce/fold.h"

#include <string.h>

#define VECTOR_FROM_BYTES (INT64_C(64) << 10)

#define FORCED  "GANGWAY_ROUTE says so"
#define ON_HOST "every MPI takes host memory"

static const char *const side_names[SIDES] = {"send", "recv"};
_Thread_local struct choice route_last_choice;

const char *route_name(gw_route route)
{
    static const char *const names[] = {"none", "direct", "packed", "staged"};
    return route >= 0 && (size_t)route < COUNT_OF(names) ? names[route] : "unknown";
}

char *route_direct_address(const struct call *call, enum side side, const struct pieces *pieces)
{
    /* MPI takes displacements here, so the blocks may lie anywhere in a contiguous view. */
    if (call->operation->sides[side].shape == SHAPE_VARIED) {
        const struct layout *layout = pieces->items[0].layout;
        return layout->axes == 0 ? layout->origin : NULL;
    }
    return pieces_contiguous(pieces);
}

/* Why the pieces must be packed on any MPI, or null. */
static const char *obstacle(const struct call *call, enum side side, const struct pieces *pieces)
{
    const struct operation *operation = call->operation;
    const char *address = route_direct_address(call, side, pieces);
    if (!address)
        return "it is not contiguous";
    if (operation_reduces(operation) &&
        (uintptr_t)address & (uintptr_t)(type_facts(call->type)->alignment - 1))
        return "MPI can't reduce misaligned elements";
    /* MPI would make this copy too, in memory that may be of the wrong kind. */
    if (call->in_place && side == SEND && !operation_reduces(operation) &&
        operation->sides[SEND].shape == operation->sides[RECV].shape)
        return "the receive overwrites it";
    if (call->in_place && side == SEND && reduction_needs_two_buffers(call))
        return "this reduction can't be done in place";
    if (side == RECV && operation == &operation_exscan && call->keeps_recv && !call->in_place &&
        mpi_faults.exscan_writes && memory_on_gpu(pieces->items->layout->memory))
        return "MPI would overwrite it, though rank 0 has no result";
    return settings.route == GW_ROUTE_PACKED ? FORCED : NULL;
}

/*
 * Open MPI's ob1 packs straight into shared memory, and unpacks while it does: a copy less than
 * ours. Before version 5 that pays only for long runs. On device memory, no MPI does it well.
 */
static bool mpi_packs_better(const struct call *call, const struct pieces *pieces)
{
    const struct layout *layout = pieces->items->layout;
    return call->operation == &operation_messages && !call->posted_whole && !call->in_place &&
           !memory_on_gpu(layout->memory) && layout->axes == 1 && layout->stride[0] > layout->run &&
           layout->bytes >= VECTOR_FROM_BYTES && layout->bytes <= INT32_MAX &&
           layout->run >= (mpi_library.major >= 5 ? 4 : 512) && settings.route != GW_ROUTE_PACKED &&
           strcmp(mpi_library.transport, "ob1") == 0;
}

/* Whether MPI may be asked to deliver a message from host memory to the rank that sent it. */
static bool may_receive_own_host_data(const struct call *call)
{
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    enum collective kind = call->operation->kind;
    /* Of the collectives, only the all-to-alls send a rank's own block as a message. */
    bool to_self = kind == COLLECTIVE_ALLTOALL || kind == COLLECTIVE_ALLTOALLV;
    for (const struct message *m = recv->messages; m < recv->messages + recv->message_count; m++)
        to_self |= m->peer == call->comm->rank || m->peer == GW_ANY_SOURCE;
    if (!to_self || call->operation == &operation_messages)
        return to_self;
    /* The sender is this very call. MPI may take managed memory for host memory. */
    for (int32_t i = 0; i < send->pieces.count; i++)
        if (send->pieces.items[i].bytes > 0 &&
            send->pieces.items[i].layout->memory < GW_MEMORY_DEVICE)
            return true;
    return false;
}

/* Why the exchange protocol has to fold on the host, or null. */
static const char *fold_needs_host(const struct call *call)
{
    if (call->op == OP_USER)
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

static enum call_class class_of(const struct call *call)
{
    if (call->protocol == GW_PROTOCOL_EXCHANGE)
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
    const char *objection =
        call->protocol == GW_PROTOCOL_EXCHANGE ? fold_needs_host(call) : reduction_needs_host(call);
    if (!objection && side == RECV && mpi_faults.cpu_self_copy && may_receive_own_host_data(call))
        objection = "a message from this rank itself would be copied by the CPU";
    if (!objection && memory != GW_MEMORY_MANAGED)
        objection = route_bounces(call);
    return unless(objection, verdict);
}

/* Settle a route that is direct or packed so far. Returns whether GANGWAY_ROUTE allows the result.
 */
static bool follow_verdicts(struct verdict as_it_is, struct verdict packed, struct route *route)
{
    bool wants_direct = route->kind == GW_ROUTE_DIRECT;
    if (wants_direct && as_it_is.takes) {
        route->reason = as_it_is.reason;
        return true;
    }
    route->kind = packed.takes ? GW_ROUTE_PACKED : GW_ROUTE_STAGED;
    if (wants_direct || !packed.takes)
        route->reason = packed.takes ? as_it_is.reason : packed.reason;
    return settings.route == ROUTE_AUTO ||
           (packed.takes && !(wants_direct && settings.route == GW_ROUTE_DIRECT));
}

static gw_status choose_for_gpu(const struct call *call, enum side side,
                                const struct pieces *pieces, gw_memory memory, struct route *route)
{
    struct verdict as_it_is = verdict_on(call, side, memory);
    const char *objection = NULL;
    if (route->kind == GW_ROUTE_DIRECT && as_it_is.takes && memory != GW_MEMORY_MANAGED)
        TRY(ipc_admit(route_direct_address(call, side, pieces), &objection));
    if (follow_verdicts(unless(objection, as_it_is), verdict_on(call, side, GW_MEMORY_DEVICE),
                        route))
        return GW_OK;
    return fail(GW_ERR_UNSUPPORTED,
                "GANGWAY_ROUTE=%s, but %s can't take %s's %s memory in this call (%s); unset "
                "GANGWAY_ROUTE to have it copied, or set GANGWAY_AWARE if you know better",
                route_name((gw_route)settings.route), mpi_library.name, side_names[side],
                memory_name(memory), route->reason);
}

bool route_usual(enum call_class class, gw_memory memory, struct route *route)
{
    bool on_gpu = memory_on_gpu(memory);
    bool forced =
        settings.route == GW_ROUTE_PACKED || (on_gpu && settings.route == GW_ROUTE_STAGED);
    *route = (struct route){forced ? (gw_route)settings.route : GW_ROUTE_DIRECT, on_gpu, !on_gpu,
                            .reason = forced ? FORCED : ON_HOST};
    if (!on_gpu || route->kind == GW_ROUTE_STAGED)
        return true;
    struct verdict as_it_is = awareness_of(class, memory);
    if (as_it_is.takes && memory == GW_MEMORY_POOL)
        as_it_is = unless(ipc_objection_to_pools(), as_it_is);
    return follow_verdicts(as_it_is, awareness_of(class, GW_MEMORY_DEVICE), route);
}

gw_status route_choose(const struct call *call, enum side side, const struct pieces *pieces,
                       const char *must_stage, struct route *route)
{
    *route = (struct route){.kind = GW_ROUTE_NONE};
    if (pieces->bytes == 0)
        return GW_OK;

    gw_memory memory = GW_MEMORY_HOST;
    for (const struct piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        if (piece->bytes > 0) {
            *(memory_on_gpu(piece->layout->memory) ? &route->on_gpu : &route->on_host) = true;
            memory = MAX(memory, piece->layout->memory);
        }
    if (mpi_packs_better(call, pieces)) {
        *route = (struct route){GW_ROUTE_DIRECT, false, true, "this MPI packs it faster", true};
        return GW_OK;
    }
    const char *why_packed = obstacle(call, side, pieces);
    route->kind = why_packed ? GW_ROUTE_PACKED : GW_ROUTE_DIRECT;
    route->reason = why_packed ? why_packed : ON_HOST;
    if (!route->on_gpu && call->on_gpu)
        *route =
            (struct route){GW_ROUTE_PACKED, false, true, .reason = "the protocol runs on the GPU"};
    if (!route->on_gpu)
        return GW_OK;
    if (call->protocol == GW_PROTOCOL_HEAP && !call->on_gpu)
        must_stage = "not every rank can run the heap protocol on its GPU";
    if (!must_stage && route->on_host)
        must_stage = "some views are on the host";
    if (!must_stage && settings.route == GW_ROUTE_STAGED)
        must_stage = FORCED;
    if (!must_stage && !call->on_gpu)
        return choose_for_gpu(call, side, pieces, memory, route);
    if (must_stage)
        route->kind = GW_ROUTE_STAGED;
    if (must_stage || !why_packed)
        route->reason = must_stage ? must_stage : "the protocol runs on the GPU";
    return GW_OK;
}

void route_copy(const struct call *call, struct route *send, struct route *recv)
{
    const struct layout *from = &call->sides[SEND].operands->layout;
    const struct layout *to = &call->sides[RECV].operands->layout;
    bool from_gpu = memory_on_gpu(from->memory);
    bool to_gpu = memory_on_gpu(to->memory);
    *send = (struct route){GW_ROUTE_PACKED, from_gpu, !from_gpu, .reason = "it is copied"};
    *recv = (struct route){GW_ROUTE_PACKED, to_gpu, !to_gpu, .reason = "it is copied"};
    struct route *special = from_gpu != to_gpu ? (from_gpu ? send : recv)
                            : to->axes == 0    ? recv
                            : from->axes == 0  ? send
                                               : NULL;
    if (!special)
        return;
    special->kind = from_gpu != to_gpu ? GW_ROUTE_STAGED : GW_ROUTE_DIRECT;
    special->reason = from_gpu != to_gpu ? "the other view is on the host" : "it is contiguous";
}

void route_report(const struct call *call, enum side side, const struct route *route)
{
    const struct pieces *pieces = &call->sides[side].pieces;
    route_last_choice.routes[side] = route->kind;
    route_last_choice.protocol = call->protocol;
    if (side == SEND && call->protocol == GW_PROTOCOL_EXCHANGE)
        LOG(LOG_ROUTE,
            "%s: protocol exchange: MPI moves the data, and Gangway reduces it on the %s",
            call->name, route_wire_on_gpu(route) ? "device" : "host");
    else if (side == SEND && call->protocol != GW_PROTOCOL_MPI)
        LOG(LOG_ROUTE, "%s: protocol %s, on the %s", call->name, protocol_name(call->protocol),
            call->on_gpu ? "device" : "host");
    if (route->kind != GW_ROUTE_NONE)
        LOG(LOG_ROUTE, "%s: %s %s (%s memory, %" PRId64 " bytes): %s", call->name, side_names[side],
            route_name(route->kind), memory_name(pieces->items[0].layout->memory), pieces->bytes,
            route->reason);
}

gw_route route_last(enum side side)
{
    return route_last_choice.routes[side];
}

gw_protocol route_last_protocol(void)
{
    return route_last_choice.protocol;
}
