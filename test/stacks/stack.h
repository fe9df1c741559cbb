/* These tests run on two ranks of an MPI that takes the simulated device's memory in messages. */
#ifndef TEST_STACK_H
#define TEST_STACK_H

#include "unit.h"

/* Numbers enough for every MPI to use IPC. */
enum { LARGE = 1 << 19 };

static inline bool says(const char *key, const char *words)
{
    return strstr(query(key), words) != NULL;
}

static inline bool on_ob1(void)
{
    return says("mpi.transport", "ob1");
}

static inline void check_routes_were(gw_route send, gw_route recv)
{
    gw_route taken[2];
    MUST(gw_route_last(&taken[0], &taken[1]));
    CHECK_TEXT(gw_route_name(taken[0]), gw_route_name(send));
    CHECK_TEXT(gw_route_name(taken[1]), gw_route_name(recv));
}

#endif
