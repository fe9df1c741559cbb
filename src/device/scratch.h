/*
 * Pools of scratch memory: host, pinned, and device memory for each device. Thread-safe.
 *
 * Freeing GPU or pinned memory waits for the whole device, so blocks are kept until scratch_trim.
 * Each allocation of device memory is an IPC handle, of which an MPI keeps only so many (Cray MPICH
 * 50), so device blocks are cut from a few slabs.
 */
#ifndef GW_DEVICE_SCRATCH_H
#define GW_DEVICE_SCRATCH_H

#include "base/status.h"

struct scratch {
    char *data;
    int64_t bytes;
    struct scratch *next; /* the holder's to use, for a chain that scratch_give takes whole */
    struct slab *slab;
    int32_t size_class;
};

/* A block of at least `bytes`. For device memory, `device` must be current. */
gw_status scratch_take(gw_memory memory, int32_t device, int64_t bytes, struct scratch **block);

/*
 * From now on, while a route is forced that can't be staged, cut device blocks only from slabs that
 * lie where no memory is known to have been freed.
 */
void scratch_vet_addresses(void);

/* Whether the device allocation at `base` is a slab, and not one of those. */
bool scratch_is_unvetted(const void *base);

/* Hand back the chain at `*chain`, if any, and clear the pointer. Never frees. */
void scratch_give(struct scratch **chain);

/* Free the slabs of which nobody holds a block. */
gw_status scratch_trim(void);

struct scratch_usage {
    int64_t bytes; /* allocated now */
    int64_t peak;  /* since the last scratch_trim */
};

struct scratch_usage scratch_usage(void);

#endif
