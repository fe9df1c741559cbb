#include "driver/waiting.h"

#include "call/summary.h"
#include "driver/bell.h"

#include <sched.h>
#include <time.h>

#define POLLS_BEFORE_YIELD 64
#define POLLS_BEFORE_NAPS  50000 /* some tens of milliseconds */
#define NAP_NS             50000

void waiting_idle(unsigned *polls)
{
    progress_chores();
    if (++*polls < POLLS_BEFORE_YIELD)
        return;
    progress_nudge();
    sched_yield();
}

void waiting_spin(unsigned *polls)
{
    waiting_idle(polls);
    if (*polls < POLLS_BEFORE_YIELD) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
        return;
    }
    /* A peer may be waiting for a message that the host itself has posted. */
    communicators_poke();
    if (*polls > POLLS_BEFORE_NAPS) { /* a yield is only a hint to the scheduler */
        *polls = POLLS_BEFORE_NAPS;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

bool waiting_allows_spin(void)
{
    progress_chores();
    if (progress_all_on_streams())
        return true;
    bool has_thread = progress_thread_start();
    bell_ring(); /* it may not have been woken for those in flight */
    return has_thread && !holds_are_forbidden();
}

void waiting_post_all(const struct communicator *comm)
{
    for (unsigned polls = 0; progress_has_unposted(comm);)
        waiting_idle(&polls);
}

void waiting_post_now(const struct communicator *comm)
{
    progress_chores();
    progress_drop_caution(comm, !comm);
    for (unsigned polls = 0; comm ? progress_has_unposted(comm) : progress_length(UNPOSTED) > 0;)
        waiting_idle(&polls);
}

static void flush(const struct communicator *comm, bool drops_caution)
{
    watch_step("waiting for earlier requests to reach MPI");
    progress_chores();
    if (progress_pending() && progress_thread_is_free()) {
        waiting_post_all(comm);
    } else {
        /* The other ranks may come to those only after this call. */
        if (drops_caution)
            progress_drop_caution(comm, true);
        for (unsigned polls = 0; progress_pending() && !progress_only_cautious(comm);)
            waiting_idle(&polls);
    }
    watch_step("waiting for the other ranks");
}

void waiting_flush(const struct communicator *comm)
{
    flush(comm, true);
}

void waiting_before_agreement(const struct communicator *comm)
{
    flush(comm, false);
}

void waiting_catch_up(struct transfer *transfer)
{
    watch_call(&transfer->call, "waiting for its stream");
    for (unsigned polls = 0; !transfer_caught_up(transfer, progress_blocking());)
        waiting_idle(&polls);
}

/*
 * Only a request that could match the same message has to be posted first. Others may be stuck
 * behind a busy stream for long, and while there are any the transfer is polled.
 */
void waiting_for_turn(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    progress_chores();
    watch_call(call, "waiting for its stream");
    if (transfer->busy && !progress_holds_back(call))
        transfer_post_receives(transfer);
    for (unsigned polls = 0; !transfer_ready(transfer, progress_blocking());)
        waiting_idle(&polls);
    watch_call(call, "waiting for an earlier request to reach MPI");
    for (unsigned polls = 0; progress_holds_back(call);)
        waiting_idle(&polls);
}
