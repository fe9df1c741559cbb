/* Entry points for hosts that have no HIP binding of their own. */
#include "device/device.h"
#include "api/api.h"
#include "base/launcher.h"
#include "device/capture.h"
#include "driver/deferred.h"
#include "driver/progress.h"
#include "object/threads.h"

#include <string.h>

gw_status gw_device_count(int32_t *count)
{
    ENTRY_NEED(count);
    return RESULT(device_find(true, count));
}

gw_status gw_device_select(int32_t device)
{
    int32_t count = 0;
    ENTRY_TRY(device_require());
    ENTRY_TRY(device_find(true, &count));
    if (device == GW_DEVICE_AUTO)
        device = launcher_detect().local_rank % count;
    ENTRY_TRY(device_check(device));
    return RESULT(gpu->set_device(device));
}

gw_status gw_device_current(int32_t *device)
{
    ENTRY_NEED(device);
    ENTRY_TRY(device_require());
    return RESULT(gpu->get_device(device));
}

gw_status gw_local_rank(int32_t *rank)
{
    ENTRY_NEED(rank);
    *rank = launcher_detect().local_rank;
    return GW_OK;
}

static gw_status check_kind(gw_memory memory)
{
    if (memory <= GW_MEMORY_AUTO || memory >= MEMORY_KINDS)
        return fail(GW_ERR_ARGUMENT, "memory is %d; it must be a kind such as GW_MEMORY_DEVICE",
                    memory);
    return GW_OK;
}

gw_status gw_malloc(gw_memory memory, int64_t bytes, void **pointer)
{
    ENTRY_NEED(pointer);
    *pointer = NULL;
    ENTRY_TRY(check_kind(memory));
    ENTRY_TRY(argument_check_length("bytes", bytes));
    /* An empty array still gets an address, which Fortran needs and which tells its kind. */
    return RESULT(device_allocate(memory, MAX(bytes, 1), pointer));
}

gw_status gw_free(gw_memory memory, void *pointer)
{
    ENTRY_TRY(check_kind(memory));
    WATCH(__func__);
    watch_step("waiting for the device");
    return RESULT(pointer ? device_free(memory, pointer) : GW_OK);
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
    watch_step("waiting for its stream");
    ENTRY_TRY(synchronize(stream));
    /* So that the enqueued calls that have just ended give back their scratch before the next. */
    progress_reap(GW_DEVICE_AUTO);
    if (life_state == GW_STATE_RUNNING && threads.may_progress)
        progress_chores();
    return RESULT(deferred_raise(false));
}

static gw_status copy(void *to, const void *from, int64_t bytes, gw_stream stream)
{
    TRY(argument_check_length("bytes", bytes));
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
    watch_step("waiting for its stream");
    return RESULT(copy(to, from, bytes, stream));
}

gw_status gw_stream_create(gw_stream *stream)
{
    ENTRY_NEED(stream);
    ENTRY_TRY(device_require());
    return RESULT(gpu->stream_create(false, stream));
}

gw_status gw_stream_destroy(gw_stream stream)
{
    if (!stream || stream == GW_STREAM_NONE || stream == GW_STREAM_ALL)
        return GW_OK;
    ENTRY_TRY(device_require());
    return RESULT(gpu->stream_destroy(stream));
}

gw_status gw_memory_query(const void *pointer, gw_memory *memory, int32_t *device)
{
    ENTRY_NEED(memory);
    ENTRY_NEED(device);
    *memory = GW_MEMORY_AUTO;
    return RESULT(device_locate(pointer, memory, device));
}
