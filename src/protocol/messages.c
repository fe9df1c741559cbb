/*
 * Point-to-point calls and plans, as MPI's messages.
 *
 * Whatever a post could object to has been checked, so the one error to expect is a message that
 * is too long for its receive. That must neither be written past the wire, nor reach the host's
 * error handler.
 */
#include "object/watch.h"
#include "protocol/protocols.h"

/* Above this a guard costs more than a probe, since it rules out MPI's single copy. */
#define GUARD_IS_DEAR_ABOVE 16384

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

ALWAYS_INLINE gw_status post_sends(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    struct message *next = call->sides[SEND].messages;
    for (int32_t left = call->sides[SEND].message_count; left > 0; left--, next++) {
        if (UNLIKELY(next->number || next->by_rccl))
            continue;
        struct mpi_message message = native(transfer, SEND, next);
        TRY(mpi_check((call->operation->synchronous ? mpi->issend : mpi->isend)(
            &message, call->comm->native, &next->request)));
    }
    return GW_OK;
}

/* Whether no message can be longer than its receive. */
static inline bool known_to_fit(const struct call *call)
{
    return call->matched || call->sizes_agree;
}

/* A datatype with gaps can't be overrun. */
static inline bool may_be_overrun(const struct transfer *transfer)
{
    return mpi_faults.overruns && !transfer->receive_fits && !transfer->routes[RECV].as_vector;
}

/* A message that is here already needs no guard. A probe in vain makes progress, so try twice. */
NEVER_INLINE int post_large(const struct mpi_message *message, mpi_handle comm, struct message *own)
{
    gw_envelope envelope;
    mpi_handle matched = 0;
    bool found = false;
    int code = 0;
    for (int tries = 0; tries < 2 && !found && code == 0; tries++)
        code = mpi->probe(own->peer, own->tag, comm, false, &found, &matched, &envelope);
    if (code != 0)
        return code;
    return (found && envelope.bytes <= own->bytes ? mpi->irecv : mpi->irecv_guarded)(
        message, comm, found ? &matched : NULL, &own->request);
}

ALWAYS_INLINE gw_status post_receives(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    const mpi_handle *matched = call->matched ? &call->matched->native : NULL;
    struct message *next = call->sides[RECV].messages;
    for (int32_t left = call->sides[RECV].message_count; left > 0; left--, next++) {
        if (UNLIKELY(next->number || next->by_rccl))
            continue;
        struct mpi_message message = native(transfer, RECV, next);
        mpi_handle comm = call->comm->native;
        TRY(mpi_check(!may_be_overrun(transfer)
                          ? mpi->irecv(&message, comm, matched, &next->request)
                      : next->bytes > GUARD_IS_DEAR_ABOVE
                          ? post_large(&message, comm, next)
                          : mpi->irecv_guarded(&message, comm, NULL, &next->request)));
        if (matched)
            call->matched->received = true;
    }
    return GW_OK;
}

static gw_status cancel(struct transfer *transfer)
{
    const struct call_side *own = &transfer->call.sides[RECV];
    gw_status status = GW_OK;
    transfer->cancelling = true;
    LOCK_MPI;
    for (int32_t i = 0; i < own->message_count && status == GW_OK; i++)
        if (own->messages[i].request != mpi_library.facts.null_request)
            status = mpi_check(mpi->cancel(own->messages[i].request));
    return status;
}

/* Whether another thread could see the swap of handlers that completing a receive takes. */
static inline bool swap_would_show(const struct call *call)
{
    return UNLIKELY(communicators_share_handlers()) && communicator_exposed(call->comm);
}

/* A blocking call can wait for its message before it posts a receive, which spares both guards. */
static inline bool probes_first(const struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    if (call->posted_whole || call->sides[RECV].message_count != 1 || transfer->receive_fits ||
        call->operation == &operation_exchange)
        return false;
    return (call->sides[RECV].messages->bytes > GUARD_IS_DEAR_ABOVE && may_be_overrun(transfer)) ||
           (threads.level == GW_THREAD_MULTIPLE && swap_would_show(call) &&
            !mpi_faults.tells_length);
}

static gw_status post_receives_first(struct transfer *transfer)
{
    LOCK_MPI;
    TRY(communicator_check_alive(transfer->call.comm));
    transfer->receive_fits = known_to_fit(&transfer->call);
    return post_receives(transfer);
}

static void give_up(struct transfer *transfer)
{
    if (transfer->receives_posted)
        cancel(transfer);
}

static gw_status post(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    LOCK_MPI;
    TRY(communicator_check_alive(call->comm));
    transfer->receive_fits = known_to_fit(call);
    bool later = probes_first(transfer);
    gw_status status = later || transfer->receives_posted ? GW_OK : post_receives(transfer);
    if (status == GW_OK)
        status = post_sends(transfer);
    if (UNLIKELY(status != GW_OK)) {
        outcome_note(&transfer->outcome, status);
        return cancel(transfer);
    }
    transfer->receive_due = later;
    transfer->receive_fits |= later;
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
    if (status == GW_ERR_TRUNCATED || (status == GW_OK && envelope->bytes > room))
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

/* Post a receive once a matched probe shows that it fits. A message that doesn't is consumed. */
NEVER_INLINE gw_status probe_and_post(struct transfer *transfer, bool wait)
{
    const struct call *call = &transfer->call;
    struct message *own = call->sides[RECV].messages;
    struct mpi_message message = native(transfer, RECV, own);
    gw_envelope *envelope = &transfer->outcome.envelope;
    mpi_handle matched = 0;
    bool found = false;
    transfer->receive_due = false;
    if (mpi->probe(own->peer, own->tag, call->comm->native, wait, &found, &matched, envelope) !=
        0) {
        transfer->receive_fits = false; /* the sender needs some receive, so take the guards */
        return post_receives(transfer);
    }
    if ((transfer->receive_due = !found))
        return GW_OK;
    if (envelope->bytes <= own->bytes) {
        int code = mpi->irecv(&message, call->comm->native, &matched, &own->request);
        if (code != 0) /* its sender would wait for ever */
            matched_discard(call->comm, matched, envelope->bytes);
        return mpi_check(code);
    }
    TRY(matched_discard(call->comm, matched, envelope->bytes));
    too_long(call, own->bytes, envelope);
    return fail(GW_ERR_TRUNCATED, "%s (this one has %" PRId64 " bytes)", status_message(),
                envelope->bytes);
}

ALWAYS_INLINE bool complete_side(struct transfer *transfer, enum side side, bool wait, bool quietly)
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
        int code =
            quietly ? mpi->complete_quietly(&message->request, wait, transfer->cancelling,
                                            message->bytes, envelope)
                    : mpi->complete(&message->request, wait, side == RECV && transfer->cancelling,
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
    bool sent = complete_side(transfer, SEND, wait && !transfer->receive_due, false);
    if (transfer->call.sides[RECV].message_count == 0)
        return sent;
    if (UNLIKELY(transfer->receive_due))
        outcome_note(&transfer->outcome, probe_and_post(transfer, wait));
    if (UNLIKELY(transfer->receive_due))
        return false;
    bool quietly = swap_would_show(&transfer->call) && mpi_faults.tells_length;
    bool swaps = !quietly && !transfer->receive_fits;
    if (swaps)
        communicator_begin_completion(comm);
    bool received = complete_side(transfer, RECV, wait, quietly);
    if (swaps)
        communicator_end_completion(comm);
    return sent && received;
}

const struct protocol protocol_messages = {
    .name = "mpi",
    .post = post,
    .post_receives = post_receives_first,
    .give_up = give_up,
    .complete = complete,
    .cancel = cancel,
};
