/* Choosing a call's protocol. Unlike a route, all ranks must choose alike. */
#ifndef GW_PROTOCOL_CHOOSE_H
#define GW_PROTOCOL_CHOOSE_H

#include "call/signature.h"
#include "protocol/node.h"
#include "protocol/parcel.h"
#include "protocol/protocols.h"

/* The protocol of a call for which no other bids. */
static inline const struct protocol *protocol_usual(const struct call *call)
{
    if (!operation_is_collective(call->operation))
        return call->operation == &operation_copy ? &protocol_copy
               : call->uses_mailboxes             ? &protocol_node
                                                  : &protocol_messages;
    bool converts =
        call->op == OP_USER || (call->op != OP_NONE && type_half(call->type) != NOT_HALF);
    return converts ? &protocol_mpi_converted : &protocol_mpi;
}

/* Whether the ranks' comparison can be the whole call. */
static inline bool protocol_fits_signature(const struct call *call)
{
    const struct communicator *comm = call->comm;
    bool is_small_sum = call->operation == &operation_allreduce && call->block <= SIGNATURE_DATA &&
                        call->op != OP_USER && type_half(call->type) == NOT_HALF;
    return (is_small_sum || call->operation == &operation_barrier) && settings.check &&
           comm->size > 1 && comm->protocol == GW_PROTOCOL_AUTO && !comm->reproducible;
}

/* The protocol of a blocking collective that is too small for a vote or for chunks; else null. */
static inline const struct protocol *protocol_if_obvious(const struct call *call)
{
    const struct communicator *comm = call->comm;
    int64_t blocks = operation_shape(call->operation) == SHAPE_EQUAL ? comm->size : 1;
    if (comm->obvious_below > 0 && protocol_fits_signature(call))
        return &protocol_agreement;
    if (call->operation->kind == COLLECTIVE_ALLTOALLV)
        return NULL;
    /* Other unequal blocks that are only moved get no vote, and their size differs between the
     * ranks. */
    bool differs = operation_shape(call->operation) > SHAPE_EQUAL && call->op == OP_NONE;
    int64_t bytes = differs ? 0 : MAX(call->block * blocks, call->sides[SEND].pieces.bytes);
    bool is_small = bytes < comm->obvious_below && !comm->reproducible;
    return is_small || parcel_suits(call) ? protocol_usual(call) : NULL;
}

/*
 * Replace each of the `votes`, which are 0 or 1, by its largest over the ranks. That is collective,
 * within MPI. But a call with a ballot only notes its votes there, and goes on as if all shared
 * them.
 */
gw_status protocol_vote(struct call *call, int64_t *votes, int32_t count);

/* For a blocking collective, within MPI. The ranks agree on their settings first if that is due. */
gw_status protocol_choose(struct call *call);

/*
 * For a request, which is to have the protocol `*asked` if that can serve it. Choosing is local,
 * but the first request that needs a protocol which only GANGWAY_ROUTE has asked for must set it
 * up. That is collective, and may find that the ranks agree on another.
 */
bool protocol_needs_set_up(const struct call *call, gw_protocol asked, bool enqueued);
gw_status protocol_set_up(const struct call *call, gw_protocol *asked);

/* `original` is the persistent call that this is a run of, whose other runs it must match. */
gw_status protocol_choose_for_request(struct call *call, const struct call *original,
                                      gw_protocol asked, bool enqueued);

/* Not where requests may run on the GPU alone, with no host to come back to them. */
bool protocol_compares_requests(const struct communicator *comm);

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
