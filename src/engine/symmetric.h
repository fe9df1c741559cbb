/* The user's symmetric heaps: their handles, their allocations, and how long they live. */
#ifndef GW_ENGINE_SYMMETRIC_H
#define GW_ENGINE_SYMMETRIC_H

#include "engine/team.h"
#include "heap/arena.h"

/* The handle and each allocation hold a reference. */
struct symmetric {
    struct slot slot;
    struct heap *heap;
    struct arena arena;
    struct communicator *comm;
    int64_t number;   /* among the communicator's heaps */
    struct lane lane; /* orders its barriers */

    struct symmetric *next;
    struct inbox_link link;
};

extern struct handle_table symmetric_table;

/* Both are collective. `ready` is how this rank's arguments checked out; all ranks get a failure.
 */
gw_status symmetric_create(struct communicator *comm, gw_status ready, gw_memory memory,
                           int64_t bytes, gw_heap *handle);
gw_status symmetric_allocate(struct symmetric *symmetric, gw_status ready, int64_t bytes,
                             void **base, gw_buffer *buffer);

/* The heap of `comm` that holds `bytes` at `low`, or null. It lives as long as that memory. */
const struct symmetric *symmetric_find(const struct communicator *comm, const void *low,
                                       int64_t bytes);

/* Free the heaps and communicators that have been released. Like hipFree, it may wait for the
 * device. */
void symmetric_sweep(void);

#endif
