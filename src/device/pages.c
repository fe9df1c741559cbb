#include "device/pages.h"

#include "device/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* A page holds the flags of several plans, and the runtime takes it only once. */
static struct page {
    struct page *next;
    char *start;
    int32_t device;
} * pages;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static gw_status pin(char *start, int64_t bytes, int32_t device)
{
    for (const struct page *page = pages; page; page = page->next)
        if (page->start == start)
            return GW_OK;
    struct page *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    gw_status status = gpu->pin(start, bytes);
    if (status != GW_OK) {
        free(fresh);
        return status;
    }
    *fresh = (struct page){pages, start, device};
    pages = fresh;
    return GW_OK;
}

gw_status pages_reach(void *pointer, int32_t device, void **on_device)
{
    int64_t bytes = sysconf(_SC_PAGESIZE);
    uintptr_t offset = (uintptr_t)pointer % (uintptr_t)bytes;
    char *start = (char *)pointer - offset;
    pthread_mutex_lock(&lock);
    gw_status status = pin(start, bytes, device);
    pthread_mutex_unlock(&lock);
    TRY(status);
    TRY(gpu->pinned_address(start, on_device));
    *on_device = (char *)*on_device + offset;
    return GW_OK;
}

void pages_forget(const void *low, int64_t bytes)
{
    struct page *doomed = NULL;
    pthread_mutex_lock(&lock);
    for (struct page **link = &pages, *page; (page = *link);)
        if ((uintptr_t)page->start - (uintptr_t)low < (uintptr_t)bytes) {
            *link = page->next;
            page->next = doomed;
            doomed = page;
        } else {
            link = &page->next;
        }
    pthread_mutex_unlock(&lock);
    for (struct page *page; (page = doomed); free(page)) {
        int32_t previous = GW_DEVICE_AUTO;
        doomed = page->next;
        if (device_enter(page->device, &previous) == GW_OK)
            gpu->unpin(page->start);
        device_leave(previous);
    }
}
