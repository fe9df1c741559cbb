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

#define HIP(name, ...) CHECK_EQ((__extension__(int (*)()) gpu_symbol(#name))(__VA_ARGS__), 0)

/* As Julia and PyTorch do it, through the runtime's own handle, which goes round an MPI's hipFree.
 */
static inline void free_unseen(array *a)
{
    void *pool = NULL;
    barrier();
    if (a->memory == GW_MEMORY_POOL) {
        HIP(hipFreeAsync, a->data, NULL);
        HIP(hipDeviceSynchronize);
        HIP(hipDeviceGetDefaultMemPool, &pool, 0);
        HIP(hipMemPoolTrimTo, pool, (size_t)0);
    } else {
        HIP(hipFree, a->data);
    }
    a->is_lent = true;
    array_free(a);
}

#endif
