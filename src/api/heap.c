/* Entry points that make a symmetric heap, allocate in it, and describe it. */
#include "api/heap.h"

#include "onesided/heaps.h"

#include <string.h>

/* More than any address space holds, and far from overflowing. */
#define LARGEST_HEAP (INT64_C(1) << 56)

static gw_status check_creation(gw_memory memory, int64_t bytes, const gw_heap *heap)
{
    NEED(heap);
    if (memory != GW_MEMORY_HOST && memory != GW_MEMORY_DEVICE)
        return fail(GW_ERR_ARGUMENT, "memory is %d; a heap is GW_MEMORY_HOST or GW_MEMORY_DEVICE",
                    memory);
    if (bytes > LARGEST_HEAP)
        return fail(GW_ERR_NO_MEMORY, "no machine has %" PRId64 " bytes", bytes);
    return argument_check_length("bytes", bytes);
}

static gw_status create(gw_comm comm, gw_memory memory, int64_t bytes, gw_heap *heap)
{
    struct communicator *communicator = NULL;
    if (heap)
        *heap = GW_NULL;
    TRY(life_check());
    TRY(communicator_acquire(comm, &communicator));
    gw_status status =
        symmetric_create(communicator, check_creation(memory, bytes, heap), memory, bytes, heap);
    communicator_drop(communicator);
    return status;
}

gw_status gw_heap_create(gw_comm comm, gw_memory memory, int64_t bytes, gw_heap *heap)
{
    WATCH(__func__);
    return RESULT(create(comm, memory, bytes, heap));
}

static gw_status check_allocation(int64_t bytes, void **base, gw_buffer *buffer)
{
    NEED(base);
    NEED(buffer);
    *base = NULL;
    *buffer = GW_NULL;
    return argument_check_length("bytes", bytes);
}

gw_status gw_heap_allocate(gw_heap heap, int64_t bytes, void **base, gw_buffer *buffer)
{
    RETURN_ON_HEAP(
        heap, symmetric_allocate(on, check_allocation(bytes, base, buffer), bytes, base, buffer));
}

gw_status heap_find_rank(const struct symmetric *on, int32_t rank, int32_t *local)
{
    if (rank < 0 || rank >= on->comm->size)
        return fail(GW_ERR_RANK, "rank is %d, but the heap has ranks 0 to %d", rank,
                    on->comm->size - 1);
    *local = node_find(&on->comm->team->node, rank);
    return GW_OK;
}

gw_status heap_check_inside(const struct symmetric *on, const char *argument, const void *low,
                            int64_t bytes)
{
    if (!heap_holds(on->heap, low, bytes))
        return fail(GW_ERR_BOUNDS,
                    "%s is not in the heap; it must be part of this rank's own allocation there",
                    argument);
    return GW_OK;
}

static gw_status find_address(const struct symmetric *on, const void *local, int32_t rank,
                              void **address)
{
    int32_t peer = 0;
    NEED(address);
    *address = NULL;
    TRY(heap_check_inside(on, "local", local, 0));
    TRY(heap_find_rank(on, rank, &peer));
    *address = peer < 0 ? NULL : heap_peer(on->heap, local, peer);
    return GW_OK;
}

gw_status gw_heap_address(gw_heap heap, const void *local, int32_t rank, void **address)
{
    RETURN_ON_HEAP(heap, find_address(on, local, rank, address));
}

static gw_status get_context(const struct symmetric *on, gw_heap_context *context)
{
    NEED(context);
    uint32_t size = context->size;
    TRY(argument_check_size("context", NULL, size, sizeof *context, sizeof *context));
    memset(context, 0, size);
    *context = on->heap->context;
    context->size = size;
    return GW_OK;
}

gw_status gw_heap_get_context(gw_heap heap, gw_heap_context *context)
{
    RETURN_ON_HEAP(heap, get_context(on, context));
}
