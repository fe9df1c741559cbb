/* Entry points for point-to-point calls, and the checks on their arguments. */
#include "api/aliasing.h"
#include "api/bare.h"
#include "api/view.h"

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
        if (call->matched && call->matched->envelope.bytes > layout->bytes)
            return fail(GW_ERR_TRUNCATED,
                        "the message is too long: it has %" PRId64 " bytes and recv holds %" PRId64
                        "; it can still be received into a longer view",
                        call->matched->envelope.bytes, layout->bytes);
        own->one_message.type = own->one_operand.type;
        own->one_message.bytes = layout->bytes;
        call_cut_one(own, 0, layout->bytes);
    }
    call->in_place = call->sides[RECV].pieces.bytes > 0 && aliasing_in_place(call);
    return aliasing_check(call);
}

/* clang-format off */
#define TO(its_tag)   [SEND] = {send, .addressed = true, .peer = dest, .tag = (its_tag)}
#define FROM(its_tag) [RECV] = {recv, .addressed = true, .peer = source, .tag = (its_tag)}
#define MESSAGES(...) .operation = &operation_messages, .sides = {__VA_ARGS__}

#define SEND_PARAMETERS(tag) const gw_view *send, int32_t dest, int32_t tag,
#define RECV_PARAMETERS(tag) const gw_view *recv, int32_t source, int32_t tag,

REQUEST_MODES(send, (SEND_PARAMETERS(tag)), MESSAGES(TO(tag)))
REQUEST_MODES(recv, (RECV_PARAMETERS(tag)), MESSAGES(FROM(tag)))
REQUEST_MODES(sendrecv, (SEND_PARAMETERS(send_tag) RECV_PARAMETERS(recv_tag)),
              MESSAGES(TO(send_tag), FROM(recv_tag)))
/* clang-format on */

gw_status gw_send(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream)
{
    RETURN_BLOCKING(NULL, NULL, MESSAGES(TO(tag)));
}

gw_status gw_recv(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm, gw_stream stream,
                  gw_envelope *envelope)
{
    RETURN_BLOCKING(NULL, envelope, MESSAGES(FROM(tag)));
}

gw_status gw_sendrecv(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
                      int32_t source, int32_t recv_tag, gw_comm comm, gw_stream stream,
                      gw_envelope *envelope)
{
    RETURN_BLOCKING(NULL, envelope, MESSAGES(TO(send_tag), FROM(recv_tag)));
}
