/* How a thread waits without stopping the requests in flight, MPI, or the ranks that share its
 * core. */
#include "engine/progress.h"

#include <sched.h>
#include <time.h>

#define TURNS_BEFORE_YIELD 64
#define TURNS_BEFORE_NAPS  50000 /* some tens of milliseconds */
#define NAP_NS             50000

void progress_idle(unsigned *turns)
{
    progress_chores();
    if (++*turns < TURNS_BEFORE_YIELD)
        return;
    progress_nudge();
    sched_yield();
}

void progress_spin(unsigned *turns)
{
    progress_idle(turns);
    if (*turns < TURNS_BEFORE_YIELD) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
        return;
    }
    /* A peer may be waiting for a message that the host itself has posted. */
    engine_lock();
    communicators_poke();
    engine_unlock();
    if (*turns > TURNS_BEFORE_NAPS) { /* a yield is only a hint to the scheduler */
        *turns = TURNS_BEFORE_NAPS;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

gw_status progress_await_lane(const struct lane *lane)
{
    bool done = !lane->last;
    if (!done)
        watch_step(NULL, "waiting for an earlier enqueued call");
    for (unsigned turns = 0; !done; progress_idle(&turns))
        TRY(gpu->event_query(lane->last->handle, &done));
    return GW_OK;
}

gw_status progress_await(struct transfer *transfer)
{
    if (transfer->busy)
        watch_step(transfer->call, "waiting for its stream");
    for (unsigned turns = 0; transfer->busy; progress_idle(&turns))
        TRY(transfer_poll(transfer, !progress_has_requests()));
    return GW_OK;
}
