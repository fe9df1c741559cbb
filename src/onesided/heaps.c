#include "onesided/heaps.h"

#include "driver/waiting.h"
#include "object/buffer.h"
#include "object/channel.h"
#include "object/state.h"

void symmetric_sweep(void)
{
    progress_reap(GW_DEVICE_AUTO);
    symmetric_bury();
    if (life_state == GW_STATE_RUNNING) {
        LOCK_REQUESTS;
        communicators_sweep();
        channels_sweep();
        communicators_sweep();
    }
    heaps_sweep(!holds_exist());
}

static gw_status agree(struct group group, gw_memory memory, int64_t bytes)
{
    int64_t values[] = {bytes, -bytes, memory, -memory};
    TRY(group_agree(group, values, COUNT_OF(values)));
    if (values[0] != -values[1])
        return fail(GW_ERR_MISMATCH,
                    "the ranks ask for from %" PRId64 " to %" PRId64
                    " bytes; a heap has the same size on all",
                    -values[1], values[0]);
    if (values[2] != -values[3])
        return fail(GW_ERR_MISMATCH, "some ranks ask for host memory and others for device memory");
    return GW_OK;
}

static gw_status create(struct communicator *comm, gw_status ready, gw_memory memory, int64_t bytes,
                        struct heap **heap)
{
    TRY(group_share_failure(communicator_group(comm), ready));
    TRY(agree(communicator_group(comm), memory, bytes));
    /* Every rank has unmapped what it released, so a heap that all released can now go. */
    heaps_sweep(!holds_exist());
    TRY(team_need_node(comm));
    return heap_create(&comm->team->node, memory, GW_DEVICE_AUTO, bytes, heap);
}

gw_status symmetric_create(struct communicator *comm, gw_status ready, gw_memory memory,
                           int64_t bytes, gw_heap *handle)
{
    struct symmetric *fresh = NULL;
    struct heap *heap = NULL;
    waiting_flush(comm);
    symmetric_sweep();
    if (ready == GW_OK)
        ready = handle_reserve(&symmetric_table, (void **)&fresh);
    communicator_begin_mpi(comm);
    gw_status status = create(comm, ready, memory, bytes, &heap);
    communicator_end_mpi(comm);
    if (status != GW_OK || !fresh) {
        if (fresh)
            handle_recycle(&fresh->slot);
        return status;
    }
    *handle = symmetric_publish(fresh, comm, heap);
    return GW_OK;
}

static void release_allocation(uint64_t token)
{
    struct allocation *allocation =
        (void *)(uintptr_t)token; /* NOLINT(performance-no-int-to-ptr) */
    struct symmetric *symmetric = allocation->holder;
    allocation->released = true;
    handle_drop(&symmetric->slot);
}

gw_status symmetric_allocate(struct symmetric *symmetric, gw_status ready, int64_t bytes,
                             void **base, gw_buffer *buffer)
{
    struct communicator *comm = symmetric->comm;
    const struct heap *heap = symmetric->heap;
    struct allocation *allocation = NULL;
    TRY(communicator_check_alive(comm));
    waiting_flush(comm);
    if (ready == GW_OK) /* a queued put may have the last reference to a released allocation */
        ready = progress_reap(heap->device);
    if (ready == GW_OK)
        ready = arena_settle(&symmetric->arena, heap);
    communicator_begin_mpi(comm);
    gw_status status = arena_allocate(&symmetric->arena, heap, communicator_group(comm), ready,
                                      bytes, &allocation);
    communicator_end_mpi(comm);
    TRY(status);

    struct region region = {heap->context.base + heap->start + allocation->offset, bytes,
                            heap->memory, heap->device};
    allocation->holder = symmetric;
    handle_retain(&symmetric->slot);
    gw_buffer made = GW_NULL;
    status = buffer_create(&region, (uintptr_t)allocation, release_allocation, &made);
    if (status != GW_OK)
        release_allocation((uintptr_t)allocation);
    communicator_begin_mpi(comm);
    status = group_share_failure(communicator_group(comm), status);
    communicator_end_mpi(comm);
    if (status == GW_OK) {
        *base = region.base;
        *buffer = made;
    } else if (made) {
        handle_close(&buffer_table, made);
    }
    return status;
}
