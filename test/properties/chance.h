/* Seeded chance. A case draws everything from its own seed, so that the seed alone replays it. */
#ifndef TEST_CHANCE_H
#define TEST_CHANCE_H

#include <stdlib.h>

#include "world.h"

typedef struct chance {
    uint64_t state;
} chance;

/** `which` tells apart the independent draws of one case. */
static inline chance chance_of(int64_t seed, int which)
{
    return (chance){scramble(scramble((uint64_t)seed) + (uint64_t)which)};
}

/** One of 0 to `limit` - 1. */
static inline int below(chance *c, int64_t limit)
{
    return (int)(scramble(c->state++) % (uint64_t)limit);
}

static inline bool one_in(chance *c, int cases)
{
    return below(c, cases) == 0;
}

#define ONE_OF(c, array) ((array)[below(c, LENGTH(array))])

static inline int64_t number_from(const char *variable, int64_t usual)
{
    const char *text = getenv(variable);
    char *end = NULL;
    int64_t number = text ? strtoll(text, &end, 10) : usual;
    if (text && (end == text || *end || number < 1))
        give_up("%s is \"%s\", not a positive number", variable, text);
    return number;
}

/** Run `usual` cases, or GANGWAY_TEST_CASES, with the seeds from GANGWAY_TEST_SEED on. */
static inline void run_cases(void (*run)(int64_t seed), int64_t usual)
{
    int64_t first = number_from("GANGWAY_TEST_SEED", 1);
    int64_t count = number_from("GANGWAY_TEST_CASES", usual);
    for (int64_t seed = first; seed - first < count; seed++) {
        check_step("seed %lld", (long long)seed);
        run(seed);
        if (check_state.failed_checks > 0)
            give_up("replay it with GANGWAY_TEST_SEED=%lld GANGWAY_TEST_CASES=1", (long long)seed);
    }
}

#endif
