/*
 * Holding a stream while MPI runs, which is what makes a call enqueued. All its GPU work is queued
 * at the call:
 *
 *     pack, stage out, set `ready` | wait for `released` | stage in, unpack `limit` bytes, event
 *
 * Streams share hardware queues, so any GPU work might sit behind a held stream. Releasing one must
 * therefore need none: the host only reads and writes these words, and MPI only sees host memory.
 */
#ifndef GW_PIPELINE_HOLD_H
#define GW_PIPELINE_HOLD_H

#include "device/scratch.h"

#include <stdatomic.h>

/*
 * An MPI that is given GPU memory copies it with the GPU, inside any later MPI call. So no stream
 * may be held while such a transfer is in flight, and the reverse. Whichever comes first wins.
 */
bool hold_forbid(void);
void hold_allow(void);

/* How many streams are held or about to be, or if negative how many transfers forbid that. */
extern _Atomic int64_t hold_balance;

static inline bool holds_exist(void)
{
    return atomic_load_explicit(&hold_balance, memory_order_relaxed) > 0;
}

static inline bool holds_are_forbidden(void)
{
    return atomic_load_explicit(&hold_balance, memory_order_relaxed) < 0;
}

/* Whether streams of `device` can be held, given a thread to release them. */
bool hold_possible(int32_t device);

/*
 * Take the words of a hold, which must then be released, and given back once the stream has passed
 * them. If holding is forbidden now, `*hold` stays null.
 */
gw_status hold_take(struct scratch **hold);

/* Queue the setting of `ready`, and the wait. */
gw_status hold_queue(const struct scratch *hold, gw_stream stream);

/* Whether the stream has come to the hold. */
bool hold_reached(const struct scratch *hold);

/* Let the stream go on, and unpack the first `bytes` of the wire, which it reads at hold_limit. */
void hold_release(const struct scratch *hold, int64_t bytes);
const int64_t *hold_limit(const struct scratch *hold);

#endif
