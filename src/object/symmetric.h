/* The user's symmetric heaps: their handles, and how long they live. */
#ifndef GW_OBJECT_SYMMETRIC_H
#define GW_OBJECT_SYMMETRIC_H

#include "heap/arena.h"
#include "object/team.h"

/* The handle and each allocation hold a reference. */
struct symmetric {
    struct slot slot;
    struct heap *heap;
    struct arena arena;
    struct communicator *comm;
    int64_t number;           /* among the communicator's heaps */
    struct sequence sequence; /* orders its barriers */

    struct symmetric *next;
    struct inbox_link link;
};

extern struct handle_table symmetric_table;

/* The heap of `comm` that holds `bytes` at `low`, or null. It lives as long as that memory. */
const struct symmetric *symmetric_find(const struct communicator *comm, const void *low,
                                       int64_t bytes);

/* Make `fresh`, a reserved slot, the record of a new heap. */
gw_heap symmetric_publish(struct symmetric *fresh, struct communicator *comm, struct heap *heap);

/* Close the records that have been released, and retire their heaps. */
void symmetric_bury(void);

#endif
