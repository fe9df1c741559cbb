#include "tests/check.h"

static hipStream_t captured(unsigned flags)
{
    hipStream_t stream = new_stream(flags);
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    return stream;
}

static hipError_t end(hipStream_t stream)
{
    void *graph;
    return hipStreamEndCapture(stream, &graph);
}

static hipEvent_t recorded_on(hipStream_t stream)
{
    hipEvent_t event;
    OK(hipEventCreate(&event));
    OK(hipEventRecord(event, stream));
    return event;
}

TEST(captured_work_does_not_run)
{
    int *device = device_ints(1), status;
    hipStream_t stream = captured(0);
    OK(hipMemsetAsync(device, 0, 4, stream));
    OK(hipStreamIsCapturing(stream, &status));
    EQUAL(status, hipStreamCaptureStatusActive);
    EQUAL(hipStreamIsCapturing(NULL, &status), hipErrorStreamCaptureImplicit);
    OK(end(stream));
    OK(hipDeviceSynchronize());
    CHECK(peek(device) != 0);
}

TEST(unsafe_call_spoils_a_capture_unless_the_thread_is_relaxed)
{
    void *memory;
    hipStream_t stream = captured(hipStreamNonBlocking);
    EQUAL(hipMalloc(&memory, 4), hipErrorStreamCaptureUnsupported);
    EQUAL(end(stream), hipErrorStreamCaptureInvalidated);

    stream = captured(hipStreamNonBlocking);
    OK(hipThreadExchangeStreamCaptureMode(&(int){hipStreamCaptureModeRelaxed}));
    OK(hipMalloc(&memory, 4));
    OK(hipStreamSynchronize(NULL));
    OK(end(stream));

    stream = captured(0);
    EQUAL(hipStreamSynchronize(NULL), hipErrorStreamCaptureImplicit);
    EQUAL(end(stream), hipErrorStreamCaptureInvalidated);
    stream = captured(hipStreamNonBlocking);
    EQUAL(hipDeviceSynchronize(), hipErrorStreamCaptureUnsupported);
    EQUAL(end(stream), hipErrorStreamCaptureInvalidated);
}

DEATH_TEST(waiting_for_an_event_reads_its_destroyed_stream, SIGABRT, "which has been destroyed")
{
    hipStream_t stream = new_stream(0);
    hipEvent_t event = recorded_on(stream);
    float milliseconds;
    OK(hipStreamDestroy(stream));
    OK(hipStreamWaitEvent(NULL, event, 0));
    while (hipEventElapsedTime(&milliseconds, event, event) == hipErrorNotReady)
        continue;
    hipEventSynchronize(event);
}
