#include "engine/hold.h"

#include "engine/progress_thread.h"

/* In coherent pinned memory. */
struct words {
    _Atomic uint32_t ready, released;
    int64_t limit;
};

_Atomic int64_t hold_balance;

static bool join(int64_t side)
{
    int64_t seen = hold_balance;
    while (seen * side >= 0)
        if (atomic_compare_exchange_weak(&hold_balance, &seen, seen + side))
            return true;
    return false;
}

bool hold_forbid(void)
{
    return join(-1);
}

void hold_allow(void)
{
    hold_balance++;
}

bool hold_possible(int32_t device)
{
    int32_t previous = 0;
    if (!progress_thread_start() || !gpu->can_hold(device))
        return false;
    /* Only a kernel can learn, after it was queued, that the message was short or never came. */
    bool possible = device_enter(device, &previous) == GW_OK && pack_has_kernel(device);
    device_leave(previous);
    return possible;
}

static struct words *words_of(const struct hold *hold)
{
    return (struct words *)hold->words->data;
}

static gw_status enter_lane(struct lane *lane, struct transfer *transfer)
{
    transfer->borrows = true;
    for (enum side side = SEND; side < SIDES; side++) {
        transfer->sides[side].host = lane->host[side];
        transfer->sides[side].device = lane->device[side];
    }
    gw_status status = transfer_prepare(transfer);
    for (enum side side = SEND; side < SIDES; side++) {
        lane->host[side] = transfer->sides[side].host;
        lane->device[side] = transfer->sides[side].device;
    }
    return status;
}

gw_status lane_follow(const struct lane *lane, int32_t device, gw_stream stream)
{
    gw_status status = GW_OK;
    if (lane->last)
        ON_DEVICE(status, device, gpu->stream_wait_event(stream, lane->last->handle));
    return status;
}

gw_status lane_mark(struct lane *lane, int32_t device, gw_stream stream)
{
    if (lane->last && lane->last->device != device) {
        event_give(lane->last);
        lane->last = NULL;
    }
    if (!lane->last)
        TRY(event_take(device, &lane->last));
    return gpu->event_record(lane->last->handle, stream);
}

void lane_close(struct lane *lane)
{
    for (enum side side = SEND; side < SIDES; side++) {
        scratch_give(&lane->host[side]);
        scratch_give(&lane->device[side]);
    }
    if (lane->last)
        event_give(lane->last);
    lane->last = NULL;
}

static gw_status queue_all(struct words *words, struct transfer *transfer, gw_stream stream,
                           struct lane *lane)
{
    TRY(lane ? enter_lane(lane, transfer) : transfer_prepare(transfer));
    TRY(transfer_queue(transfer, SEND, transfer->sides[SEND].pieces.bytes, stream));
    TRY(gpu->stream_write_word(stream, (void *)&words->ready, 1));
    TRY(gpu->stream_wait_word(stream, (void *)&words->released, 1));
    TRY(transfer_queue(transfer, RECV, transfer->sides[RECV].pieces.bytes, stream));
    if (lane)
        TRY(lane_mark(lane, transfer->device, stream));
    return transfer_mark(transfer, stream);
}

static gw_status begin(struct hold *hold, struct transfer *transfer, gw_stream stream,
                       struct lane *lane)
{
    TRY(scratch_take(GW_MEMORY_PINNED, GW_DEVICE_AUTO, sizeof(struct words), &hold->words));
    if (!join(1)) {
        hold_close(hold);
        return GW_OK;
    }
    struct words *words = words_of(hold);
    words->ready = 0;
    words->released = 0;
    transfer->limit = &words->limit;
    gw_status status = queue_all(words, transfer, stream, lane);
    if (status != GW_OK) {
        hold_release(hold, 0);
        status = transfer_abandon(transfer, stream, status);
        hold_close(hold);
    }
    return status;
}

gw_status hold_begin(struct hold *hold, struct transfer *transfer, gw_stream stream,
                     struct lane *lane)
{
    gw_status status = GW_OK;
    ON_DEVICE(status, transfer->device, begin(hold, transfer, stream, lane));
    return status;
}

bool hold_reached(const struct hold *hold)
{
    return words_of(hold)->ready != 0;
}

void hold_release(struct hold *hold, int64_t bytes)
{
    words_of(hold)->limit = bytes;
    words_of(hold)->released = 1;
    hold_balance--;
}

void hold_close(struct hold *hold)
{
    scratch_give(&hold->words);
}
