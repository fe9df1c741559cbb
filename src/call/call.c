#include "call/call.h"

#include "object/mailbox.h"
#include "object/tags.h"

#include <string.h>

#define LEAST_BLOCK 512

void *call_take_block(struct call *call, int64_t bytes)
{
    struct scratch *block = NULL;
    if (scratch_take(GW_MEMORY_HOST, GW_DEVICE_AUTO, MAX(bytes, LEAST_BLOCK), &block) != GW_OK)
        return NULL;
    block->next = call->blocks;
    call->blocks = block;
    if (LEAST_BLOCK - bytes > call->room_left) {
        call->room = block->data + bytes;
        call->room_left = (int32_t)(LEAST_BLOCK - bytes);
    }
    return block->data;
}

void call_borrow(struct call *copy, const struct call *call, int64_t *room, size_t words)
{
    *copy = *call;
    copy->borrows_references = true;
    copy->own_tag = 0;
    copy->mailboxes = NULL;
    copy->blocks = NULL;
    copy->room = (char *)room;
    copy->room_left = (int32_t)(words * sizeof *room);
}

static gw_status copy_array(struct call *call, int32_t count, size_t item, void **array)
{
    const void *from = *array;
    if (count == 0)
        return GW_OK;
    TRY(call_array(call, count, item, array));
    memcpy(*array, from, (size_t)count * item);
    return GW_OK;
}

static void point_at(const struct call_side *side, const struct call_side *from,
                     struct piece *piece)
{
    piece->layout = &side->operands[call_operand_of(from, piece)].layout;
}

static gw_status copy_side(struct call *call, struct call_side *side)
{
    const struct call_side from = *side;
    TRY(copy_array(call, side->operand_count, sizeof *side->operands, (void **)&side->operands));
    TRY(copy_array(call, side->message_count, sizeof *side->messages, (void **)&side->messages));
    TRY(copy_array(call, side->pieces.count, sizeof(struct piece), (void **)&side->pieces.items));
    for (int32_t i = 0; i < side->operand_count; i++) {
        struct layout *layout = &side->operands[i].layout;
        TRY(copy_array(call, layout->axes, sizeof *layout->axis, (void **)&layout->axis));
    }
    for (int32_t i = 0; i < side->pieces.count; i++)
        point_at(side, &from, &side->pieces.items[i]);
    return GW_OK;
}

void call_retain_views(const struct call *call)
{
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++)
            if (side->operands[i].buffer)
                handle_retain(&side->operands[i].buffer->slot);
    if (call->user)
        handle_retain(&call->user->slot);
}

/* What is matched is never run twice. */
gw_status call_detach(struct call *call)
{
    const struct call_side from[SIDES] = {call->sides[SEND], call->sides[RECV]};
    int32_t shortcuts = call->shortcuts ? call->shortcuts->count : 0;
    TRY(copy_side(call, &call->sides[SEND]));
    TRY(copy_side(call, &call->sides[RECV]));
    TRY(copy_array(call, shortcuts > 0, shortcuts_bytes(shortcuts), (void **)&call->shortcuts));
    for (int32_t i = 0; i < shortcuts; i++) {
        point_at(&call->sides[SEND], &from[SEND], &call->shortcuts->items[i].from);
        point_at(&call->sides[RECV], &from[RECV], &call->shortcuts->items[i].to);
    }
    call_retain_views(call);
    communicator_retain(call->comm);
    call->borrows_references = false;
    return GW_OK;
}

ALWAYS_INLINE void drop_side(struct call_side *side)
{
    const struct operand *operand = side->operands;
    for (int32_t left = side->operand_count; left > 0; left--, operand++)
        if (operand->buffer)
            handle_drop(&operand->buffer->slot);
    side->operand_count = 0;
}

inline void call_drop_views(struct call *call)
{
    drop_side(&call->sides[SEND]);
    drop_side(&call->sides[RECV]);
    if (UNLIKELY(call->user)) {
        handle_drop(&call->user->slot);
        call->user = NULL;
    }
}

void call_close(struct call *call)
{
    if (!call->borrows_references) {
        call_drop_views(call);
        if (UNLIKELY(call->matched))
            handle_drop(&call->matched->slot);
        if (call->comm)
            communicator_drop(call->comm);
    }
    for (int32_t i = 0; UNLIKELY(call->mailboxes) && i < call->mailboxes->count; i++)
        mailbox_drop(call->mailboxes->items[i]);
    if (UNLIKELY(call->blocks))
        scratch_give(&call->blocks);
    if (UNLIKELY(call->own_tag))
        tag_give(call->own_tag);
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
