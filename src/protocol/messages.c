/*
 * Point-to-point calls and plans, as MPI's messages.
 *
 * The host's error handler is swapped out only while receives complete. Whatever a post could
 * object to has been checked, and a message that doesn't fit is the receiver's error.
 */
#include "object/watch.h"
#include "protocol/protocols.h"

/* A plan's messages mix types, so they are bytes. */
static inline gw_type type_of(const struct call *call, enum side side)
{
    return call->operation == &operation_exchange ? GW_U8 : call->sides[side].operands->type;
}

ALWAYS_INLINE struct mpi_message native(const struct transfer *transfer, enum side side,
                                        const struct message *message)
{
    gw_type type = type_of(&transfer->call, side);
    struct mpi_message made = {transfer->routes[side].wire + message->at,
                               type_units(type, message->bytes), type, message->peer,
                               .tag = message->tag};
    if (UNLIKELY(transfer->routes[side].as_vector)) {
        made.runs = transfer->call.sides[side].operands->layout.axis->extent;
        made.stride = transfer->call.sides[side].operands->layout.axis->stride;
    }
    return made;
}

ALWAYS_INLINE gw_status post_side(struct transfer *transfer, enum side side)
{
    const struct call *call = &transfer->call;
    const struct call_side *own = &call->sides[side];
    const mpi_handle *matched = call->matched ? &call->matched->native : NULL;
    struct message *next = own->messages;
    for (int32_t left = own->message_count; left > 0; left--, next++) {
        struct mpi_message message = native(transfer, side, next);
        mpi_handle *request = &next->request;
        TRY(mpi_check(side == SEND ? (call->operation->synchronous ? mpi->issend : mpi->isend)(
                                         &message, call->comm->native, request)
                                   : mpi->irecv(&message, call->comm->native, matched, request)));
        if (side == RECV && matched)
            call->matched->received = true;
    }
    return GW_OK;
}

static gw_status cancel(struct transfer *transfer)
{
    const struct call_side *own = &transfer->call.sides[RECV];
    gw_status status = GW_OK;
    transfer->cancelling = true;
    communicator_begin_completion(transfer->call.comm);
    for (int32_t i = 0; i < own->message_count && status == GW_OK; i++)
        if (own->messages[i].request != mpi_library.facts.null_request)
            status = mpi_check(mpi->cancel(own->messages[i].request));
    communicator_end_completion(transfer->call.comm);
    return status;
}

/*
 * Where MPI would write past the end of a receive that is too short, a blocking call leaves its
 * receive to receive_guarded. A datatype with gaps can't be overrun, nor can a matched message.
 */
static gw_status post(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    LOCK_MPI;
    TRY(communicator_check_alive(call->comm));
    bool guarded = !call->posted_whole && mpi_faults.overruns &&
                   call->sides[RECV].message_count == 1 && call->operation != &operation_exchange &&
                   !call->matched && !transfer->routes[RECV].as_vector;
    gw_status status = guarded ? GW_OK : post_side(transfer, RECV);
    if (status == GW_OK)
        status = post_side(transfer, SEND);
    if (UNLIKELY(status != GW_OK)) {
        outcome_note(&transfer->outcome, status);
        return cancel(transfer);
    }
    transfer->receive_due = guarded;
    return GW_OK;
}

static gw_status too_long(const struct call *call, int64_t room, const gw_envelope *envelope)
{
    return fail(GW_ERR_TRUNCATED,
                "the message from rank %d with tag %d is too long: recv holds %" PRId64
                " elements (%" PRId64 " bytes); gw_probe tells a message's length",
                envelope->source, envelope->tag, room / type_bytes(type_of(call, RECV)), room);
}

/* For a receive that failed, or didn't fill its `room`. Only a plan's must. */
NEVER_INLINE gw_status judge_receive(const struct call *call, int64_t room, int code,
                                     const gw_envelope *envelope)
{
    char text[TYPE_TEXT];
    gw_type type = type_of(call, RECV);
    gw_status status = mpi_check(code);
    if (status == GW_ERR_TRUNCATED)
        return too_long(call, room, envelope);
    if (status != GW_OK || envelope->cancelled)
        return status;
    if (call->operation == &operation_exchange)
        return fail(GW_ERR_MISMATCH,
                    "rank %d sent %" PRId64 " bytes, but the plan expects %" PRId64
                    "; start plans in the same order on all ranks, or give each its own tag",
                    envelope->source, envelope->bytes, room);
    if (envelope->bytes % type_bytes(type) != 0)
        return fail(GW_ERR_MISMATCH,
                    "the message from rank %d has %" PRId64 " bytes, which is no whole number of "
                    "%s elements; sender and receiver need the same type",
                    envelope->source, envelope->bytes, type_name(type, text));
    return GW_OK;
}

static inline gw_status check_receive(const struct call *call, int64_t room, int code,
                                      const gw_envelope *envelope)
{
    return code == 0 && envelope->bytes == room ? GW_OK : judge_receive(call, room, code, envelope);
}

/*
 * Receive a small message behind a fence. Post the receive of another only when a matched probe has
 * shown that it fits; if it doesn't, it is consumed, and is an error.
 */
static gw_status receive_guarded(struct transfer *transfer, bool wait)
{
    const struct call *call = &transfer->call;
    struct message *own = call->sides[RECV].messages;
    struct mpi_message message = native(transfer, RECV, own);
    gw_envelope *envelope = &transfer->outcome.envelope;
    mpi_handle matched = 0;
    bool found = false;
    transfer->receive_due = false;
    if (wait && own->bytes <= MPI_FENCED_BYTES && !route_wire_on_gpu(&transfer->routes[RECV])) {
        int code = mpi->recv_fenced(&message, own->bytes, call->comm->native, envelope);
        return check_receive(call, own->bytes, code, envelope);
    }
    TRY(mpi_check(
        mpi->probe(own->peer, own->tag, call->comm->native, wait, &found, &matched, envelope)));
    if ((transfer->receive_due = !found))
        return GW_OK;
    if (envelope->bytes <= own->bytes)
        return mpi_check(mpi->irecv(&message, call->comm->native, &matched, &own->request));
    TRY(matched_discard(call->comm, matched, envelope->bytes));
    too_long(call, own->bytes, envelope);
    return fail(GW_ERR_TRUNCATED, "%s (this one has %" PRId64 " bytes)", status_message(),
                envelope->bytes);
}

ALWAYS_INLINE bool complete_side(struct transfer *transfer, enum side side, bool wait)
{
    const struct call *call = &transfer->call;
    const struct call_side *own = &call->sides[side];
    struct message *message = own->messages;
    for (int32_t left = own->message_count; left > 0; left--, message++) {
        gw_envelope of_plan = {0};
        gw_envelope *envelope =
            call->operation == &operation_exchange ? &of_plan : &transfer->outcome.envelope;
        if (message->request == mpi_library.facts.null_request)
            continue;
        if (wait && call->operation == &operation_exchange)
            watch_peer(message->peer);
        int code = mpi->complete(&message->request, wait, side == RECV && transfer->cancelling,
                                 side == RECV ? envelope : NULL);
        if (message->request != mpi_library.facts.null_request)
            return false;
        outcome_note(&transfer->outcome, side == RECV
                                             ? check_receive(call, message->bytes, code, envelope)
                                             : mpi_check(code));
        if (side == RECV)
            transfer->outcome.envelope.cancelled |= of_plan.cancelled;
    }
    return true;
}

static bool complete(struct transfer *transfer, bool wait)
{
    struct communicator *comm = transfer->call.comm;
    LOCK_MPI;
    /* The peer may be waiting for the receive that is due before it takes our message. */
    bool sent = complete_side(transfer, SEND, wait && !transfer->receive_due);
    if (transfer->call.sides[RECV].message_count == 0)
        return sent;
    communicator_begin_completion(comm);
    if (transfer->receive_due)
        outcome_note(&transfer->outcome, receive_guarded(transfer, wait));
    bool received = !transfer->receive_due && complete_side(transfer, RECV, wait);
    communicator_end_completion(comm);
    return sent && received;
}

const struct protocol protocol_messages = {
    .name = "mpi",
    .post = post,
    .complete = complete,
    .cancel = cancel,
};
