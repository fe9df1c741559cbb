/* Running tests on several ranks, and checks of Gangway's statuses. */
#ifndef TEST_WORLD_H
#define TEST_WORLD_H

#include <gangway.h>

#include "check.h"

#define WORLD GW_COMM_WORLD

enum { MAX_RANKS = 8 };

extern int32_t world_rank, world_size;

/** MAX_RANKS, unless a program that sizes nothing by that raises it before world_start. */
extern int32_t world_most_ranks;

/**
 * Choose a GPU if there is one, start Gangway, and report each test for all ranks together.
 * GANGWAY_TEST_THREADS names the thread level to ask for: funneled, serialized or multiple.
 */
void world_start(void);

/** Stop Gangway, and return the program's exit status. */
int world_stop(void);

/** Fail the running test and end the job, where going on would leave other ranks waiting. */
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);

/** Give up unless `call` succeeds. */
#define MUST(call) must_succeed(call, #call, __FILE__, __LINE__)
void must_succeed(gw_status status, const char *call, const char *file, int line);

/** Check that `call` returns `expected`, with a message that has each of the remaining strings. */
#define CHECK_FAILS(call, expected, ...)                                                           \
    check_failure(call, expected, (const char *const[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)
void check_failure(gw_status status, gw_status expected, const char *const *words, const char *file,
                   int line);

/** What gw_query says; valid until the next call. */
const char *query(const char *key);

/** Zeroed host memory, or the end of the job. */
void *allocate(int64_t bytes);

/** Scramble the bits of `x`: the one source of chance, so that every run can be repeated. */
static inline uint64_t scramble(uint64_t x)
{
    x = (x + 1) * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return x ^ x >> 29;
}

#endif
