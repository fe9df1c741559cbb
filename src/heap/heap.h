/* A symmetric heap: the same amount of memory on each rank, which the ranks of a node all map. */
#ifndef GW_HEAP_HEAP_H
#define GW_HEAP_HEAP_H

#include "base/inbox.h"
#include "heap/header.h"
#include "heap/window.h"

#define HEAP_ALIGNMENT 256

struct heap {
    gw_memory memory;
    int32_t device;       /* or GW_DEVICE_AUTO */
    int64_t start, bytes; /* of the part after the header, as an offset from the base */
    gw_heap_context context;

    struct window host;   /* all of a host heap; of a device heap, just a header */
    struct window on_gpu; /* open for a device heap */
    uint64_t meetings;    /* on the host, */
    uint64_t barriers;    /* and on the device */

    bool unmapped;
    struct inbox_link link;
};

/*
 * Collective, with the same failure on each rank. `bytes` is the same on all. A device heap is on
 * `device`, or if that is GW_DEVICE_AUTO on the current one.
 */
gw_status heap_create(const struct node *node, gw_memory memory, int32_t device, int64_t bytes,
                      struct heap **heap);

/* Give it up. Local, and safe in a finalizer. */
void heap_retire(struct heap *heap);

/* Free the retired heaps that no peer maps any more. Those on `devices` wait for the device. */
void heaps_sweep(bool devices);

static inline bool heap_holds(const struct heap *heap, const void *low, int64_t bytes)
{
    uintptr_t offset = (uintptr_t)low - (uintptr_t)(heap->context.base + heap->start);
    return offset <= (uintptr_t)heap->bytes && bytes <= heap->bytes - (int64_t)offset;
}

/* Where this process sees the copy of `own` that belongs to `rank` of the node. */
static inline char *heap_peer(const struct heap *heap, const void *own, int32_t rank)
{
    const struct window *data = heap->memory == GW_MEMORY_HOST ? &heap->host : &heap->on_gpu;
    return data->peers[rank] + ((const char *)own - heap->context.base);
}

/* Zero some of this rank's part, and wait for that. */
gw_status heap_clear(const struct heap *heap, void *low, int64_t bytes);

#endif
