/* The exchange protocol: a reduction in which MPI only moves data. Rounds keep its scratch small.
 */
#include "protocol/choose.h"
#include "protocol/cut.h"
#include "protocol/estimate.h"
#include "protocol/exchange_round.h"
#include "protocol/reduction.h"

#include <limits.h>

/* The model is rough, so MPI keeps what is near a tie. */
#define LEAST_GAIN 1.05

static struct exchange plan(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    struct extent extent = {call->block, transfer->is_chunk ? transfer->peers.every : 0};
    return (struct exchange){call, exchange_plan(call, extent, call->any_on_gpu),
                             peers_of(transfer),
                             .local = {transfer, route_wire_on_gpu(&transfer->routes[SEND])}};
}

static gw_status prepare(struct transfer *transfer)
{
    struct workspace *workspace = transfer->workspace;
    if (workspace->work)
        return GW_OK;
    struct exchange x = plan(transfer);
    if (exchange_needs_pieces(&x)) {
        void **pieces = &workspace->sides[SEND].blocks;
        if (!*pieces)
            TRY(call_array(&transfer->call, x.call->comm->size, sizeof *x.pieces, pieces));
        TRY(local_prepare_pieces(&x.local, (struct pieces){*pieces, .count = x.call->comm->size}));
    }
    return scratch_take(x.local.on_gpu ? GW_MEMORY_DEVICE : GW_MEMORY_HOST, transfer->device,
                        exchange_work_bytes(&x), &workspace->work);
}

static gw_status post(struct transfer *transfer)
{
    mpi_handle requests[RELAY_MESSAGES];
    TRY(communicator_check_alive(transfer->call.comm));
    struct exchange x = plan(transfer);
    x.relay = (struct relay){x.call->comm, .requests = requests};
    x.send = transfer->routes[SEND].wire;
    x.recv = wire_if_any(transfer, RECV);
    x.work = transfer->workspace->work->data;
    x.pieces = transfer->workspace->sides[SEND].blocks;
    for (int64_t at = 0; at < x.plan.share; at += x.plan.width)
        TRY(exchange_round(&x, at));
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

/* Whether the exchange has anything over MPI, for this rank's views. Only then is it weighed. */
static bool has_an_edge(const struct call *call)
{
    /* It moves 16-bit floats as they are, where MPI needs them widened. */
    if (type_half(call->type) != NOT_HALF)
        return true;
    /* MPI can reduce a group's blocks only for all ranks. */
    if (cut_is_possible(call) && cut_make(call, &protocol_exchange).groups > 1)
        return true;
    return call->device != GW_DEVICE_AUTO && settings.route != GW_ROUTE_STAGED &&
           settings.kernels && !type_is_wide(call->type) &&
           awareness_of(CLASS_MOVE, GW_MEMORY_DEVICE).takes && !route_bounces(call);
}

/* It takes for ever if GANGWAY_ROUTE forbids the routes that it needs. */
static double seconds_with(const struct call *call, const struct protocol *protocol)
{
    struct call trial = *call;
    struct route routes[SIDES];
    trial.protocol = protocol;
    return routes_choose(&trial, NULL, routes) == GW_OK ? estimate_reduction(&trial, routes)
                                                        : __builtin_inf();
}

static bool is_quicker(const struct call *call)
{
    bool quicker = false;
    KEEP_MESSAGE(quicker = LEAST_GAIN * seconds_with(call, &protocol_exchange) <
                           seconds_with(call, protocol_usual(call)));
    return quicker;
}

static bool is_required(const struct call *call)
{
    /* Equal blocks can be cut into chunks; others must be within reach of MPI's counts. */
    bool beyond_mpi = operation_shape(call->operation) > SHAPE_EQUAL &&
                      type_units(call->type, call->sides[SEND].pieces.bytes) > INT_MAX;
    return needs_rank_order(call) || beyond_mpi ||
           (call->op != OP_USER && call->comm->protocol == GW_PROTOCOL_EXCHANGE);
}

static gw_status bid(struct call *call, struct bid *bid)
{
    const struct communicator *comm = call->comm;
    if (call->op == OP_NONE)
        return GW_OK;
    bool large = call->sides[SEND].pieces.bytes >= MIN(EXCHANGE_FROM_BYTES, comm->chunk);
    bool is_free = large && call->op != OP_USER && comm->protocol != GW_PROTOCOL_MPI;
    *bid = (struct bid){.made = true, .needs_vote = large};
    bid->vote = is_required(call) || (is_free && has_an_edge(call) && is_quicker(call));
    return GW_OK;
}

/* If MPI has no communicator to spare for the channel, it can still do what is only quicker here.
 */
static gw_status take(struct call *call, int64_t wanted)
{
    if (!wanted)
        return GW_OK;
    gw_status status = relay_set_up(call);
    if (status == GW_OK)
        call->protocol = &protocol_exchange;
    return call->ballot || is_required(call) ? status : GW_OK;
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
