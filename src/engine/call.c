#include "engine/call.h"

#include <string.h>

void call_open(struct call *call, const char *name, const struct operation *operation)
{
    /* Field by field: clearing the whole struct would be a good part of a small call's time. */
    call->name = name;
    call->operation = operation;
    call->comm = NULL;
    call->device = GW_DEVICE_AUTO;
    call->in_place = call->from_nobody = call->keeps_recv = false;
    call->posted_whole = call->on_gpu = call->any_on_gpu = false;
    call->asked = PROTOCOL_UNKNOWN;
    call->matched = NULL;
    call->arrays = NULL;
    call->shortcut_count = 0;
    call->type = GW_U8;
    call->block = 0;
    call->root = 0;
    call->op = OP_NONE;
    call->user = NULL;
    call->protocol = GW_PROTOCOL_MPI;
    for (struct call_side *side = call->sides; side < call->sides + SIDES; side++) {
        side->operands = &side->one_operand;
        side->pieces = (struct pieces){&side->one_piece, 0, 0};
        side->messages = &side->one_message;
        side->operand_count = side->message_count = 0;
    }
}

void call_drop_views(struct call *call)
{
    for (struct call_side *side = call->sides; side < call->sides + SIDES; side++) {
        for (int32_t i = 0; i < side->operand_count; i++)
            if (side->operands[i].buffer)
                handle_drop(&side->operands[i].buffer->slot);
        side->operand_count = side->message_count = 0;
    }
    if (call->user)
        handle_drop(&call->user->slot);
    call->user = NULL;
}

void call_close(struct call *call)
{
    call_drop_views(call);
    if (call->matched)
        handle_drop(&call->matched->slot);
    if (call->comm)
        communicator_drop(call->comm);
    call->matched = NULL;
    call->comm = NULL;
    if (call->arrays)
        scratch_give(&call->arrays);
}

/* `*array` points at room for one item already. */
static gw_status copy_array(struct call *copy, const void *from, int32_t count, size_t item,
                            void **array)
{
    if (count > 1)
        TRY(call_array(copy, count, item, array));
    memcpy(*array, from, (size_t)count * item);
    return GW_OK;
}

static gw_status copy_side(struct call *copy, struct call_side *to, const struct call_side *from)
{
    TRY(copy_array(copy, from->operands, from->operand_count, sizeof *to->operands,
                   (void **)&to->operands));
    TRY(copy_array(copy, from->pieces.items, from->pieces.count, sizeof *to->pieces.items,
                   (void **)&to->pieces.items));
    TRY(copy_array(copy, from->messages, from->message_count, sizeof *to->messages,
                   (void **)&to->messages));
    to->operand_count = from->operand_count;
    to->message_count = from->message_count;
    to->pieces.count = from->pieces.count;
    to->pieces.bytes = from->pieces.bytes;
    for (int32_t i = 0; i < to->operand_count; i++)
        if (to->operands[i].buffer)
            handle_retain(&to->operands[i].buffer->slot);
    for (int32_t i = 0; i < to->pieces.count; i++)
        to->pieces.items[i].layout =
            &to->operands[call_operand_of(from, &from->pieces.items[i])].layout;
    return GW_OK;
}

gw_status call_copy(struct call *copy, const struct call *call)
{
    communicator_retain(call->comm);
    copy->comm = call->comm;
    copy->device = call->device;
    copy->in_place = call->in_place;
    copy->from_nobody = call->from_nobody;
    copy->posted_whole = call->posted_whole;
    copy->asked = call->asked;
    copy->type = call->type;
    copy->block = call->block;
    copy->root = call->root;
    copy->op = call->op;
    if ((copy->user = call->user))
        handle_retain(&call->user->slot);
    copy->keeps_recv = call->keeps_recv;
    copy->shortcuts = call->shortcuts; /* a copy never outlives its original */
    copy->shortcut_count = call->shortcut_count;
    TRY(copy_side(copy, &copy->sides[SEND], &call->sides[SEND]));
    return copy_side(copy, &copy->sides[RECV], &call->sides[RECV]);
}

gw_status call_array(struct call *call, int64_t count, size_t item, void **array)
{
    struct scratch *block = NULL;
    TRY(scratch_take(GW_MEMORY_HOST, GW_DEVICE_AUTO, count * (int64_t)item, &block));
    block->next = call->arrays;
    call->arrays = block;
    *array = block->data;
    return GW_OK;
}

static bool could_match(int32_t a, int32_t b, int32_t any)
{
    return a == b || a == any || b == any;
}

static bool messages_conflict(enum side side, const struct message *a, const struct message *b)
{
    if (side == SEND) /* whatever their tags: the receiver may use GW_ANY_TAG */
        return a->peer == b->peer;
    return could_match(a->peer, b->peer, GW_ANY_SOURCE) && could_match(a->tag, b->tag, GW_ANY_TAG);
}

bool calls_conflict(const struct call *earlier, const struct call *later)
{
    if (earlier->comm != later->comm || earlier->matched || later->matched)
        return false;
    if (operation_is_collective(earlier->operation) && operation_is_collective(later->operation))
        return true;
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *a = &earlier->sides[side];
        const struct call_side *b = &later->sides[side];
        for (int32_t i = 0; i < a->message_count; i++)
            for (int32_t j = 0; j < b->message_count; j++)
                if (messages_conflict(side, &a->messages[i], &b->messages[j]))
                    return true;
    }
    return false;
}
