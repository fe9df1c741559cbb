#include "pipeline/hold.h"

#include "device/device.h"
#include "layout/pack.h"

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
    if (!gpu->can_hold(device))
        return false;
    /* Only a kernel can learn, after it was queued, that the message was short or never came. */
    bool possible = device_enter(device, &previous) == GW_OK && pack_has_kernel(device);
    device_leave(previous);
    return possible;
}

static struct words *words_of(const struct scratch *hold)
{
    return (struct words *)hold->data;
}

gw_status hold_take(struct scratch **hold)
{
    TRY(scratch_take(GW_MEMORY_PINNED, GW_DEVICE_AUTO, sizeof(struct words), hold));
    words_of(*hold)->ready = 0;
    words_of(*hold)->released = 0;
    if (!join(1))
        scratch_give(hold);
    return GW_OK;
}

gw_status hold_queue(const struct scratch *hold, gw_stream stream)
{
    TRY(gpu->stream_write_word(stream, (void *)&words_of(hold)->ready, 1));
    return gpu->stream_wait_word(stream, (void *)&words_of(hold)->released, 1);
}

bool hold_reached(const struct scratch *hold)
{
    return words_of(hold)->ready != 0;
}

void hold_release(const struct scratch *hold, int64_t bytes)
{
    words_of(hold)->limit = bytes;
    words_of(hold)->released = 1;
    hold_balance--;
}

const int64_t *hold_limit(const struct scratch *hold)
{
    return &words_of(hold)->limit;
}
