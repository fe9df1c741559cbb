/*
 * A record of the device allocations that Gangway has been shown. Thread-safe.
 *
 * An MPI maps a peer's device memory by IPC, and keeps the mapping under its address. So it matters
 * whether memory can be exported, and whether other memory had its address before.
 */
#ifndef GW_DEVICE_ALLOCATION_H
#define GW_DEVICE_ALLOCATION_H

#include "device/runtime.h"

struct allocation_facts {
    const char *base;
    int64_t bytes;
    bool exportable;
    /*
     * OpenMP or OpenACC allocated it under HIP's feet. HSA can export it, but hipIpcGetMemHandle
     * can't. Its extent is unknown, so it is taken for the one byte asked about, and not recorded.
     */
    bool foreign;
    bool first_seen; /* true once for each allocation */
    /*
     * It overlaps an exportable allocation that was examined and has been freed. A block that a
     * pool hands out again is no such case: HIP keeps its buffer id, and CUDA's can't be exported.
     */
    bool reuses_address;
};

/* For device or pool memory of any device. One that is known costs one query and a look-up. */
gw_status allocation_examine(const void *pointer, struct allocation_facts *facts);

/* For a new allocation, without examining it: false only if `reuses_address` would be. */
bool allocation_may_reuse_address(const void *base, int64_t bytes);

/* The allocation at `base` is about to be freed in MPI's sight, so its address stays usable. */
void allocation_forget(const void *base);

#endif
