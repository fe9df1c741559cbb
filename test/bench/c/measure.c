#include "measure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MIN_ROUNDS = 6, MAX_ROUNDS = 2000 };

/* Long enough to hide the clock and the barrier, and short enough for most to miss an interrupt. */
#define SAMPLE_SECONDS 1e-3

int rank, peer;
double seconds_per_row;
const char *row_name = "";

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double slowest(double seconds)
{
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static double back_to_back(const side *s, int64_t calls)
{
    MPI_Barrier(MPI_COMM_WORLD);
    double start = now();
    for (int64_t i = 0; i < calls; i++)
        s->run(s->work);
    return now() - start;
}

static double sample(const side *s, void (*use)(void *), int64_t calls)
{
    /* The caches should hold what this side leaves there, and not what the last one did. */
    s->run(s->work);
    double seconds = use ? 0 : back_to_back(s, calls);
    for (int64_t i = 0; use && i < calls; i++) {
        use(s->work);
        seconds += back_to_back(s, 1);
    }
    return slowest(seconds) / (double)calls;
}

/* This also warms up. The fastest sample counts, since one that was interrupted would mislead. */
static int64_t calls_per_sample(const side *s, void (*use)(void *))
{
    double best = sample(s, use, 1);
    for (int64_t calls = 2; (double)calls * best < 2 * SAMPLE_SECONDS; calls *= 2) {
        double seconds = sample(s, use, calls);
        best = seconds < best ? seconds : best;
    }
    return (int64_t)(SAMPLE_SECONDS / best) + 1;
}

static void verify(const contest *c, const side *s)
{
    c->spoil(s->work);
    bool right = c->is_right(s->work);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD);
    if (right)
        die("the check passes before %s has run", s->name);
    s->run(s->work);
    if (!c->is_right(s->work))
        die("%s gives a wrong result", s->name);
}

void measure_in_use(void (*use)(void *work), const contest *c)
{
    static double seconds[MAX_SIDES][MAX_ROUNDS];
    int64_t calls[MAX_SIDES];
    int count = 0;
    int rounds = 0;
    for (; count < MAX_SIDES && c->sides[count].name; count++) {
        verify(c, &c->sides[count]);
        calls[count] = calls_per_sample(&c->sides[count], use);
    }

    for (double start = now(); rounds < MAX_ROUNDS; rounds++) {
        if (rounds >= MIN_ROUNDS && rounds % 2 == 0 && slowest(now() - start) > seconds_per_row)
            break;
        for (int turn = 0; turn < count; turn++) {
            int i = rounds % 2 ? count - 1 - turn : turn;
            seconds[i][rounds] = sample(&c->sides[i], use, calls[i]);
        }
    }

    for (int i = 0; i < count; i++) {
        const side *s = &c->sides[i];
        verify(c, s);
        if (rank != 0)
            continue;
        printf("time %s %s", row_name, s->name);
        for (int round = 0; round < rounds; round++)
            printf(" %.5e", seconds[i][round] / (double)(s->items ? s->items : 1));
        printf("\n");
    }
}

void measure(const contest *c)
{
    measure_in_use(NULL, c);
}

void report_count(const char *of_side, int64_t value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("count %s %s %lld\n", row_name, of_side, (long long)value);
}

void report_note(const char *format, ...)
{
    if (rank != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    printf("note %s ", row_name);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}

const char *last_protocol(void)
{
    static char name[32];
    MUST(gw_query("protocol", sizeof name, name));
    return name;
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s, on rank %d: ", row_name, rank);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\n");
    va_end(arguments);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}
