#include "engine/bare.h"

#include "reduce/frame.h"

#define LARGEST_FRAME 256

/* The frame is the one that coding.c makes on ranks that take the whole pipeline. */
gw_status bare_in_frame(struct communicator *comm, struct user_operator *user, int64_t bytes,
                        struct mpi_collective *native)
{
    _Alignas(max_align_t) char frame[LARGEST_FRAME];
    char *result = native->recv;
    struct framing framing = frame_choose(type_bytes(native->type), bytes);
    if (user->user.type != native->type || framing.stride > LARGEST_FRAME)
        return NOT_BARE;
    frame_write(&framing, frame, native->send, bytes);
    native->recv = frame;
    native->in_place = true;
    native->count = 1;
    native->op = user->native;
    TRY(reduction_datatype(framing.stride, &native->datatype));
    TRY(bare_communicate(comm, native));
    return frame_read(&framing, frame, result, bytes) ? GW_OK : reduction_failure();
}

gw_status bare_call(const struct call *call, gw_envelope *envelope)
{
    struct stretch sides[SIDES] = {{NULL, 0, GW_U8}, {NULL, 0, GW_U8}};
    struct address addresses[SIDES] = {{0}};
    bool collective = operation_is_collective(call->operation);
    if (!bare_is_possible() || operation_shape(call->operation) > SHAPE_EQUAL ||
        communicator_check_alive(call->comm) != GW_OK)
        return NOT_BARE;
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *own = &call->sides[side];
        const struct layout *layout = &own->operands->layout;
        if (own->operand_count == 0)
            continue;
        if (layout->axes > 0 || layout->memory != GW_MEMORY_HOST || own->pieces.bytes == 0)
            return NOT_BARE;
        sides[side] = (struct stretch){layout->origin, layout->bytes, own->operands->type};
        if (!collective)
            addresses[side] = (struct address){own->messages->peer, own->messages->tag};
    }
    return collective ? bare_collective(call->comm, call->operation, sides, call->op, call->user,
                                        call->root)
                      : bare_messages(call->comm, sides, addresses, envelope);
}
