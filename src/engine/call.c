#include "engine/call.h"

void call_open(struct call *call, const char *name, const struct operation *operation)
{
    /* Field by field: clearing the whole struct would be a good part of a small call's time. */
    call->name = name;
    call->operation = operation;
    call->comm = NULL;
    call->device = GW_DEVICE_AUTO;
    call->in_place = call->from_nobody = call->keeps_recv = false;
    call->arrays = NULL;
    call->type = GW_U8;
    call->block = 0;
    call->root = 0;
    call->op = OP_NONE;
    for (struct call_side *side = call->sides; side < call->sides + SIDES; side++) {
        side->operands = &side->one_operand;
        side->pieces = (struct pieces){&side->one_piece, 0, 0};
        side->messages = &side->one_message;
        side->operand_count = side->message_count = 0;
    }
}

void call_close(struct call *call)
{
    for (struct call_side *side = call->sides; side < call->sides + SIDES; side++) {
        for (int32_t i = 0; i < side->operand_count; i++)
            if (side->operands[i].buffer)
                handle_drop(&side->operands[i].buffer->slot);
        side->operand_count = side->message_count = 0;
    }
    if (call->comm)
        communicator_drop(call->comm);
    call->comm = NULL;
    if (call->arrays)
        scratch_give(&call->arrays);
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
    if (earlier->comm != later->comm)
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
