/* Entry points for hosts that have no HIP binding of their own. */
#include "device/device.h"
#include "api/api.h"
#include "base/launcher.h"
#include "device/capture.h"
#include "engine/deferred.h"
#include "engine/progress.h"
#include "engine/threads.h"

#include <string.h>

static gw_status count_devices(int32_t *count)
{
    NEED(count);
    return device_find(true, count);
}

gw_status gw_device_count(int32_t *count)
{
    return RESULT(count_devices(count));
}

static gw_status select_device(int32_t device)
{
    int32_t count = 0;
    TRY(device_require());
    TRY(device_find(true, &count));
    if (device == GW_DEVICE_AUTO)
        device = launcher_detect().local_rank % count;
    TRY(device_check(device));
    return gpu->set_device(device);
}

gw_status gw_device_select(int32_t device)
{
    return RESULT(select_device(device));
}

static gw_status current_device(int32_t *device)
{
    NEED(device);
    TRY(device_require());
    return gpu->get_device(device);
}

gw_status gw_device_current(int32_t *device)
{
    return RESULT(current_device(device));
}

static gw_status local_rank(int32_t *rank)
{
    NEED(rank);
    *rank = launcher_detect().local_rank;
    return GW_OK;
}

gw_status gw_local_rank(int32_t *rank)
{
    return RESULT(local_rank(rank));
}

static gw_status check_kind(gw_memory memory)
{
    if (memory <= GW_MEMORY_AUTO || memory >= MEMORY_KINDS)
        return fail(GW_ERR_ARGUMENT, "memory is %d; it must be a kind such as GW_MEMORY_DEVICE",
                    memory);
    return GW_OK;
}

static gw_status allocate(gw_memory memory, int64_t bytes, void **pointer)
{
    NEED(pointer);
    *pointer = NULL;
    TRY(check_kind(memory));
    TRY(api_check_length("bytes", bytes));
    /* An empty array still gets an address, which Fortran needs and which tells its kind. */
    return device_allocate(memory, MAX(bytes, 1), pointer);
}

gw_status gw_malloc(gw_memory memory, int64_t bytes, void **pointer)
{
    return RESULT(allocate(memory, bytes, pointer));
}

static gw_status release(gw_memory memory, void *pointer)
{
    TRY(check_kind(memory));
    return pointer ? device_free(memory, pointer) : GW_OK;
}

gw_status gw_free(gw_memory memory, void *pointer)
{
    return RESULT(release(memory, pointer));
}

/* Without a runtime in the process, nothing can have been queued. */
static gw_status synchronize(gw_stream stream)
{
    int32_t count = 0;
    TRY(device_find(false, &count));
    if (stream == GW_STREAM_NONE || (count == 0 && (!stream || stream == GW_STREAM_ALL)))
        return GW_OK;
    TRY(device_require());
    if (stream == GW_STREAM_ALL)
        return gpu->synchronize();
    TRY(capture_check(stream));
    return gpu->stream_synchronize(stream);
}

gw_status gw_stream_synchronize(gw_stream stream)
{
    WATCH(__func__);
    watch_step(NULL, "waiting for its stream");
    gw_status status = synchronize(stream);
    /* So that the enqueued calls that have just ended give back their scratch before the next. */
    progress_reap(GW_DEVICE_AUTO);
    if (life_state == GW_STATE_RUNNING && threads.may_progress)
        progress_chores();
    return RESULT(status == GW_OK ? deferred_raise(false) : status);
}

static gw_status copy(void *to, const void *from, int64_t bytes, gw_stream stream)
{
    TRY(api_check_length("bytes", bytes));
    if (bytes == 0)
        return GW_OK;
    NEED(to);
    NEED(from);
    int32_t count = 0;
    TRY(device_find(false, &count));
    if (count == 0) {
        TRY(synchronize(stream));
        memmove(to, from, (size_t)bytes);
        return GW_OK;
    }
    if (stream == GW_STREAM_NONE || stream == GW_STREAM_ALL) {
        int32_t device = 0;
        TRY(synchronize(stream));
        TRY(gpu->get_device(&device));
        TRY(device_own_stream(device, &stream));
    } else {
        TRY(capture_check(stream));
    }
    TRY(gpu->copy(to, from, bytes, stream));
    return device_finish(GW_OK, stream);
}

gw_status gw_copy(void *to, const void *from, int64_t bytes, gw_stream stream)
{
    WATCH(__func__);
    watch_step(NULL, "waiting for its stream");
    return RESULT(copy(to, from, bytes, stream));
}

static gw_status create_stream(gw_stream *stream)
{
    NEED(stream);
    TRY(device_require());
    return gpu->stream_create(false, stream);
}

gw_status gw_stream_create(gw_stream *stream)
{
    return RESULT(create_stream(stream));
}

static gw_status destroy_stream(gw_stream stream)
{
    if (!stream || stream == GW_STREAM_NONE || stream == GW_STREAM_ALL)
        return GW_OK;
    TRY(device_require());
    return gpu->stream_destroy(stream);
}

gw_status gw_stream_destroy(gw_stream stream)
{
    return RESULT(destroy_stream(stream));
}

static gw_status query_memory(const void *pointer, gw_memory *memory, int32_t *device)
{
    NEED(memory);
    NEED(device);
    *memory = GW_MEMORY_AUTO;
    return device_locate(pointer, memory, device);
}

gw_status gw_memory_query(const void *pointer, gw_memory *memory, int32_t *device)
{
    return RESULT(query_memory(pointer, memory, device));
}
