/* The checks on the arguments of point-to-point calls. */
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
