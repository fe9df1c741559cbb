#include "device/device.h"

#include "device/allocation.h"
#include "device/capture.h"
#include "device/choice.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define HOST_ALIGNMENT 64

_Atomic bool device_threads_need_context;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int32_t known_count; /* once it is not 0, `gpu` is final */
static bool pageable;               /* and so is this */

static struct {
    _Atomic(gw_stream) stream;
    struct event *events;
} devices[MAX_DEVICES];

static bool any_reaches_pageable(int32_t count)
{
    int able = 0;
    for (int32_t device = 0; device < count && !able; device++)
        if (gpu->reaches_pageable(device, &able) != GW_OK)
            return true;
    return able;
}

static gw_status find(bool load, int32_t *count)
{
    gw_status status = GW_OK;
    if (known_count == 0 && (load || choice_is_stale())) {
        int32_t found = 0;
        pthread_mutex_lock(&lock);
        if (known_count == 0 && (status = choice_search(load, &gpu, &found)) == GW_OK) {
            pageable = any_reaches_pageable(found);
            known_count = MIN(found, MAX_DEVICES);
            device_threads_need_context = found > 0 && gpu->adopt;
        }
        pthread_mutex_unlock(&lock);
    }
    *count = known_count;
    return status;
}

gw_status device_find(bool load, int32_t *count)
{
    gw_status status = find(load, count);
    return status == GW_ERR_NO_DEVICE ? GW_OK : status;
}

gw_status device_require(void)
{
    int32_t count = 0;
    return find(true, &count);
}

bool device_may_touch_host(void)
{
    int32_t count = 0;
    return find(false, &count) == GW_OK && count > 0 && pageable && (!gpu->in_use || gpu->in_use());
}

gw_status device_check(int32_t device)
{
    TRY(device_require());
    if (device < 0 || device >= known_count)
        return fail(GW_ERR_ARGUMENT, "device is %d, but this process sees devices 0 to %d", device,
                    known_count - 1);
    return GW_OK;
}

gw_status device_locate(const void *pointer, gw_memory *memory, int32_t *device)
{
    if (*memory < GW_MEMORY_AUTO || *memory >= MEMORY_KINDS)
        return fail(GW_ERR_ARGUMENT, "memory is %d, which is no GW_MEMORY_* kind", *memory);
    if (*memory == GW_MEMORY_AUTO) {
        int32_t count = 0;
        TRY(device_find(false, &count));
        if (count > 0 && pointer)
            return gpu->classify(pointer, memory, device);
        *memory = GW_MEMORY_HOST;
    }
    if (!memory_on_gpu(*memory)) {
        *device = GW_DEVICE_AUTO;
        return GW_OK;
    }
    if (*device != GW_DEVICE_AUTO)
        return device_check(*device);

    TRY(device_require());
    if (!pointer)
        return gpu->get_device(device);
    gw_memory actual = GW_MEMORY_AUTO;
    TRY(gpu->classify(pointer, &actual, device));
    if (actual == GW_MEMORY_HOST)
        return fail(GW_ERR_ARGUMENT, "%p is said to be %s memory, but %s doesn't know it", pointer,
                    memory_name(*memory), gpu->name);
    /* Pinned memory can serve as any device's. */
    return actual == GW_MEMORY_PINNED ? gpu->get_device(device) : GW_OK;
}

void device_give_context(void)
{
    static _Thread_local bool adopted;
    if (!adopted)
        adopted = gpu->adopt();
}

void device_spare_captures(void)
{
    static _Thread_local bool spares;
    if (known_count > 0 && !spares)
        spares = capture_relax() != CAPTURE_UNCHANGED;
}

gw_status device_allocate(gw_memory memory, int64_t bytes, void **pointer)
{
    gw_status status = GW_OK;
    if (memory != GW_MEMORY_HOST) {
        TRY(device_require());
        status = gpu->allocate(memory, bytes, pointer);
    } else if (posix_memalign(pointer, HOST_ALIGNMENT, (size_t)bytes) != 0) {
        status = fail(GW_ERR_NO_MEMORY, "out of memory");
    }
    if (status != GW_OK)
        status_add_context("can't allocate %" PRId64 " bytes of %s memory", bytes,
                           memory_name(memory));
    return status;
}

gw_status device_free(gw_memory memory, void *pointer)
{
    if (memory == GW_MEMORY_HOST) {
        free(pointer);
        return GW_OK;
    }
    TRY(device_require());
    if (memory_on_gpu(memory) && device_interposed_free())
        allocation_forget(pointer);
    return gpu->free(memory, pointer);
}

gw_status device_own_stream(int32_t device, gw_stream *stream)
{
    if ((*stream = devices[device].stream))
        return GW_OK;
    gw_status status = GW_OK;
    pthread_mutex_lock(&lock);
    if (!(*stream = devices[device].stream) && (status = gpu->stream_create(true, stream)) == GW_OK)
        devices[device].stream = *stream;
    pthread_mutex_unlock(&lock);
    return status;
}

gw_status device_finish(gw_status queued, gw_stream stream)
{
    gw_status status = gpu->stream_synchronize(stream);
    if (status != GW_OK)
        gpu->stream_synchronize(stream);
    return queued != GW_OK ? queued : status;
}

gw_status event_take(int32_t device, struct event **event)
{
    pthread_mutex_lock(&lock);
    if ((*event = devices[device].events))
        devices[device].events = (*event)->next;
    pthread_mutex_unlock(&lock);
    if (*event)
        return GW_OK;

    struct event *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return fail(GW_ERR_NO_MEMORY, "out of memory for an event");
    fresh->device = device;
    gw_status status = gpu->event_create(&fresh->handle);
    if (status == GW_OK)
        *event = fresh;
    else
        free(fresh);
    return status;
}

void event_give(struct event *event)
{
    pthread_mutex_lock(&lock);
    event->next = devices[event->device].events;
    devices[event->device].events = event;
    pthread_mutex_unlock(&lock);
}
