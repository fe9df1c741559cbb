#include "engine/protocol.h"

#include <limits.h>

/*
 * The exchange takes two collectives and a kernel where MPI takes one, and sends a slice to every
 * rank. So it is automatic only for calls that are large, on communicators that are not.
 */
#define EXCHANGE_FROM_BYTES  (INT64_C(256) << 10)
#define EXCHANGE_UP_TO_RANKS 256

const char *protocol_name(gw_protocol protocol)
{
    return protocol == GW_PROTOCOL_EXCHANGE ? "exchange" : "mpi";
}

/* The smallest chunk wins, and so does the most cautious protocol. */
static gw_status agree_on_settings(struct communicator *comm)
{
    int64_t values[] = {-settings.chunk, settings.protocol};
    TRY(communicator_agree(comm, values, COUNT_OF(values)));
    comm->chunk = -values[0];
    comm->protocol = (gw_protocol)values[1];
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
    if (needs_rank_order(call))
        return fail(GW_ERR_UNSUPPORTED,
                    "the communicator is reproducible, and only a blocking call can keep that for "
                    "this operator; use one, or a communicator that is not");
    return GW_OK;
}

/* Whether this rank has data that the exchange would keep on its GPU. */
static bool would_gain(const struct call *call)
{
    return call->device != GW_DEVICE_AUTO && settings.route != GW_ROUTE_STAGED &&
           settings.kernels && awareness_of(CLASS_MOVE, GW_MEMORY_DEVICE).takes;
}

static gw_status wants_exchange(const struct call *call, int64_t *wanted)
{
    const struct communicator *comm = call->comm;
    int64_t bytes = call->sides[SEND].pieces.bytes;
    bool large = bytes >= MIN(EXCHANGE_FROM_BYTES, comm->chunk);
    /* Equal blocks can be cut into chunks; others must be within reach of MPI's displacements. */
    bool fits =
        operation_shape(call->operation) <= SHAPE_EQUAL || type_units(call->type, bytes) <= INT_MAX;
    if (needs_rank_order(call) && !fits)
        return fail(GW_ERR_UNSUPPORTED, "in reproducible mode, unequal blocks may hold at most "
                                        "2^31 - 1 elements; use several calls");

    bool allowed = fits && call->op != OP_USER && comm->protocol != GW_PROTOCOL_MPI;
    /* It moves 16-bit floats as they are, where MPI needs them widened. */
    *wanted = needs_rank_order(call) || (allowed && comm->protocol == GW_PROTOCOL_EXCHANGE) ||
              (allowed && large && comm->size <= EXCHANGE_UP_TO_RANKS &&
               (type_half(call->type) != NOT_HALF || would_gain(call)));
    return large ? call_vote(call, wanted) : GW_OK;
}

gw_status protocol_choose(struct call *call)
{
    int64_t wanted = false;
    if (call->comm->chunk == 0)
        TRY(agree_on_settings(call->comm));
    if (call->op != OP_NONE)
        TRY(wants_exchange(call, &wanted));
    call->protocol = wanted ? GW_PROTOCOL_EXCHANGE : GW_PROTOCOL_MPI;
    return GW_OK;
}
