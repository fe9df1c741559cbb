/*
 * What a process does only once: start MPI and the progress thread, compile and load kernels, and
 * make its first handles, streams, events and datatypes. Each fault needs a process of its own.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "programs.h"

enum { MOST_CALLS = 8 };

typedef struct census {
    int64_t first[MAX_FUNCTIONS], second[MAX_FUNCTIONS];
} census;

/** All that one process does. */
typedef void life(const scenario *s, call_mode mode, fault f, census *calls);

/* Tables of handles and events are never freed. */
static void shut_down(trial *t)
{
    trial_close(t);
    world_stop();
    for (resource r = MAPPINGS; r < RESOURCES; r++)
        CHECKF(held[r] <= 0, "%lld %s outlive shutdown", (long long)held[r], resource_names[r]);
}

static void start_up(const scenario *s, call_mode mode, fault f, census *calls)
{
    gw_init_options options = {sizeof options, GW_THREAD_MULTIPLE, NULL};
    gpu_open();
    inject_begin(f);
    gw_status status = gw_init(&options);
    for (int i = 0; i < WARMING_CALLS && status == GW_OK; i++)
        status = gw_barrier(WORLD, READY);
    inject_end(calls ? calls->first : NULL);
    if (status != GW_OK)
        CHECK_CONTAINS(gw_error_message(), "gw_");
    /* Once MPI has been shut down again, it can't be started. */
    if (status != GW_OK && gw_init(&options) == GW_ERR_STATE) {
        CHECK_EQ(held[MPI_ITSELF], 0);
        return;
    }
    world_start();
    trial t = trial_open(s, mode);
    trial_run(&t, NO_FAULT, NULL);
    shut_down(&t);
}

/* With a call in flight, whose stream is held. */
static void finalize(const scenario *s, call_mode mode, fault f, census *calls)
{
    (void)mode;
    int32_t state = GW_STATE_RUNNING;
    gw_comm copy = GW_NULL;
    world_start();
    array a = owned_by(my_numbers(BLOCK, s->count), 1);
    MUST(gw_comm_dup(WORLD, &copy));
    MUST(gw_allreduce_enqueue(&a.view, &a.view, GW_SUM, copy, new_stream(), NULL));
    MUST(gw_release(copy));
    MUST(gw_release(a.view.buffer));
    inject_begin(f);
    if (gw_finalize() != GW_OK)
        CHECK_CONTAINS(gw_error_message(), "gw_finalize: ");
    inject_end(calls ? calls->first : NULL);
    MUST(gw_state(&state));
    CHECK_EQ(state, GW_STATE_FINALIZED);
    CHECK_EQ(collect(), 1);
    CHECK_EQ(held[MPI_ITSELF], 0);
}

static void first_run(const scenario *s, call_mode mode, fault f, census *calls)
{
    world_start();
    trial t = trial_open(s, mode);
    trial_run(&t, f, calls ? calls->first : NULL);
    holdings_now();
    trial_run(&t, NO_FAULT, calls ? calls->second : NULL);
    shut_down(&t);
}

static void in_a_new_process(life *live, const scenario *s, call_mode mode, fault f, census *calls)
{
    int status = 0;
    check_step("call %d of %s fails", f.nth, f.nth > 0 ? function_name(f.function) : "nothing");
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        check_state.failed_checks = 0;
        alarm(CHECK_HANG_SECONDS / 2);
        live(s, mode, f, calls);
        exit(check_state.failed_checks > 0);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECKF(status == 0, "the process ended with wait status %#x", status);
}

static void sweep(life *live, const scenario *s, call_mode mode)
{
    int faults = 0;
    census *calls =
        mmap(NULL, sizeof *calls, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (calls == MAP_FAILED)
        give_up("out of memory");
    in_a_new_process(live, s, mode, NO_FAULT, calls);
    for (fault f = {0}; f.function < function_count(); f.function++) {
        int64_t first = calls->first[f.function];
        if (first <= calls->second[f.function])
            continue;
        for (f.nth = 1; f.nth <= first && f.nth <= MOST_CALLS; f.nth++, faults++)
            in_a_new_process(live, s, mode, f, NULL);
    }
    CHECK(faults > 0);
    printf("# %d faults\n", faults);
    munmap(calls, sizeof *calls);
    check_end();
}

int cold_main(int argc, char **argv)
{
    if (check_is_chosen("start-up", argc, argv)) {
        check_begin("start-up");
        sweep(start_up, &scenarios[0], BLOCKING);
    }
    if (check_is_chosen("shutdown", argc, argv)) {
        check_begin("shutdown");
        sweep(finalize, &scenarios[0], BLOCKING);
    }
    for (const scenario *s = scenarios; s < scenarios + scenario_count; s++)
        for (call_mode mode = 0; mode < MODES; mode++)
            if (begin_if_chosen(s, mode, argc, argv))
                sweep(first_run, s, mode);
    return check_finish(argc, argv);
}
