/* Choosing a call's protocol. Unlike a route, all ranks must choose alike. */
#ifndef GW_PROTOCOL_CHOOSE_H
#define GW_PROTOCOL_CHOOSE_H

#include "protocol/protocols.h"

/* The protocol of a call for which no other bids. */
static inline const struct protocol *protocol_usual(const struct call *call)
{
    if (!operation_is_collective(call->operation))
        return call->operation == &operation_copy ? &protocol_copy : &protocol_messages;
    bool converts =
        call->op == OP_USER || (call->op != OP_NONE && type_half(call->type) != NOT_HALF);
    return converts ? &protocol_mpi_converted : &protocol_mpi;
}

/* Whether a blocking collective is so small that it would get that, whole and without a vote. */
static inline bool protocol_is_obvious(const struct call *call)
{
    const struct communicator *comm = call->comm;
    int64_t blocks = operation_shape(call->operation) == SHAPE_EQUAL ? comm->size : 1;
    return MAX(call->block * blocks, call->sides[SEND].pieces.bytes) < comm->mpi_below;
}

/*
 * Collective, within MPI. Replace each of the `votes` by its largest over the ranks. The ranks'
 * counts are compared on the way where they must be equal, since that costs nothing more.
 */
gw_status protocol_vote(const struct call *call, int64_t *votes, int32_t count);

/* For a blocking collective, within MPI. The ranks agree on their settings first if that is due. */
gw_status protocol_choose(struct call *call);

/*
 * For a request, which is to have the protocol `*asked` if that can serve it. Choosing is local,
 * but the first request that needs a protocol which only GANGWAY_ROUTE has asked for must set it
 * up. That is collective, and may find that the ranks agree on another.
 */
bool protocol_needs_set_up(const struct call *call, gw_protocol asked, bool enqueued);
gw_status protocol_set_up(const struct call *call, gw_protocol *asked);
gw_status protocol_choose_for_request(struct call *call, gw_protocol asked, bool enqueued);

/* What is asked for on a communicator now. */
static inline gw_protocol protocol_asked(const struct communicator *comm)
{
    return comm->chunk > 0 ? comm->protocol : (gw_protocol)settings.protocol;
}

/* Fail if a request needs a protocol that only a blocking call can have. */
gw_status protocol_check_request(const struct call *call);

/* Collective, within MPI. Set up `protocol`, and use it from now on. */
gw_status protocol_set(struct communicator *comm, gw_protocol protocol);

#endif
