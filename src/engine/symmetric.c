#include "engine/symmetric.h"

#include "engine/blocking.h"
#include "engine/life.h"
#include "engine/progress.h"

#include <pthread.h>

static struct inbox retired;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct symmetric *all;

static void expire(void *object)
{
    inbox_put(&retired, &((struct symmetric *)object)->link);
}

struct handle_table symmetric_table = {
    .kind = HANDLE_HEAP, .object_size = sizeof(struct symmetric), .expire = expire};

void symmetric_sweep(void)
{
    progress_reap(GW_DEVICE_AUTO);
    for (struct inbox_link *link = inbox_take(&retired); link;) {
        struct symmetric *dead = CONTAINER_OF(link, struct symmetric, link);
        link = link->next;
        pthread_mutex_lock(&lock);
        struct symmetric **place = &all;
        while (*place != dead)
            place = &(*place)->next;
        *place = dead->next;
        pthread_mutex_unlock(&lock);
        lane_close(&dead->lane);
        arena_close(&dead->arena);
        heap_retire(dead->heap);
        communicator_drop(dead->comm);
        handle_recycle(&dead->slot);
    }
    if (life_state == GW_STATE_RUNNING) {
        engine_lock();
        communicators_sweep();
        engine_unlock();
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
    blocking_flush(comm);
    symmetric_sweep();
    if (ready == GW_OK)
        ready = handle_reserve(&symmetric_table, (void **)&fresh);
    communicator_shield(comm);
    gw_status status = create(comm, ready, memory, bytes, &heap);
    communicator_unshield(comm);
    if (status != GW_OK || !fresh) {
        if (fresh)
            handle_recycle(&fresh->slot);
        return status;
    }
    communicator_retain(comm);
    fresh->heap = heap;
    fresh->arena = (struct arena){NULL};
    fresh->comm = comm;
    fresh->number = comm->team->heaps_made++;
    fresh->lane = (struct lane){0};
    pthread_mutex_lock(&lock);
    fresh->next = all;
    all = fresh;
    pthread_mutex_unlock(&lock);
    *handle = handle_publish(&fresh->slot);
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
    blocking_flush(comm);
    if (ready == GW_OK) /* a queued put may have the last reference to a released allocation */
        ready = progress_reap(heap->device);
    if (ready == GW_OK)
        ready = arena_settle(&symmetric->arena, heap);
    communicator_shield(comm);
    gw_status status = arena_allocate(&symmetric->arena, heap, communicator_group(comm), ready,
                                      bytes, &allocation);
    communicator_unshield(comm);
    TRY(status);

    struct region region = {heap->context.base + heap->start + allocation->offset, bytes,
                            heap->memory, heap->device};
    allocation->holder = symmetric;
    handle_retain(&symmetric->slot);
    gw_buffer made = GW_NULL;
    status = buffer_create(&region, (uintptr_t)allocation, release_allocation, &made);
    if (status != GW_OK)
        release_allocation((uintptr_t)allocation);
    communicator_shield(comm);
    status = group_share_failure(communicator_group(comm), status);
    communicator_unshield(comm);
    if (status == GW_OK) {
        *base = region.base;
        *buffer = made;
    } else if (made) {
        handle_close(&buffer_table, made);
    }
    return status;
}

const struct symmetric *symmetric_find(const struct communicator *comm, const void *low,
                                       int64_t bytes)
{
    if (comm->team->heaps_made == 0)
        return NULL;
    pthread_mutex_lock(&lock);
    const struct symmetric *found = all;
    while (found && !(found->comm == comm && heap_holds(found->heap, low, bytes)))
        found = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}
