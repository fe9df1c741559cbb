#include "heap/exports.h"

#include "device/device.h"
#include "device/pages.h"

#include <pthread.h>
#include <stdlib.h>

/* Shared memory is reserved whole, so sizes rise by quarters rather than doubling. */
enum { SMALLEST = 512, STEPS = 4, CLASSES = 28 * STEPS, HEAD_BYTES = 2 * CACHE_LINE };

/* A slab is as large as those before it together. Each keeps a descriptor open. */
enum { FIRST_HOST_SLAB = 256 << 10, FIRST_DEVICE_SLAB = 2 << 20, LARGEST_SLAB = 256 << 20 };
enum { MOST_SLABS = 48, PAGE_BYTES = 4096 };

struct export_slab {
    struct export_address address;
    struct slab_head *head;
    char *data;
    int64_t bytes, cut;
    int64_t held; /* how many of its blocks are not idle */
    int32_t device;
    struct exported *idle[CLASSES];
    struct export_slab *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct export_slab *slabs;

static int64_t class_bytes(int32_t size_class)
{
    return ((int64_t)SMALLEST << size_class / STEPS) / STEPS * (STEPS + size_class % STEPS);
}

static void close_head(const struct export_slab *slab)
{
    atomic_store_explicit(&slab->head->abandoned, true, memory_order_relaxed);
    shm_withdraw(&slab->address.shm);
    pages_forget(slab->head, slab->address.shm_bytes);
    shm_unmap(slab->head, slab->address.shm_bytes);
}

static gw_status allocate(struct export_slab *slab)
{
    bool on_host = slab->device == GW_DEVICE_AUTO;
    slab->address.shm_bytes = on_host ? slab->bytes : PAGE_BYTES;
    TRY(shm_check_spare(slab->address.shm_bytes));
    TRY(shm_create(slab->address.shm_bytes, &slab->address.shm, (void **)&slab->head));
    slab->data = (char *)slab->head;
    gw_status status =
        on_host ? GW_OK
                : gpu->allocate_shared(slab->bytes, (void **)&slab->data, &slab->address.ipc);
    if (status != GW_OK)
        close_head(slab);
    return status;
}

/* This and the next need the lock. */
static gw_status find_room(int32_t device, int32_t size_class, struct export_slab **found)
{
    int64_t bytes = class_bytes(size_class);
    int64_t so_far = 0;
    int32_t count = 0;
    for (struct export_slab *slab = slabs; slab; slab = slab->next, count++) {
        if (slab->device != device)
            continue;
        if (slab->idle[size_class] || slab->bytes - slab->cut >= bytes) {
            *found = slab;
            return GW_OK;
        }
        so_far += slab->bytes;
    }
    if (count == MOST_SLABS)
        return fail(GW_ERR_NO_MEMORY, "%d slabs of shared memory are in use", count);
    struct export_slab *slab = calloc(1, sizeof *slab);
    if (!slab)
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    int64_t least = device == GW_DEVICE_AUTO ? FIRST_HOST_SLAB : FIRST_DEVICE_SLAB;
    slab->bytes = round_up(MAX(MIN(MAX(so_far, least), LARGEST_SLAB), HEAD_BYTES + bytes), least);
    slab->cut = HEAD_BYTES;
    slab->device = device;
    gw_status status = allocate(slab);
    if (status != GW_OK) {
        free(slab);
        return status;
    }
    struct export_slab **end = &slabs; /* so that idle blocks are used before new ones are cut */
    while (*end)
        end = &(*end)->next;
    *found = *end = slab;
    return GW_OK;
}

static gw_status take(int32_t device, int32_t size_class, struct exported **block)
{
    struct export_slab *slab = NULL;
    TRY(find_room(device, size_class, &slab));
    if ((*block = slab->idle[size_class])) {
        slab->idle[size_class] = (*block)->next;
    } else {
        if (!(*block = malloc(sizeof **block)))
            return fail(GW_ERR_NO_MEMORY, "out of memory");
        **block = (struct exported){slab->data + slab->cut, slab, NULL, size_class};
        slab->cut += class_bytes(size_class);
    }
    slab->held++;
    return GW_OK;
}

gw_status export_take(int32_t device, int64_t bytes, struct exported **block)
{
    if (bytes > class_bytes(CLASSES - 1))
        return fail(GW_ERR_NO_MEMORY, "can't share %" PRId64 " bytes of memory", bytes);
    int32_t size_class = 0;
    while (class_bytes(size_class) < bytes)
        size_class++;
    pthread_mutex_lock(&lock);
    gw_status status = take(device, size_class, block);
    pthread_mutex_unlock(&lock);
    return status;
}

struct export_address export_address(const struct exported *block)
{
    struct export_address address = block->slab->address;
    address.offset = block->data - block->slab->data;
    return address;
}

void export_give(struct exported **block)
{
    if (!*block)
        return;
    struct export_slab *slab = (*block)->slab;
    pthread_mutex_lock(&lock);
    (*block)->next = slab->idle[(*block)->size_class];
    slab->idle[(*block)->size_class] = *block;
    slab->held--;
    pthread_mutex_unlock(&lock);
    *block = NULL;
}

char *export_find(const struct export_address *address)
{
    pthread_mutex_lock(&lock);
    const struct export_slab *slab = slabs;
    while (slab && !shm_same(&slab->address.shm, &address->shm))
        slab = slab->next;
    char *data = slab ? slab->data + address->offset : NULL;
    pthread_mutex_unlock(&lock);
    return data;
}

static void free_slab(struct export_slab *slab)
{
    int32_t previous = GW_DEVICE_AUTO;
    if (slab->device != GW_DEVICE_AUTO && device_enter(slab->device, &previous) == GW_OK)
        gpu->free(GW_MEMORY_DEVICE, slab->data);
    device_leave(previous);
    close_head(slab);
    for (int32_t size_class = 0; size_class < CLASSES; size_class++)
        for (struct exported *block; (block = slab->idle[size_class]); free(block))
            slab->idle[size_class] = block->next;
    free(slab);
}

/* A peer maps a slab only while it is offered a block, so the count can't rise again here. */
static bool is_unused(const struct export_slab *slab)
{
    return slab->held == 0 &&
           (slab->device == GW_DEVICE_AUTO ||
            atomic_load_explicit(&slab->head->importers, memory_order_acquire) == 0);
}

void exports_trim(void)
{
    struct export_slab *doomed = NULL;
    pthread_mutex_lock(&lock);
    for (struct export_slab **link = &slabs, *slab; (slab = *link);)
        if (is_unused(slab)) {
            *link = slab->next;
            slab->next = doomed;
            doomed = slab;
        } else {
            link = &slab->next;
        }
    pthread_mutex_unlock(&lock);
    for (struct export_slab *slab; (slab = doomed); free_slab(slab))
        doomed = slab->next;
}
