/*
 * Pools of scratch memory: host, pinned, and device memory for each device. Thread-safe.
 *
 * Freeing GPU or pinned memory waits for the whole device, so blocks are kept until scratch_trim.
 */
#ifndef GW_DEVICE_SCRATCH_H
#define GW_DEVICE_SCRATCH_H

#include "base/status.h"

struct scratch {
    char *data;
    int64_t bytes;
    struct scratch *next; /* the holder's to use, for a chain that scratch_give takes whole */
    int32_t pool, size_class;
};

/* A block of at least `bytes`. For device memory, `device` must be current. */
gw_status scratch_take(gw_memory memory, int32_t device, int64_t bytes, struct scratch **block);

/* Hand back the chain at `*chain`, if any, and clear the pointer. Never frees. */
void scratch_give(struct scratch **chain);

/* Free the blocks that nobody holds. */
gw_status scratch_trim(void);

struct scratch_usage {
    int64_t bytes; /* allocated now */
    int64_t peak;  /* since the last scratch_trim */
};

struct scratch_usage scratch_usage(void);

#endif
