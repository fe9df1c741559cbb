#include "tool/bench/measure.h"

#include "tool/guard.h"
#include "tool/survey.h"

#include <dlfcn.h>
#include <limits.h>
#include <time.h>

#define MOST_ITERATIONS (INT64_C(1) << 20)

enum contender { GANGWAY, PLAIN, CONTENDERS };

static const struct plain_module *module;
static const char staged_by_hand[] = "staged";

struct contest {
    struct workload *work;
    struct plain *plain;
    struct array host_send, host_recv;
};

void measure_prepare(void)
{
    /* It lies beside the library, whose static texts lie in it. */
    Dl_info library;
    const char *slash =
        dladdr(gw_status_name(GW_OK), &library) ? strrchr(library.dli_fname, '/') : NULL;
    char path[PATH_MAX] = "";
    if (slash)
        APPEND(path, "", "%.*s", (int)(slash - library.dli_fname), library.dli_fname);
    APPEND(path, "/", "libgangway_plain_%s.so", survey_fact("mpi.family"));
    void *handle = dlopen(path, RTLD_NOW);
    module = handle ? dlsym(handle, PLAIN_SYMBOL) : NULL;
    if (!module || module->version != PLAIN_VERSION)
        quit(EXIT_FAULT, "can't load the plain MPI calls: %s; build and install Gangway again",
             module ? "they are another version's" : dlerror());
}

const char *measure_method(const struct workload *work, bool mpi_takes_it)
{
    bool on_host = work->memory < GW_MEMORY_MANAGED;
    if (work->layout == CONTIGUOUS)
        return mpi_takes_it ? "direct" : staged_by_hand;
    if (work->pattern == ALLREDUCE)
        return on_host ? "loop" : NULL;
    return mpi_takes_it ? "datatype" : NULL;
}

static void copy(void *to, const void *from, int64_t bytes)
{
    MUST(gw_copy(to, from, bytes, GW_STREAM_NONE));
}

static void open_plain(struct contest *contest, const char *method)
{
    const struct workload *work = contest->work;
    struct plain_case what = {.pattern = work->pattern,
                              .send = work->send.base,
                              .recv = work->recv.base,
                              .count = (int)work->count,
                              .run = (int)work->run};
    MUST(gw_comm_to_fortran(work->grid ? work->grid : work->comm, &what.comm));
    if (method == staged_by_hand) {
        MUST(array_create(GW_MEMORY_PINNED, work->send_span, &contest->host_send));
        MUST(array_create(GW_MEMORY_PINNED, work->recv_span, &contest->host_recv));
        what.host_send = contest->host_send.base;
        what.host_recv = contest->host_recv.base;
        what.copy = copy;
    }
    if (!(contest->plain = module->open(&what)))
        quit(EXIT_FAULT, "out of memory");
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The slowest rank's time. */
static double sample(const struct contest *contest, enum contender who, int64_t iterations)
{
    guard_renew();
    MUST(gw_barrier(GW_COMM_WORLD, GW_STREAM_NONE));
    double start = now();
    if (who == GANGWAY)
        workload_run(contest->work, iterations);
    else
        module->run(contest->plain, iterations);
    double seconds = MAX(now() - start, 1e-9);
    session_agree(&seconds, GW_F64, 1);
    return seconds;
}

/* Which also warms it up. The better of two tries counts, so that one hiccup can't end it early. */
static int64_t calibrate(const struct contest *contest, enum contender who, double wanted)
{
    for (int64_t iterations = 1;; iterations *= 4) {
        double seconds = sample(contest, who, iterations);
        if (seconds >= wanted / 4) {
            double again = sample(contest, who, iterations);
            seconds = MIN(seconds, again);
        }
        if (seconds >= wanted / 4 || iterations >= MOST_ITERATIONS)
            return (int64_t)MIN(1 + (double)iterations * wanted / seconds, MOST_ITERATIONS);
    }
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(const double *sorted, int count, double fraction)
{
    double place = fraction * (count - 1);
    int below = (int)place;
    return sorted[below] + (place - below) * (sorted[MIN(below + 1, count - 1)] - sorted[below]);
}

static struct timing summarise(double *seconds, int count, int64_t iterations, int messages)
{
    double calls = (double)iterations * messages;
    qsort(seconds, (size_t)count, sizeof *seconds, by_value);
    return (struct timing){quantile(seconds, count, 0.5) / calls,
                           quantile(seconds, count, 0.25) / calls,
                           quantile(seconds, count, 0.75) / calls, count, iterations};
}

/* Times mean nothing unless both do the same. */
static void rehearse(const struct contest *contest, struct row *row)
{
    workload_reset(contest->work);
    row->taken = gw_route_name(workload_route(contest->work));
    MUST(gw_query("protocol", sizeof row->protocol, row->protocol));
    if (!contest->plain)
        return;
    uint64_t digest = workload_digest(contest->work);
    workload_reset(contest->work);
    module->run(contest->plain, 1);
    if (workload_digest(contest->work) != digest)
        quit(EXIT_FAULT,
             "Gangway and plain MPI delivered different data in %s (%s, %s memory, %" PRId64
             " bytes); run `gangway check`",
             row->operation, row->layout, row->memory, row->bytes);
}

void measure(struct workload *work, struct effort effort, struct row *row)
{
    static double seconds[CONTENDERS][MOST_SAMPLES];
    struct timing *timings[] = {&row->gangway, &row->plain};
    struct contest contest = {.work = work};
    int64_t iterations[CONTENDERS] = {0};
    int contenders = row->method ? CONTENDERS : 1;
    workload_open(work);
    if (row->method)
        open_plain(&contest, row->method);
    rehearse(&contest, row);
    for (int who = 0; who < contenders; who++)
        iterations[who] = calibrate(&contest, who, effort.seconds);

    /* In the order ABBA, so that neither gains from a drift, or from the other's warm caches. */
    for (int i = 0; i < effort.samples; i++)
        for (int turn = 0; turn < contenders; turn++) {
            int who = (i + turn) % contenders;
            seconds[who][i] = sample(&contest, who, iterations[who]);
        }
    for (int who = 0; who < contenders; who++)
        *timings[who] = summarise(seconds[who], effort.samples, iterations[who],
                                  patterns[work->pattern].messages);
    if (contest.plain)
        module->close(contest.plain);
    array_destroy(&contest.host_send);
    array_destroy(&contest.host_recv);
    workload_close(work);
}
