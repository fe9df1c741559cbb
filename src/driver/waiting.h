/*
 * How a thread waits without stopping the requests in flight, MPI, or the ranks that share its
 * core. Without a progress thread, requests advance only here and in their own waits and tests.
 */
#ifndef GW_DRIVER_WAITING_H
#define GW_DRIVER_WAITING_H

#include "driver/progress.h"
#include "driver/progress_thread.h"
#include "object/watch.h"

/* One poll of a loop that waits: the chores, and in time a yield. Start `polls` at 0. */
void waiting_idle(unsigned *polls);

/* The same for a loop that reads shared memory: it keeps MPI moving, and in time takes naps. */
void waiting_spin(unsigned *polls);

/*
 * Whether a kernel may be left to wait for other ranks. They may first need one of our requests to
 * end, so that must take neither this thread nor GPU work that could be stuck behind the kernel.
 */
bool waiting_allows_spin(void);

/* Wait until every request on `comm` has been posted. */
void waiting_post_all(const struct communicator *comm);

/* The same without waiting for other ranks to compare them; for all requests if `comm` is null. */
void waiting_post_now(const struct communicator *comm);

/*
 * What is due before a collective on `comm` may block in MPI: post the waiting requests and release
 * the held streams, or if the progress thread can do that meanwhile, just post those on `comm`.
 */
void waiting_flush(const struct communicator *comm);

/*
 * The same where the ranks go on to compare their calls. Collectives on other communicators that
 * the ranks have yet to compare stay unposted, since MPI could not take a mismatched one back.
 */
void waiting_before_agreement(const struct communicator *comm);

/* Whether that has left any which nothing will post while this thread blocks in MPI. */
static inline bool waiting_postpones(void)
{
    return UNLIKELY(progress_length(UNPOSTED) > 0) && !progress_thread_is_free();
}

/* Wait until the GPU has done all that a transfer has queued or follows. */
void waiting_catch_up(struct transfer *transfer);

/* Wait until a blocking call's transfer may be posted. */
void waiting_for_turn(struct transfer *transfer);

/* Whether neither that nor a flush has anything to do. */
static inline bool waiting_is_needless(void)
{
    return progress_is_quiet() && !holds_exist();
}

/* Take a blocking call's started transfer up to the step `goal`. */
ALWAYS_INLINE void waiting_carry(struct transfer *transfer, gw_stream stream, enum step goal)
{
    if (transfer->step == STEP_WAITING) {
        if (transfer->busy || !waiting_is_needless())
            waiting_for_turn(transfer);
        watch_step(operation_is_collective(transfer->call.operation) ? "waiting for the other ranks"
                   : transfer->call.uses_mailboxes                   ? "waiting for its peers"
                                                                     : "waiting in MPI");
        transfer_post(transfer);
    }
    for (unsigned polls = 0; transfer->step < goal;) {
        if (UNLIKELY(transfer->busy && transfer->step > STEP_COMMUNICATING))
            waiting_catch_up(transfer);
        if (!transfer_step(transfer, progress_blocking(), stream))
            waiting_idle(&polls);
    }
}

#endif
