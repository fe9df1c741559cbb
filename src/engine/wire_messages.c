#include "engine/wire.h"

#include <stdlib.h>

static struct mpi_message native(const struct transfer *transfer, enum side side,
                                 const struct message *message)
{
    return (struct mpi_message){transfer->sides[side].wire + message->at,
                                type_units(message->type, message->bytes), message->type,
                                message->peer, message->tag};
}

gw_status wire_post(struct transfer *transfer, enum side side)
{
    const struct call *call = transfer->call;
    const struct call_side *own = &call->sides[side];
    TRY(communicator_check_alive(call->comm));
    for (struct message *m = own->messages; m < own->messages + own->message_count; m++) {
        struct mpi_message message = native(transfer, side, m);
        TRY(mpi_check(side == SEND ? mpi->isend(&message, call->comm->native, &m->request)
                                   : mpi->irecv(&message, call->comm->native, NULL, &m->request)));
    }
    return GW_OK;
}

static gw_status too_long(const struct message *message, const gw_envelope *envelope)
{
    return fail(GW_ERR_TRUNCATED,
                "the message from rank %d with tag %d is too long: recv holds %" PRId64
                " elements (%" PRId64 " bytes); gw_probe tells a message's length",
                envelope->source, envelope->tag, message->bytes / type_bytes(message->type),
                message->bytes);
}

/* A matched message can't be put back, and its sender waits until it has been received. */
static gw_status discard(const struct call *call, mpi_handle matched, int64_t bytes)
{
    struct mpi_message message = {.data = malloc((size_t)bytes), bytes, GW_U8};
    mpi_handle request = 0;
    if (!message.data)
        return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " unwanted bytes", bytes);
    gw_status status = mpi_check(mpi->irecv(&message, call->comm->native, &matched, &request));
    if (status == GW_OK)
        status = mpi_check(mpi->complete(&request, true, NULL));
    free(message.data);
    return status;
}

gw_status wire_post_guarded(struct transfer *transfer, bool wait, bool *posted,
                            gw_envelope *envelope)
{
    const struct call *call = transfer->call;
    struct message *m = call->sides[RECV].messages;
    mpi_handle matched = 0;
    TRY(mpi_check(
        mpi->probe(m->peer, m->tag, call->comm->native, wait, posted, &matched, envelope)));
    if (!*posted)
        return GW_OK;
    if (envelope->bytes > m->bytes) {
        TRY(discard(call, matched, envelope->bytes));
        too_long(m, envelope);
        return fail(GW_ERR_TRUNCATED, "%s (this one has %" PRId64 " bytes)", status_message(),
                    envelope->bytes);
    }
    struct mpi_message message = native(transfer, RECV, m);
    return mpi_check(mpi->irecv(&message, call->comm->native, &matched, &m->request));
}

static gw_status check_received(const struct message *message, int code,
                                const gw_envelope *envelope)
{
    char text[TYPE_TEXT];
    gw_status status = mpi_check(code);
    if (status == GW_ERR_TRUNCATED)
        return too_long(message, envelope);
    if (status == GW_OK && envelope->bytes != message->bytes &&
        envelope->bytes % type_bytes(message->type) != 0)
        return fail(GW_ERR_MISMATCH,
                    "the message from rank %d has %" PRId64 " bytes, which is no whole number of "
                    "%s elements; sender and receiver need the same type",
                    envelope->source, envelope->bytes, type_name(message->type, text));
    return status;
}

gw_status wire_complete(struct transfer *transfer, bool wait, bool *done, gw_envelope *envelope)
{
    const mpi_handle none = mpi_library.facts.null_request;
    *done = false;
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *own = &transfer->call->sides[side];
        for (struct message *m = own->messages; m < own->messages + own->message_count; m++) {
            if (m->request == none)
                continue;
            int code = mpi->complete(&m->request, wait, side == RECV ? envelope : NULL);
            if (m->request != none)
                return GW_OK;
            TRY(side == RECV ? check_received(m, code, envelope) : mpi_check(code));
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
