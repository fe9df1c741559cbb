/* What the tests on many ranks share. */
#ifndef TEST_LARGE_H
#define TEST_LARGE_H

#include "numbers.h"
#include "unit.h"

enum { MOST_RANKS = 32 };

/** The first ranks of the world. On the others, `comm` is GW_NULL. */
typedef struct team {
    gw_comm comm;
    int32_t size;
} team;

/** One that has settled on `protocol` and `chunk`, or on the default for null. */
team team_new(int32_t size, const char *protocol, const char *chunk);
void team_free(team t);

#endif
