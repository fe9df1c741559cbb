#include "pipeline/mail.h"

#include "base/fetch.h"
#include "object/state.h"
#include "object/watch.h"

/* Bytes of a slot. Its pieces may each be too short to fetch ahead in. */
#define FETCHED_AT_ONCE 4096

/* Whether a message's pieces are all on `device`, or for GW_DEVICE_AUTO all on the host. */
static bool lies_on(const struct call_side *own, const struct message *message, int32_t device)
{
    for (int32_t i = 0; i < own->pieces.count; i++) {
        const struct piece *piece = &own->pieces.items[i];
        const struct layout *layout = piece->layout;
        if (piece->at >= message->at && piece->at < message->at + message->bytes &&
            (memory_on_gpu(layout->memory) ? layout->device : GW_DEVICE_AUTO) != device)
            return false;
    }
    return true;
}

/*
 * The last messages of a mailbox that has been closed may fall to any plan with its tag, whose
 * previous run has not waited for room.
 */
NEVER_INLINE gw_status take_over(const struct call *call, enum side side,
                                 const struct message *message)
{
    const struct mailbox_way *way = &message->mailbox->ways[way_of(side)];
    if (message->bytes != way->bytes || !lies_on(&call->sides[side], message, way->device))
        return fail(GW_ERR_MISMATCH,
                    "rank %d has started an earlier plan with this tag, which has another size or "
                    "kind of memory; start plans in the same order on all ranks, or give each its "
                    "own tag",
                    message->peer);
    for (unsigned polls = 0; side == SEND && !mailbox_has_room(message->mailbox, message->number);
         waiting.spin(&polls))
        watch_peer(message->peer);
    return GW_OK;
}

gw_status mail_number(struct call *call)
{
    gw_status status = GW_OK;
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *own = &call->sides[side];
        int32_t mailed = 0;
        for (int32_t i = 0; i < own->message_count; i++) {
            struct message *message = &own->messages[i];
            struct mailbox *mailbox = message->mailbox;
            message->number = mailbox ? mailbox_number(mailbox, way_of(side)) : 0;
            if (message->number == 0)
                continue;
            mailed++;
            if (UNLIKELY(mailbox->closed) && status == GW_OK)
                status = take_over(call, side, message);
        }
        call->mailed[side] = (uint8_t)mailed_of(mailed, own->message_count);
    }
    return status;
}

void mail_withdraw(struct call *call)
{
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0; i < call->sides[side].message_count; i++) {
            struct message *message = &call->sides[side].messages[i];
            if (message->number)
                mailbox_withdraw(message->mailbox, way_of(side), message->number);
            message->number = 0;
        }
}

/* Where a message starts, or 0 if that is in the other kind of memory. */
static inline uintptr_t start_of(const struct message *message, enum way way, bool on_gpu,
                                 const char *wire)
{
    if (!message->number)
        return wire ? (uintptr_t)(wire + message->at) : 0;
    return (message->mailbox->ways[way].device != GW_DEVICE_AUTO) == on_gpu
               ? (uintptr_t)mailbox_slot(message->mailbox, way, message->number)
               : 0;
}

char *mail_place(const struct transfer *transfer, enum side side, bool on_gpu, char *wire,
                 struct pieces *placed)
{
    const struct call_side *own = &transfer->call.sides[side];
    const struct message *end = own->messages + own->message_count;
    uintptr_t base = UINTPTR_MAX;
    for (const struct message *message = own->messages; message < end; message++) {
        uintptr_t start = start_of(message, way_of(side), on_gpu, wire);
        base = start ? MIN(base, start) : base;
    }
    struct piece *items = transfer->workspace->placed;
    const struct piece *piece = own->pieces.items;
    const struct piece *last = piece + own->pieces.count;
    *placed = (struct pieces){items, own->pieces.count, MAIL_SPAN};
    for (const struct message *message = own->messages; message < end; message++) {
        uintptr_t start = start_of(message, way_of(side), on_gpu, wire);
        int64_t shift = (start ? (int64_t)(start - base) : 0) - message->at;
        /* No sooner than this: the peer's processor would fetch the lines back. */
        if (start && !on_gpu)
            fetch_lines(start, (size_t)MIN(message->bytes, FETCHED_AT_ONCE), side == SEND);
        for (; piece < last && piece->at < message->at + message->bytes; piece++, items++) {
            *items = *piece;
            items->at += shift;
        }
    }
    return (char *)base; /* NOLINT(performance-no-int-to-ptr) */
}

gw_status mail_check(const struct message *message)
{
    if (UNLIKELY(mailbox_is_spoilt(message->mailbox, message->number)))
        return fail(GW_ERR_STATE, "rank %d failed to run its part of the plan", message->peer);
    return GW_OK;
}

bool mail_is_caught_up(const struct call *call)
{
    const struct call_side *own = &call->sides[RECV];
    for (int32_t i = 0; i < own->message_count; i++) {
        const struct message *message = &own->messages[i];
        if (message->number &&
            message->mailbox->emptied[(message->number - 1) % 2] + 1 < message->number)
            return false;
    }
    return true;
}

void mail_end(const struct call *call)
{
    const struct call_side *own = &call->sides[RECV];
    for (int32_t i = 0; i < own->message_count; i++)
        if (own->messages[i].number)
            mailbox_empty(own->messages[i].mailbox, own->messages[i].number);
}
