/*
 * Holding a stream while MPI runs, which is what makes a call enqueued. All its GPU work is queued
 * at the call:
 *
 *     pack, stage out, set `ready` | wait for `released` | stage in, unpack `limit` bytes, event
 *
 * Streams share hardware queues, so any GPU work might sit behind a held stream. Releasing one must
 * therefore need none: the host only reads and writes these words, and MPI only sees host memory.
 */
#ifndef GW_ENGINE_HOLD_H
#define GW_ENGINE_HOLD_H

#include "engine/transfer.h"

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

/* Whether streams of `device` can be held at all. */
bool hold_possible(int32_t device);

/* Calls that follow each other, whatever their streams. A persistent request's share scratch. */
struct lane {
    struct scratch *host[SIDES], *device[SIDES];
    struct event *last;
};

/* Make `stream`, of `device`, wait for the lane's runs so far. */
gw_status lane_follow(const struct lane *lane, int32_t device, gw_stream stream);

/* Make the work now on `stream` the lane's last. `device` must be current. */
gw_status lane_mark(struct lane *lane, int32_t device, gw_stream stream);

void lane_close(struct lane *lane);

struct hold {
    struct scratch *words; /* null unless the stream was held */
};

/*
 * Queue all of a staged transfer on `stream`, with the scratch of `lane` if one is given and
 * followed. If holding is forbidden now, nothing is done and `hold->words` stays null.
 */
gw_status hold_begin(struct hold *hold, struct transfer *transfer, gw_stream stream,
                     struct lane *lane);

/* Whether the stream has come to the hold. */
bool hold_reached(const struct hold *hold);

/* Let the stream go on, and unpack the first `bytes` of the wire. */
void hold_release(struct hold *hold, int64_t bytes);

/* Once the transfer is no longer busy. */
void hold_close(struct hold *hold);

#endif
