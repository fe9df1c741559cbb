/*
 * The allocations in a heap. Ranks release one whenever they like, which a collector decides; its
 * room is free once they have agreed that all have. So every rank keeps the same list.
 */
#ifndef GW_HEAP_ARENA_H
#define GW_HEAP_ARENA_H

#include "heap/heap.h"

struct allocation {
    struct allocation *next;
    int64_t offset, bytes;
    _Atomic bool released; /* by this rank; any thread may set it */
    bool idle;             /* released, and no work on this rank's GPU still uses it */
    void *holder;          /* the caller's */
};

struct arena {
    struct allocation *first; /* by offset */
};

/* Mark the released allocations as idle, after waiting for the device if there are new ones. */
gw_status arena_settle(struct arena *arena, const struct heap *heap);

/*
 * Collective, with the same failure on each rank; `ready` is this rank's status so far. The memory
 * is zero, and on every rank.
 */
gw_status arena_allocate(struct arena *arena, const struct heap *heap, struct group group,
                         gw_status ready, int64_t bytes, struct allocation **allocation);

void arena_close(struct arena *arena);

#endif
