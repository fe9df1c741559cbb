/* Entry points for point-to-point calls, and the checks on their arguments. */
#include "api/aliasing.h"
#include "api/api.h"
#include "api/drive.h"
#include "api/view.h"
#include "engine/blocking.h"
#include "engine/outcome.h"

gw_status describe_address(struct call *call, enum side side, int32_t peer, int32_t tag)
{
    int32_t largest = mpi_library.facts.largest_tag;
    if ((peer < 0 || peer >= call->comm->size) && peer != GW_PROC_NULL &&
        !(side == RECV && peer == GW_ANY_SOURCE))
        return fail(GW_ERR_RANK, "%s is %d, but the communicator has ranks 0 to %d",
                    side == SEND ? "dest" : "source", peer, call->comm->size - 1);
    if ((tag < 0 || tag > largest) && !(side == RECV && tag == GW_ANY_TAG))
        return fail(GW_ERR_ARGUMENT, "tag is %d, but %s takes tags from 0 to %d", tag,
                    mpi_library.name, largest);
    struct call_side *own = &call->sides[side];
    if (peer != GW_PROC_NULL)
        own->messages[own->message_count++] = (struct message){
            .peer = peer, .tag = tag, .type = GW_U8, .request = mpi_library.facts.null_request};
    else if (side == RECV)
        call->from_nobody = true;
    return GW_OK;
}

gw_status describe_messages(struct call *call, const struct arguments *arguments)
{
    for (enum side side = SEND; side < SIDES; side++) {
        const struct side_arguments *given = &arguments->sides[side];
        struct call_side *own = &call->sides[side];
        if (!given->addressed)
            continue;
        TRY(describe_address(call, side, given->peer, given->tag));
        TRY(view_resolve_one(call, side, given->view, side == SEND ? "send" : "recv"));
        if (own->message_count == 0)
            continue;
        const struct layout *layout = &own->one_operand.layout;
        own->one_message.type = own->one_operand.type;
        own->one_message.bytes = layout->bytes;
        own->one_piece = (struct piece){layout, 0, layout->bytes, 0};
        own->pieces = (struct pieces){&own->one_piece, 1, layout->bytes};
    }
    call->in_place = call->sides[RECV].pieces.bytes > 0 && aliasing_in_place(call);
    return aliasing_check(call);
}

#define TO(send, dest, its_tag) [SEND] = {send, .addressed = true, .peer = (dest), .tag = (its_tag)}
#define FROM(recv, source, its_tag)                                                                \
    [RECV] = {recv, .addressed = true, .peer = (source), .tag = (its_tag)}
#define MESSAGES(...) (&(struct arguments){&operation_messages, comm, .sides = {__VA_ARGS__}})

gw_status gw_send(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream)
{
    return drive_blocking(__func__, MESSAGES(TO(send, dest, tag)), stream, NULL);
}

gw_status gw_recv(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm, gw_stream stream,
                  gw_envelope *envelope)
{
    return drive_blocking(__func__, MESSAGES(FROM(recv, source, tag)), stream, envelope);
}

gw_status gw_sendrecv(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
                      int32_t source, int32_t recv_tag, gw_comm comm, gw_stream stream,
                      gw_envelope *envelope)
{
    return drive_blocking(__func__,
                          MESSAGES(TO(send, dest, send_tag), FROM(recv, source, recv_tag)), stream,
                          envelope);
}

gw_status gw_isend(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream,
                   gw_request *request)
{
    return drive_nonblocking(__func__, MESSAGES(TO(send, dest, tag)), stream, request);
}

gw_status gw_irecv(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm, gw_stream stream,
                   gw_request *request)
{
    return drive_nonblocking(__func__, MESSAGES(FROM(recv, source, tag)), stream, request);
}

/* A probe is ordered like a receive, so it is described as one without a view. */
static gw_status look(struct call *call, int32_t source, int32_t tag, gw_comm comm, bool wait,
                      int32_t *found, gw_envelope *envelope)
{
    TRY(life_check());
    NEED(found);
    TRY(api_check_envelope(envelope, 0));
    TRY(communicator_acquire(comm, &call->comm));
    TRY(describe_address(call, RECV, source, tag));
    struct outcome outcome;
    bool present = true;
    outcome_open(&outcome, call);
    if (!call->from_nobody)
        TRY(blocking_probe(call, wait, &present, &outcome.envelope));
    *found = present;
    api_write_envelope(envelope, 0, &outcome.envelope);
    return GW_OK;
}

static gw_status probe(const char *name, int32_t source, int32_t tag, gw_comm comm, bool wait,
                       int32_t *found, gw_envelope *envelope)
{
    struct call call;
    call_open(&call, name, &operation_messages);
    gw_status status = look(&call, source, tag, comm, wait, found, envelope);
    call_close(&call);
    return api_result(name, status);
}

gw_status gw_probe(int32_t source, int32_t tag, gw_comm comm, gw_envelope *envelope)
{
    int32_t found = 0;
    return probe(__func__, source, tag, comm, true, &found, envelope);
}

gw_status gw_iprobe(int32_t source, int32_t tag, gw_comm comm, int32_t *found,
                    gw_envelope *envelope)
{
    return probe(__func__, source, tag, comm, false, found, envelope);
}
