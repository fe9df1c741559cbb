#include "tool/check/trial.h"

#include "tool/array.h"
#include "tool/guard.h"
#include "tool/session.h"

#define SMALL     8
#define LARGE     (INT64_C(1) << 16) /* 512 KiB: past MPI's eager limits, and Gangway's thresholds */
#define RANK_STEP 8192
#define MARGIN    INT64_C(512) /* blank elements on each side of the views */
#define BLANK     (-1.0)

static struct array sends[MEMORY_KINDS], recvs[MEMORY_KINDS];
static double *on_host;
static struct operands operands;

struct trial {
    const struct operation *operation;
    gw_memory memory;
    int64_t count; /* in one block */
    int64_t run;   /* as in array_view */
    int64_t salt;  /* so that what an earlier trial left in scratch memory is wrong */
};

static int64_t capacity(void)
{
    return array_span(MAX(LARGE, (int64_t)SMALL * session.ranks), 1) + 2 * MARGIN;
}

bool trial_prepare(gw_memory memory, char *why, size_t why_capacity)
{
    if (!on_host) {
        on_host = allocate((size_t)capacity(), sizeof *on_host);
        operands.sends = allocate((size_t)session.ranks, sizeof(gw_view));
        operands.recvs = allocate((size_t)session.ranks, sizeof(gw_view));
        operands.counts = allocate((size_t)session.ranks, sizeof(int64_t));
    }
    int32_t failed = array_create(memory, capacity(), &sends[memory]) != GW_OK ||
                     array_create(memory, capacity(), &recvs[memory]) != GW_OK;
    snprintf(why, why_capacity, "%s", failed ? gw_error_message() : "another rank can't have it");
    session_agree(&failed, GW_I32, 1);
    return !failed;
}

void trial_finish(void)
{
    for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++) {
        array_destroy(&sends[memory]);
        array_destroy(&recvs[memory]);
    }
}

/* Whole numbers, whose sums are exact in any order and have a closed form. */
static double sent(const struct trial *trial, int64_t rank, int64_t index)
{
    return (double)((index + trial->salt) % (RANK_STEP - 1) + RANK_STEP * rank);
}

static double sum_below(const struct trial *trial, int64_t ranks, int64_t index)
{
    return (double)ranks * (sent(trial, 0, index) + sent(trial, ranks - 1, index)) / 2;
}

static double expected(const struct trial *trial, int64_t block, int64_t index)
{
    const struct operation *operation = trial->operation;
    int64_t rank = session.rank;
    index += operation->sends_to_each ? rank * trial->count : 0;
    if (operation->receivers == (rank == 0 ? ALL_BUT_ROOT : ONLY_ROOT))
        return BLANK;
    switch (operation->source) {
    case PREVIOUS_RANK:
        return sent(trial, (rank > 0 ? rank : session.ranks) - 1, index);
    case THE_ROOT:
        return sent(trial, 0, index);
    case EACH_RANK:
        return sent(trial, block, index);
    case SUM_OF_ALL:
        return sum_below(trial, session.ranks, index);
    case SUM_TO_HERE:
        return sum_below(trial, rank + 1, index);
    case SUM_BEFORE_HERE:
        return sum_below(trial, rank, index);
    }
    return BLANK;
}

static int64_t send_count(const struct trial *trial)
{
    return trial->count * (trial->operation->sends_to_each ? session.ranks : 1);
}

static int64_t recv_count(const struct trial *trial)
{
    return trial->count * (trial->operation->source == EACH_RANK ? session.ranks : 1);
}

/* The elements that are watched. An MPI that overruns recv tends to write as much as was sent. */
static int64_t watched(const struct trial *trial)
{
    return array_span(MAX(send_count(trial), recv_count(trial)), trial->run) + 2 * MARGIN;
}

static gw_view view_of(const struct array *array, int64_t block, int64_t count, int64_t run)
{
    gw_view view = array_view(array, block, count, run);
    view.offset += MARGIN * (int64_t)sizeof(double);
    return view;
}

static void set_up(const struct trial *trial)
{
    const struct array *send = &sends[trial->memory];
    const struct array *recv = &recvs[trial->memory];
    for (int64_t i = 0; i < watched(trial); i++)
        on_host[i] = BLANK;
    array_write(recv, on_host, watched(trial));
    for (int64_t i = 0; i < send_count(trial); i++)
        on_host[MARGIN + array_span(i, trial->run)] = sent(trial, session.rank, i);
    array_write(send, on_host, watched(trial));

    operands.send = view_of(send, 0, send_count(trial), trial->run);
    operands.recv = view_of(recv, 0, recv_count(trial), trial->run);
    for (int32_t rank = 0; rank < session.ranks; rank++) {
        operands.sends[rank] = view_of(send, rank, trial->count, trial->run);
        operands.recvs[rank] = view_of(recv, rank, trial->count, trial->run);
        operands.counts[rank] = trial->count;
    }
}

static void verify(const struct trial *trial, struct result *result)
{
    int64_t step = array_span(1, trial->run);
    int64_t span = step * recv_count(trial);
    int64_t first = -1;
    double wanted = 0;
    bool arrived = false;
    const double *got = on_host + MARGIN;
    array_read(&recvs[trial->memory], on_host, watched(trial));
    for (int64_t i = -MARGIN; i < watched(trial) - MARGIN; i++)
        if ((i < 0 || i >= span) && got[i] != BLANK) {
            result->outcome = WRONG;
            APPEND(result->detail, "", "it reported success, but wrote %s recv",
                   i < 0 ? "before" : "after");
            return;
        }
    for (int64_t block = 0, i = 0; i < span; block++)
        for (int64_t index = 0; index < trial->count; index++)
            for (int64_t gap = 0; gap < step; gap++, i++) {
                double value = gap ? BLANK : expected(trial, block, index);
                arrived |= got[i] != BLANK;
                if (got[i] != value && first < 0) {
                    first = i;
                    wanted = value;
                }
            }
    result->outcome = first < 0 ? PASSED : WRONG;
    if (first >= 0 && !arrived)
        APPEND(result->detail, "", "it reported success, but nothing arrived");
    else if (first >= 0)
        APPEND(result->detail, "", "it reported success, but element %" PRId64 " is %g, not %g",
               first, got[first], wanted);
}

static struct result run_here(const struct trial *trial)
{
    struct result result = {0};
    gw_route routes[2];
    set_up(trial);
    if (trial->memory >= GW_MEMORY_DEVICE)
        guard_cover(sends[trial->memory].base, recvs[trial->memory].base,
                    (size_t)capacity() * sizeof(double));
    gw_status status = operation_run(trial->operation, &operands);
    if (guard_uncover()) {
        result.outcome = FAULTED;
        APPEND(result.detail, "",
               "MPI touched the memory with the CPU, which would crash a program");
    } else if (status != GW_OK) {
        result.outcome = FAILED;
        APPEND(result.detail, "", "%s", gw_error_message());
        /* If the others are still waiting for this rank, the watchdog has to tell why. */
        guard_step("%s with %s memory, in which rank %d got an error (%s),", trial->operation->name,
                   memory_names[trial->memory], session.rank, result.detail);
    } else {
        MUST(gw_route_last(&routes[0], &routes[1]));
        result.route = MAX(routes[0], routes[1]);
        char reason[sizeof result.detail];
        MUST(gw_query("route.last", sizeof reason, reason));
        verify(trial, &result);
        if (result.outcome == PASSED)
            APPEND(result.detail, "", "%s", reason);
    }
    return result;
}

/* The worst outcome and the longest route, each with the words of the first rank that had it. */
static struct result agree(const char *name, struct result own)
{
    int64_t ranks = session.ranks;
    int64_t precedence = ranks - 1 - session.rank;
    int64_t values[] = {own.outcome * ranks + precedence, own.route * ranks + precedence};
    session_agree(values, GW_I64, COUNT_OF(values));
    struct result result = {(enum outcome)(values[0] / ranks), (gw_route)(values[1] / ranks), ""};
    bool passed = result.outcome == PASSED;
    if (passed && result.route <= GW_ROUTE_DIRECT)
        return result;
    int32_t witness = (int32_t)(ranks - 1 - values[passed] % ranks);
    gw_view view = session_view(own.detail, GW_U8, sizeof own.detail);
    MUST(gw_bcast(&view, witness, GW_COMM_WORLD, GW_STREAM_NONE));
    if (!passed)
        APPEND(result.detail, "", "%s, on rank %d: ", name, witness);
    APPEND(result.detail, "", "%s", own.detail);
    return result;
}

struct result trial_run(const struct operation *operation, gw_memory memory, gw_comm comm,
                        const char *route, bool direct, bool verbose)
{
    static int64_t trials;
    bool blocks = operation->sends_to_each || operation->source == EACH_RANK;
    int64_t large = blocks ? MAX(SMALL, LARGE / session.ranks) : LARGE;
    struct result result = {.outcome = PASSED};
    struct result small = {0};
    operands.comm = comm;
    for (int i = 0; i < (direct ? 2 : 3) && result.outcome == PASSED; i++) {
        struct trial trial = {operation, memory, i == 1 ? large : SMALL, i == 2, ++trials};
        char name[128] = "";
        APPEND(name, "", "%s with %s memory (%s, %" PRId64 " %sbytes)", operation->name,
               memory_names[memory], route, recv_count(&trial) * (int64_t)sizeof(double),
               trial.run ? "strided " : "");
        guard_step("%s", name);
        if (verbose && session.rank == 0)
            fprintf(stderr, "trying %s\n", name);
        /* Or Gangway would stage it where that is quicker, and MPI would never be tried. */
        if (direct && i == 1 && small.route != GW_ROUTE_STAGED)
            MUST(gw_configure("route", "direct,mpi"));
        result = agree(name, run_here(&trial));
        small = i == 0 ? result : small;
    }
    result.route = small.route;
    return result.outcome == PASSED ? small : result;
}
