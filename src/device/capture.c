#include "device/capture.h"

#include "device/device.h"

#define REMEDY "a transfer can't be part of a graph, so make the call before or after the capture"

gw_status capture_check(gw_stream stream)
{
    bool captured = false;
    TRY(gpu->is_captured(stream, &captured));
    if (!captured)
        return GW_OK;
    if (stream_native(stream))
        return fail(GW_ERR_STATE, "stream %p is being captured; " REMEDY, stream);
    return fail(GW_ERR_STATE, "the null stream, like the whole device, would wait for a stream "
                              "that is being captured; " REMEDY);
}

gw_status capture_failure(const char *function)
{
    return fail(GW_ERR_STATE, "%s failed, because a stream is being captured; " REMEDY, function);
}

int capture_relax(void)
{
    int mode = CAPTURE_RELAXED;
    return gpu->swap_capture_mode(&mode) ? mode : CAPTURE_UNCHANGED;
}

void capture_restore(const int *mode)
{
    if (*mode != CAPTURE_UNCHANGED && *mode != CAPTURE_RELAXED)
        gpu->swap_capture_mode(&(int){*mode});
}
