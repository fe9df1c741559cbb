/* Captured work is thrown away, so there is never a graph to launch. */
#include "runtime/capture.h"

#include "runtime/stream.h"

#include <stdlib.h>

static struct capture {
    struct capture *next;
    hipStream_t stream;
    pthread_t thread;
    int mode;
    bool blocking, spoilt;
} * captures;

static _Thread_local int thread_mode = hipStreamCaptureModeGlobal;

/* What a thread may call during a capture only in the relaxed mode. */
static const bool unsafe[CALL_COUNT] = {
    [CALL_hipMalloc] = true,         [CALL_hipExtMallocWithFlags] = true,
    [CALL_hipMallocManaged] = true,  [CALL_hipHostMalloc] = true,
    [CALL_hipFree] = true,           [CALL_hipHostFree] = true,
    [CALL_hipStreamQuery] = true,    [CALL_hipStreamSynchronize] = true,
    [CALL_hipEventQuery] = true,     [CALL_hipEventSynchronize] = true,
    [CALL_hipModuleLoadData] = true,
};

static struct capture **link_to(hipStream_t stream)
{
    struct capture **link = &captures;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next;
    return link;
}

bool capture_is_on(hipStream_t stream)
{
    return *link_to(stream) != NULL;
}

void capture_drop(hipStream_t stream)
{
    struct capture **link = link_to(stream);
    struct capture *capture = *link;
    if (capture)
        *link = capture->next;
    free(capture);
}

static bool is_any(const struct capture *capture)
{
    return capture != NULL;
}

static bool is_blocking(const struct capture *capture)
{
    return capture->blocking;
}

static bool binds_this_thread(const struct capture *capture)
{
    if (thread_mode == hipStreamCaptureModeRelaxed || capture->mode == hipStreamCaptureModeRelaxed)
        return false;
    return pthread_equal(capture->thread, pthread_self()) ||
           (thread_mode == hipStreamCaptureModeGlobal && capture->mode == thread_mode);
}

static hipError_t spoil(bool (*offended)(const struct capture *), hipError_t error)
{
    bool any = false;
    for (struct capture *capture = captures; capture; capture = capture->next)
        if (offended(capture))
            any = capture->spoilt = true;
    return any ? MISUSE(error, "this is forbidden during a capture, which is now spoilt")
               : hipSuccess;
}

hipError_t capture_admit_call(enum call call)
{
    if (call == CALL_hipDeviceSynchronize)
        return spoil(is_any, hipErrorStreamCaptureUnsupported);
    return unsafe[call] ? spoil(binds_this_thread, hipErrorStreamCaptureUnsupported) : hipSuccess;
}

hipError_t capture_admit_null_stream(void)
{
    return spoil(is_blocking, hipErrorStreamCaptureImplicit);
}

hipError_t capture_admit_wait(hipStream_t stream, hipError_t error)
{
    struct capture *capture = *link_to(stream);
    if (!capture)
        return hipSuccess;
    capture->spoilt = true;
    return MISUSE(error, "stream %p is being captured, and that is now spoilt", stream);
}

static bool is_null(hipStream_t stream)
{
    return !stream || (stream == hipStreamLegacy && since_hip(7));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, int mode)
{
    ENTER(hipStreamBeginCapture);
    struct stream *found;
    if (is_null(stream))
        return REFUSE(hipErrorStreamCaptureUnsupported, "the null stream cannot be captured");
    TRY(stream_find(stream, &found));
    REQUIRE(mode >= 0 && mode <= hipStreamCaptureModeRelaxed && !capture_is_on(found->handle));
    struct capture *capture = sim_new(sizeof *capture);
    *capture = (struct capture){captures, found->handle, pthread_self(), mode,
                                .blocking = !(found->flags & hipStreamNonBlocking)};
    captures = capture;
    return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, void **graph)
{
    ENTER(hipStreamEndCapture);
    struct stream *found;
    TRY(stream_find(stream, &found));
    REQUIRE(graph != NULL && capture_is_on(found->handle));
    bool spoilt = (*link_to(found->handle))->spoilt;
    capture_drop(found->handle);
    *graph = NULL;
    return spoilt ? REFUSE(hipErrorStreamCaptureInvalidated, "the capture was spoilt") : hipSuccess;
}

/* Asking spoils nothing. */
hipError_t hipStreamIsCapturing(hipStream_t stream, int *status)
{
    ENTER(hipStreamIsCapturing);
    REQUIRE(status != NULL);
    for (const struct capture *each = captures; each && is_null(stream); each = each->next)
        if (each->blocking)
            return REFUSE(hipErrorStreamCaptureImplicit, "a blocking stream is being captured");
    struct stream *found;
    TRY(stream_find(stream, &found));
    const struct capture *capture = *link_to(found->handle);
    *status = !capture          ? hipStreamCaptureStatusNone
              : capture->spoilt ? hipStreamCaptureStatusInvalidated
                                : hipStreamCaptureStatusActive;
    return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(int *mode)
{
    ENTER(hipThreadExchangeStreamCaptureMode);
    REQUIRE(mode != NULL && *mode >= 0 && *mode <= hipStreamCaptureModeRelaxed);
    int previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return hipSuccess;
}
