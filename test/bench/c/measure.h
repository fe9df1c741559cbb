/* Times the ways of doing one piece of work against each other, on two ranks. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <gangway.h>
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#define MUST(call)                                                                                 \
    do {                                                                                           \
        if ((call) != GW_OK)                                                                       \
            die("%s: %s", #call, gw_error_message());                                              \
    } while (0)

extern int rank, peer;
extern double seconds_per_row;
extern const char *row_name;

/* Measures the rows WORKER/NAME/ARGUMENT. Each program has a list, which ends with a null name. */
typedef struct family {
    const char *name; /* with a slash on each side */
    void (*run)(const char *argument);
} family;

extern const family families[];

/* What the program asks of MPI. */
extern const int thread_level;

enum { MAX_SIDES = 4 };

/* One way of doing the work. Sides share their arrays where they can, so memory favours none. */
typedef struct side {
    const char *name;
    void (*run)(void *work);
    void *work;
    int64_t items; /* if not 0, times are for one of this many */
} side;

typedef struct contest {
    void (*spoil)(void *work); /* make the result wrong */
    bool (*is_right)(void *work);
    side sides[MAX_SIDES];
} contest;

/* Collective. Prints a line for each side, with the slowest rank's seconds in each round. */
void measure(const contest *contest);

/*
 * The same, with `use` between the calls and outside the clock. Data that nobody writes stays in
 * both cores' caches, which flatters any way of reading a peer's memory.
 */
void measure_in_use(void (*use)(void *work), const contest *contest);

/* Collective. Prints the largest `value` of any rank. */
void report_count(const char *of_side, int64_t value);

void report_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The protocol of the latest transfer. */
const char *last_protocol(void);

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
