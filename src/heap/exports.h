/*
 * Blocks of host or device memory that this process owns, and that any peer on the node may map by
 * their address: see imports.h. They are cut from a few slabs, so thousands take only a handful of
 * descriptors, mappings and IPC handles. Thread-safe.
 */
#ifndef GW_HEAP_EXPORTS_H
#define GW_HEAP_EXPORTS_H

#include "device/runtime.h"
#include "heap/shm.h"

#include <stdatomic.h>

/* Each slab starts with this in shared host memory. For a slab on a device, that is all of it. */
struct slab_head {
    _Atomic int32_t importers; /* device memory may be freed only once they have unmapped it */
    _Atomic bool abandoned;    /* by its owner, so that no block of it will be offered again */
};

/* Plain data, for sending to a peer. */
struct export_address {
    struct shm_handle shm;
    int64_t shm_bytes, offset;
    struct ipc_handle ipc;
};

struct exported {
    char *data; /* aligned to a pair of cache lines, and not cleared */
    struct export_slab *slab;
    struct exported *next;
    int32_t size_class;
};

/* `device` is GW_DEVICE_AUTO for host memory, and must be current otherwise. */
gw_status export_take(int32_t device, int64_t bytes, struct exported **block);

struct export_address export_address(const struct exported *block);

/* Hand back `*block`, if any, once no peer will touch it, and clear the pointer. Never frees. */
void export_give(struct exported **block);

/* The block at `address` if it is this process's own, or null. */
char *export_find(const struct export_address *address);

/* Free the slabs that nobody uses. That waits for their devices. */
void exports_trim(void);

#endif
