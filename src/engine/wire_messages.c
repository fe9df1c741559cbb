#include "engine/coding.h"
#include "engine/wire.h"

static struct mpi_message native(const struct transfer *transfer, enum side side,
                                 const struct message *message)
{
    const struct transfer_side *own = &transfer->sides[side];
    struct mpi_message made = {own->wire + message->at, type_units(message->type, message->bytes),
                               message->type, message->peer, .tag = message->tag};
    if (own->route.as_vector) {
        made.runs = own->pieces.items->layout->extent[0];
        made.stride = own->pieces.items->layout->stride[0];
    }
    return made;
}

gw_status wire_post(struct transfer *transfer, enum side side)
{
    const struct call *call = transfer->call;
    const struct call_side *own = &call->sides[side];
    const mpi_handle *matched = call->matched ? &call->matched->native : NULL;
    TRY(communicator_check_alive(call->comm));
    for (struct message *m = own->messages; m < own->messages + own->message_count; m++) {
        struct mpi_message message = native(transfer, side, m);
        TRY(mpi_check(side == SEND
                          ? mpi->isend(&message, call->comm->native, &m->request)
                          : mpi->irecv(&message, call->comm->native, matched, &m->request)));
        if (matched)
            call->matched->received = true;
    }
    return GW_OK;
}

static int64_t room_of(const struct mpi_message *message)
{
    return message->count * type_facts(message->type)->unit;
}

static gw_status too_long(gw_type type, int64_t room, const gw_envelope *envelope)
{
    return fail(GW_ERR_TRUNCATED,
                "the message from rank %d with tag %d is too long: recv holds %" PRId64
                " elements (%" PRId64 " bytes); gw_probe tells a message's length",
                envelope->source, envelope->tag, room / type_bytes(type), room);
}

/* Take the message that `recv` is for. One that is too long is consumed, and is an error. */
static gw_status guard(struct communicator *comm, const struct mpi_message *recv, bool wait,
                       bool *found, mpi_handle *matched, gw_envelope *envelope)
{
    TRY(mpi_check(mpi->probe(recv->peer, recv->tag, comm->native, wait, found, matched, envelope)));
    if (!*found || envelope->bytes <= room_of(recv))
        return GW_OK;
    TRY(matched_discard(comm, *matched, envelope->bytes));
    too_long(recv->type, room_of(recv), envelope);
    return fail(GW_ERR_TRUNCATED, "%s (this one has %" PRId64 " bytes)", status_message(),
                envelope->bytes);
}

gw_status wire_post_guarded(struct transfer *transfer, bool wait, bool *posted,
                            gw_envelope *envelope)
{
    struct communicator *comm = transfer->call->comm;
    struct message *m = transfer->call->sides[RECV].messages;
    struct mpi_message message = native(transfer, RECV, m);
    mpi_handle matched = 0;
    TRY(guard(comm, &message, wait, posted, &matched, envelope));
    return *posted ? mpi_check(mpi->irecv(&message, comm->native, &matched, &m->request)) : GW_OK;
}

/* A message may be shorter than its `room` unless that is `exact`. */
static gw_status check_received(gw_type type, int64_t room, bool exact, int code,
                                const gw_envelope *envelope)
{
    char text[TYPE_TEXT];
    gw_status status = mpi_check(code);
    if (status == GW_ERR_TRUNCATED)
        return too_long(type, room, envelope);
    if (status != GW_OK || envelope->bytes == room || envelope->cancelled)
        return status;
    if (exact)
        return fail(GW_ERR_MISMATCH,
                    "rank %d sent %" PRId64 " bytes, but the plan expects %" PRId64
                    "; start plans in the same order on all ranks, or give each its own tag",
                    envelope->source, envelope->bytes, room);
    if (envelope->bytes % type_bytes(type) != 0)
        return fail(GW_ERR_MISMATCH,
                    "the message from rank %d has %" PRId64 " bytes, which is no whole number of "
                    "%s elements; sender and receiver need the same type",
                    envelope->source, envelope->bytes, type_name(type, text));
    return status;
}

static gw_status exchange_guarded(struct communicator *comm, const struct mpi_message *send,
                                  const struct mpi_message *recv, gw_envelope *envelope)
{
    mpi_handle sending = 0;
    mpi_handle matched = 0;
    if (send)
        TRY(mpi_check(mpi->isend(send, comm->native, &sending)));
    gw_status status = guard(comm, recv, true, &(bool){false}, &matched, envelope);
    if (status == GW_OK)
        status =
            check_received(recv->type, room_of(recv), false,
                           mpi->exchange(NULL, recv, comm->native, &matched, envelope), envelope);
    int code = send ? mpi->complete(&sending, true, NULL) : 0;
    return status == GW_OK ? mpi_check(code) : status;
}

gw_status wire_messages_now(struct communicator *comm, const struct mpi_message *send,
                            const struct mpi_message *recv, gw_envelope *envelope)
{
    if (!recv)
        return mpi_check(mpi->exchange(send, NULL, comm->native, NULL, envelope));
    int64_t room = room_of(recv);
    if (mpi_faults.overruns && room > MPI_FENCED_BYTES)
        return exchange_guarded(comm, send, recv, envelope);
    int code = mpi_faults.overruns ? mpi->exchange_fenced(send, recv, room, comm->native, envelope)
                                   : mpi->exchange(send, recv, comm->native, NULL, envelope);
    return code == 0 && envelope->bytes == room
               ? GW_OK
               : check_received(recv->type, room, false, code, envelope);
}

static gw_status complete_message(const struct call *call, enum side side, struct message *message,
                                  bool wait, gw_envelope *envelope)
{
    if (side == SEND)
        return mpi_check(mpi->complete(&message->request, wait, NULL));
    gw_envelope received = *envelope;
    int code = mpi->complete(&message->request, wait, &received);
    if (message->request != mpi_library.facts.null_request)
        return GW_OK;
    if (call->operation == &operation_messages)
        *envelope = received;
    envelope->cancelled |= received.cancelled;
    return check_received(message->type, message->bytes, call->operation == &operation_exchange,
                          code, &received);
}

gw_status wire_complete(struct transfer *transfer, bool wait, bool *done, gw_envelope *envelope)
{
    const mpi_handle none = mpi_library.facts.null_request;
    *done = false;
    while (transfer->posted_count > 0) {
        mpi_handle *request = &transfer->posted[transfer->posted_count - 1];
        int code = mpi->complete(request, wait, NULL);
        if (*request != none)
            return GW_OK;
        transfer->posted_count--;
        TRY(wire_collective_check(code));
        if (transfer->posted_count == 0 && coding_applies(transfer->call))
            TRY(coding_decode(transfer));
    }
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *own = &transfer->call->sides[side];
        for (struct message *m = own->messages; m < own->messages + own->message_count; m++) {
            if (m->request != none)
                TRY(complete_message(transfer->call, side, m, wait, envelope));
            if (m->request != none)
                return GW_OK;
        }
    }
    *done = true;
    return GW_OK;
}

gw_status wire_cancel(struct transfer *transfer)
{
    const struct call_side *own = &transfer->call->sides[RECV];
    for (struct message *m = own->messages; m < own->messages + own->message_count; m++)
        if (m->request != mpi_library.facts.null_request)
            TRY(mpi_check(mpi->cancel(m->request)));
    return GW_OK;
}
