/*
 * The last rank is killed inside a call, where it waits for a stream that never ends. By then the
 * others are waiting for it: in MPI, in a loop on the heap, in a kernel, or with a held stream.
 */
#include <time.h>

#include "programs.h"

enum { LIFE_NS = 150 * 1000 * 1000 };

static void die_soon(void)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 ||
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = LIFE_NS}, NULL) != 0)
        give_up("can't set a timer");
}

static void run(const scenario *s, call_mode mode)
{
    trial t = trial_open(s, mode);
    trial_run(&t, NO_FAULT, NULL);
    trial_prepare(&t);
    printf("# rank %d begins the call\n", world_rank);
    (void)fflush(stdout);
    barrier();
    if (world_rank == world_size - 1) {
        die_soon();
        sim.stream_hold(t.stream);
        if (s->borrows)
            pause();
    }
    if (s->action->run(&t) == GW_OK)
        give_up("the call succeeded without the last rank's data");
    gw_abort(WORLD, 1);
}

int kill_main(int argc, char **argv)
{
    world_start();
    for (const scenario *s = scenarios; s < scenarios + scenario_count; s++)
        for (call_mode mode = 0; mode < MODES; mode++)
            if (trial_is_possible(s, mode) && begin_if_chosen(s, mode, argc, argv))
                run(s, mode);
    give_up("no such scenario can run here");
}
