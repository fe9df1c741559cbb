/*
 * Count the calls that a scenario makes, and then make each fail in turn. After each, the same call
 * must work on the same communicator, and Gangway must hold no more than before.
 *
 * A rank that fails once a transfer is under way leaves its peers waiting, as in MPI. So a job of
 * one rank takes every fault, a larger one takes the same fault on all ranks, and where Gangway
 * promises to tell the others it also takes the fault on each rank alone.
 */
#include "programs.h"

enum { EVERY_RANK = -1, MOST_CALLS = 24, MOST_POLLS = 8 };

static bool is_one_of(int function, const char *names)
{
    char word[96];
    (void)snprintf(word, sizeof word, " %s ", function_name(function));
    return strstr(names, word) != NULL;
}

/* How often these are called depends on timing, so the ranks would fail at different steps. */
#define POLLS                                                                                      \
    " hipEventElapsedTime hipEventSynchronize hipThreadExchangeStreamCaptureMode "                 \
    " cuEventQuery cuThreadExchangeStreamCaptureMode MPI_Improbe MPI_Iprobe "

/* What these fail to free, nothing can. */
#define FREES                                                                                      \
    " hipFree hipHostFree hipIpcCloseMemHandle hipStreamDestroy "                                  \
    " cuMemFree_v2 cuMemFreeHost cuIpcCloseMemHandle cuStreamDestroy_v2 "

/* The other ranks are inside the same call, and can't be told. */
#define MEETINGS " ncclCommInitRank "

static bool may_strike(const scenario *s, int function, int victim)
{
    const char *name = function_name(function);
    if (strncmp(name, "hip", 3) == 0 && gpu_is_cuda())
        return false; /* it stands for its twin in the driver */
    if (victim == EVERY_RANK)
        return world_size == 1 || !is_one_of(function, POLLS);
    return world_size > 1 && s->shared && strncmp(name, s->shared, strlen(s->shared)) == 0 &&
           strncmp(name, "MPI_", 4) != 0 && !is_one_of(function, MEETINGS);
}

/* MPI's module keeps a datatype for each size of message, first made if a plan falls back on MPI.
 */
static bool has_new_datatype(const holdings *before, const holdings *after)
{
    int64_t has = after->of[MPI_TYPES] == before->of[MPI_TYPES] + 1;
    take_largest(&has, 1);
    return has;
}

static bool try_fault(trial *t, fault f, int victim, const holdings *growth, holdings *before)
{
    check_step("call %d of %s fails on %s", f.nth, function_name(f.function),
               victim == EVERY_RANK   ? "every rank"
               : victim == world_rank ? "this rank"
                                      : "another rank");
    bool is_victim = victim == EVERY_RANK || victim == world_rank;
    bool failed = false;
    holdings after;
    for (int run = 0; run < 2; run++) { /* a leak would show in the second run too */
        failed = trial_run(t, is_victim ? f : (fault){f.function, -1}, NULL);
        trial_run(t, NO_FAULT, NULL);
        after = holdings_now();
        if (run > 0 || !has_new_datatype(before, &after))
            break;
        before->of[MPI_TYPES] = after.of[MPI_TYPES];
    }
    /* A rank that has joined RCCL can't leave alone, if it fails to hear from the others. */
    if (failed && is_one_of(f.function, " MPI_Allreduce ") && growth->of[HOST_BLOCKS] > 0)
        *before = after;
    else
        for (int i = 0; i < HOLDINGS; i++)
            before->of[i] += growth->of[i] * (failed ? 1 : 2);
    if (is_one_of(f.function, FREES)) {
        before->of[DEVICE_BYTES] = after.of[DEVICE_BYTES];
        before->of[STREAMS] = after.of[STREAMS];
    }
    check_holdings(before, &after);
    *before = after;
    return failed;
}

static void sweep(const scenario *s, call_mode mode)
{
    int64_t calls[MAX_FUNCTIONS] = {0};
    int64_t errors = 0;
    int faults = 0;
    trial t = trial_open(s, mode);
    trial_run(&t, NO_FAULT, NULL);
    holdings growth = holdings_now();
    trial_run(&t, NO_FAULT, calls);
    holdings before = holdings_now();
    /* Only RCCL's communicators are kept until shutdown. */
    if (s->action != &a_protocol || s->protocol != GW_PROTOCOL_RCCL)
        check_holdings(&growth, &before);
    for (int i = 0; i < HOLDINGS; i++)
        growth.of[i] = before.of[i] - growth.of[i];

    take_largest(calls, MAX_FUNCTIONS);
    for (fault f = {0}; f.function < function_count(); f.function++) {
        int most = is_one_of(f.function, POLLS) ? MOST_POLLS : MOST_CALLS;
        for (f.nth = 1; f.nth <= calls[f.function] && f.nth <= most; f.nth++)
            for (int victim = EVERY_RANK; victim < world_size; victim++)
                if (may_strike(s, f.function, victim)) {
                    errors += try_fault(&t, f, victim, &growth, &before);
                    faults++;
                }
    }
    trial_close(&t);
    check_step("at the end");
    CHECKF(errors > 0 || faults == 0, "none of %d faults gave an error", faults);
    if (world_rank == 0)
        printf("# %d faults, %lld errors\n", faults, (long long)errors);
}

/* A call on an idle stream takes no event, so the pool could else grow at any time. */
static void fill_the_pool_of_events(void)
{
    gw_request requests[8];
    gw_stream stream = NULL;
    MUST(gw_stream_create(&stream));
    sim.stream_hold(stream);
    for (int i = 0; i < LENGTH(requests); i++)
        MUST(gw_ibarrier(GW_COMM_SELF, stream, &requests[i]));
    sim.stream_release(stream);
    MUST(gw_waitall(LENGTH(requests), requests, NULL, 0));
    MUST(gw_stream_destroy(stream));
}

int sweep_main(int argc, char **argv)
{
    world_start();
    inject_spares_mpi = !mode_returns_at_once(ENQUEUED);
    /* The world's first collective sets it up. */
    for (int i = 0; i < WARMING_CALLS; i++)
        barrier();
    fill_the_pool_of_events();
    for (const scenario *s = scenarios; s < scenarios + scenario_count; s++)
        for (call_mode mode = 0; mode < MODES; mode++)
            if (trial_is_possible(s, mode) && begin_if_chosen(s, mode, argc, argv)) {
                sweep(s, mode);
                check_end();
            }
    check_finish(argc, argv);
    return world_stop();
}
