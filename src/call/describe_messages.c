/* The checks on the arguments of point-to-point calls. */
#include "call/aliasing.h"
#include "call/describe.h"
#include "call/views.h"

inline gw_status describe_address(struct call *call, enum side side, int32_t peer, int32_t tag)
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
    if (peer == GW_PROC_NULL) {
        call->from_nobody |= side == RECV;
        return GW_OK;
    }
    if (!own->messages)
        TRY(call_array(call, 1, sizeof *own->messages, (void **)&own->messages));
    own->messages[own->message_count++] =
        (struct message){peer, tag, .request = mpi_library.facts.null_request};
    return GW_OK;
}

ALWAYS_INLINE gw_status describe_side(struct call *call, enum side side,
                                      const struct side_arguments *given)
{
    struct call_side *own = &call->sides[side];
    if (call->operation->sides[side].shape == SHAPE_NONE)
        return GW_OK;
    TRY(describe_address(call, side, given->peer, given->tag));
    TRY(view_resolve_one(call, side, given->view, side == SEND ? "send" : "recv"));
    if (own->message_count == 0)
        return GW_OK;
    int64_t bytes = own->operands->layout.bytes;
    if (side == RECV && call->matched && call->matched->envelope.bytes > bytes)
        return fail(GW_ERR_TRUNCATED,
                    "the message is too long: it has %" PRId64 " bytes and recv holds %" PRId64
                    "; it can still be received into a longer view",
                    call->matched->envelope.bytes, bytes);
    own->messages->bytes = bytes;
    call_cut_one(own, 0, bytes);
    return GW_OK;
}

gw_status describe_messages(struct call *call, const struct arguments *arguments)
{
    TRY(describe_side(call, SEND, &arguments->sides[SEND]));
    TRY(describe_side(call, RECV, &arguments->sides[RECV]));
    call->in_place = call->sides[RECV].pieces.bytes > 0 && aliasing_in_place(call);
    return aliasing_check(call);
}
