#include "heap/heap.h"

#include "device/device.h"
#include "heap/kernels.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_BYTES 4096

static struct inbox retired;

static gw_status clear_on_gpu(const struct heap *heap, void *low, int64_t bytes)
{
    gw_stream stream = NULL;
    TRY(device_own_stream(heap->device, &stream));
    return device_finish(gpu->clear(low, bytes, stream), stream);
}

gw_status heap_clear(const struct heap *heap, void *low, int64_t bytes)
{
    gw_status status = GW_OK;
    if (heap->memory == GW_MEMORY_HOST)
        memset(low, 0, (size_t)bytes);
    else
        ON_DEVICE(status, heap->device, clear_on_gpu(heap, low, bytes));
    return status;
}

static gw_status write_header(struct heap *heap, const struct window *data)
{
    struct heap_header *header = (struct heap_header *)data->peers[data->rank];
    char **table = (char **)(header + 1);
    int64_t table_bytes = data->ranks * (int64_t)sizeof *table;
    heap->context = (gw_heap_context){.size = sizeof heap->context,
                                      .rank = data->rank,
                                      .ranks = data->ranks,
                                      .base = (char *)header,
                                      .peers = table,
                                      .arrivals = header->user_arrivals,
                                      .barriers = header->user_barriers,
                                      .scratch = header->scratch,
                                      .scratch_bytes = sizeof header->scratch};
    if (heap->memory == GW_MEMORY_HOST) {
        memcpy(table, data->peers, (size_t)table_bytes);
        return GW_OK;
    }
    gw_stream stream = NULL;
    TRY(device_own_stream(heap->device, &stream));
    TRY(gpu->copy(table, data->peers, table_bytes, stream));
    return clear_on_gpu(heap, header, sizeof *header);
}

static gw_status enter_device(struct heap *heap, int32_t *previous)
{
    TRY(device_require());
    if (heap->device == GW_DEVICE_AUTO)
        TRY(gpu->get_device(&heap->device));
    TRY(device_enter(heap->device, previous));
    return heap_kernels_require(heap->device);
}

static gw_status open_windows(const struct node *node, struct heap *heap)
{
    bool on_host = heap->memory == GW_MEMORY_HOST;
    /* Nodes may differ in their numbers of ranks, and so in where the header ends. */
    heap->start =
        round_up((int64_t)sizeof(struct heap_header) + node->local.size * (int64_t)sizeof(char *),
                 PAGE_BYTES);
    int64_t total = round_up(heap->start + heap->bytes, PAGE_BYTES);
    TRY(window_open(node, GW_MEMORY_HOST, on_host ? total : heap->start, &heap->host));
    if (!on_host)
        TRY(window_open(node, GW_MEMORY_DEVICE, total, &heap->on_gpu));
    return group_share_failure(node->all,
                               write_header(heap, on_host ? &heap->host : &heap->on_gpu));
}

gw_status heap_create(const struct node *node, gw_memory memory, int32_t device, int64_t bytes,
                      struct heap **heap)
{
    int32_t previous = GW_DEVICE_AUTO;
    struct heap *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return group_share_failure(node->all, fail(GW_ERR_NO_MEMORY, "out of memory for a heap"));
    *fresh = (struct heap){memory, device, .bytes = round_up(bytes, HEAP_ALIGNMENT)};
    gw_status status = group_share_failure(
        node->all, memory == GW_MEMORY_HOST ? GW_OK : enter_device(fresh, &previous));
    if (status == GW_OK)
        status = open_windows(node, fresh);
    device_leave(previous);
    if (status == GW_OK)
        *heap = fresh;
    else
        heap_retire(fresh);
    return status;
}

void heap_retire(struct heap *heap)
{
    inbox_put(&retired, &heap->link);
}

static unsigned long *unmapped_count(const struct heap *heap, int32_t rank)
{
    return ((struct heap_header *)heap->host.peers[rank])->unmapped;
}

/* Ranks retire a heap whenever they like, so each counts the peers that have let go of its part. */
static bool close_on_gpu(struct heap *heap)
{
    int32_t previous = 0;
    if (device_enter(heap->device, &previous) == GW_OK && !heap->unmapped) {
        gpu->synchronize();
        window_unmap_peers(&heap->on_gpu);
        for (int32_t r = 0; r < heap->host.ranks; r++)
            __atomic_fetch_add(unmapped_count(heap, r), 1, __ATOMIC_RELEASE);
        heap->unmapped = true;
    }
    bool free_now = __atomic_load_n(unmapped_count(heap, heap->host.rank), __ATOMIC_ACQUIRE) ==
                    (unsigned long)heap->host.ranks;
    if (free_now)
        window_close(&heap->on_gpu);
    device_leave(previous);
    return free_now;
}

void heaps_sweep(bool devices)
{
    for (struct inbox_link *link = inbox_take(&retired); link;) {
        struct heap *heap = CONTAINER_OF(link, struct heap, link);
        link = link->next;
        if (heap->on_gpu.peers && !(devices && close_on_gpu(heap))) {
            heap_retire(heap);
            continue;
        }
        window_close(&heap->host);
        free(heap);
    }
}
