#include "heap/imports.h"

#include "device/device.h"
#include "device/pages.h"

#include <pthread.h>
#include <stdlib.h>

struct import_slab {
    struct shm_handle shm; /* its file lives while it is mapped, so no other gets that name */
    int64_t shm_bytes;
    struct slab_head *head;
    char *data;
    int64_t users;
    int32_t device;
    struct import_slab *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct import_slab *slabs;

static gw_status map(const struct export_address *address, struct import_slab *slab)
{
    TRY(shm_map(&address->shm, address->shm_bytes, (void **)&slab->head));
    slab->data = (char *)slab->head;
    gw_status status =
        slab->device == GW_DEVICE_AUTO ? GW_OK : gpu->map(&address->ipc, (void **)&slab->data);
    if (status == GW_OK)
        atomic_fetch_add_explicit(&slab->head->importers, 1, memory_order_relaxed);
    else
        shm_unmap(slab->head, slab->shm_bytes);
    return status;
}

static void unmap(struct import_slab *slab)
{
    int32_t previous = GW_DEVICE_AUTO;
    if (slab->device != GW_DEVICE_AUTO && device_enter(slab->device, &previous) == GW_OK)
        gpu->unmap(slab->data);
    device_leave(previous);
    atomic_fetch_sub_explicit(&slab->head->importers, 1, memory_order_release);
    pages_forget(slab->head, slab->shm_bytes);
    shm_unmap(slab->head, slab->shm_bytes);
    free(slab);
}

/* Unless `all`, only those that are of no more use. No device's slab is among them. */
static void unmap_unused(bool all)
{
    struct import_slab *doomed = NULL;
    pthread_mutex_lock(&lock);
    for (struct import_slab **link = &slabs, *slab; (slab = *link);)
        if (slab->users == 0 &&
            (all || atomic_load_explicit(&slab->head->abandoned, memory_order_relaxed))) {
            *link = slab->next;
            slab->next = doomed;
            doomed = slab;
        } else {
            link = &slab->next;
        }
    pthread_mutex_unlock(&lock);
    for (struct import_slab *slab; (slab = doomed); unmap(slab))
        doomed = slab->next;
}

/* With the lock. */
static gw_status open_slab(const struct export_address *address, int32_t device,
                           struct imported *block, bool *is_new)
{
    struct import_slab *slab = slabs;
    while (slab && !(shm_same(&slab->shm, &address->shm) && slab->device == device))
        slab = slab->next;
    if ((*is_new = !slab)) {
        if (!(slab = malloc(sizeof *slab)))
            return fail(GW_ERR_NO_MEMORY, "out of memory");
        *slab = (struct import_slab){address->shm, address->shm_bytes, .device = device, slabs};
        gw_status status = map(address, slab);
        if (status != GW_OK) {
            free(slab);
            return status;
        }
        slabs = slab;
    }
    slab->users++;
    *block = (struct imported){slab->data + address->offset, slab};
    return GW_OK;
}

gw_status import_open(const struct export_address *address, int32_t device, struct imported *block)
{
    bool is_new = false;
    *block = (struct imported){export_find(address), NULL};
    if (block->data)
        return GW_OK;
    pthread_mutex_lock(&lock);
    gw_status status = open_slab(address, device, block, &is_new);
    pthread_mutex_unlock(&lock);
    if (is_new) /* it may replace one that the peer has freed */
        unmap_unused(false);
    return status;
}

void import_close(struct imported *block)
{
    if (block->slab) {
        pthread_mutex_lock(&lock);
        block->slab->users--;
        pthread_mutex_unlock(&lock);
    }
    *block = (struct imported){0};
}

void imports_trim(void)
{
    unmap_unused(true);
}
