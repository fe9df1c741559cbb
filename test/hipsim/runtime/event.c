/* Events. */
#include "runtime/capture.h"
#include "runtime/counters.h"
#include "runtime/handles.h"
#include "runtime/stream.h"

#include <stdlib.h>

struct event {
    int device, polls;
    unsigned flags;
    hipStream_t stream; /* that it was last recorded on */
    struct ticket recorded;
    int64_t time;
};

struct marker {
    struct work work;
    hipEvent_t event;
};

static hipError_t event_find(hipEvent_t handle, struct event **event)
{
    *event = handle_find(HANDLE_EVENT, handle);
    if (!*event)
        return MISUSE(hipErrorInvalidHandle, "event %p was destroyed or never made", handle);
    return hipSuccess;
}

static hipError_t create(hipEvent_t *event, unsigned flags)
{
    const unsigned fence_flags = 0xe0000000;
    const unsigned known =
        hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess | fence_flags;
    REQUIRE(event != NULL && (flags & ~known) == 0);
    struct event *made = sim_new(sizeof *made);
    made->device = current_device;
    made->flags = flags;
    *event = handle_open(HANDLE_EVENT, made);
    counters[COUNT_EVENTS]++;
    counters[COUNT_LIVE_EVENTS]++;
    return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    ENTER(hipEventCreate);
    return create(event, 0);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    ENTER(hipEventCreateWithFlags);
    return create(event, flags);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    ENTER(hipEventDestroy);
    struct event *found;
    TRY(event_find(event, &found));
    handle_close(event);
    free(found);
    counters[COUNT_LIVE_EVENTS]--;
    return hipSuccess;
}

static void stamp(struct work *work)
{
    struct event *event = handle_find(HANDLE_EVENT, ((struct marker *)work)->event);
    if (event && event->recorded.queue == work->ticket.queue &&
        event->recorded.number == work->ticket.number)
        event->time = now_ns();
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    ENTER(hipEventRecord);
    struct event *found;
    struct stream *on;
    TRY(event_find(event, &found));
    TRY(stream_find(stream, &on));
    if (found->device != on->device)
        return MISUSE(hipErrorInvalidHandle,
                      "the event is of device %d but the stream of device %d", found->device,
                      on->device);
    struct marker *marker = sim_new(sizeof *marker);
    marker->work.run = stamp;
    marker->event = event;
    found->recorded = stream_push(on, &marker->work);
    found->stream = on->handle;
    found->polls = 0;
    return hipSuccess;
}

/*
 * To learn whether it is being captured, HIP reads the stream that an event was recorded on, be it
 * alive or not: in hipEventSynchronize from 5.7, and in hipEventQuery from 6.2. CUDA minds only an
 * event that was itself captured.
 */
static hipError_t look_at_stream(const struct event *event)
{
    if (!event->stream || (hipsim_is_cuda() && event->recorded.number != 0))
        return hipSuccess;
    if (!hipsim_is_cuda() && !handle_find(HANDLE_STREAM, event->stream))
        sim_abort("%s: HIP reads the event's stream %p, which has been destroyed", sim_call_name(),
                  event->stream);
    return capture_admit_wait(event->stream, hipErrorCapturedEvent);
}

hipError_t hipEventQuery(hipEvent_t event)
{
    ENTER(hipEventQuery);
    struct event *found;
    TRY(event_find(event, &found));
    if (since_hip(6))
        TRY(look_at_stream(found));
    if (!ticket_poll(found->recorded, &found->polls))
        return REFUSE(hipErrorNotReady, "the event has not happened");
    return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    ENTER(hipEventSynchronize);
    struct event *found;
    TRY(event_find(event, &found));
    TRY(look_at_stream(found));
    counters[COUNT_HOST_WAITS]++;
    ticket_wait(found->recorded);
    return hipSuccess;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    ENTER(hipStreamWaitEvent);
    REQUIRE(flags == 0);
    struct event *found;
    struct stream *waiter;
    TRY(event_find(event, &found));
    TRY(stream_find(stream, &waiter));
    stream_follow(waiter, found->recorded);
    return hipSuccess;
}

static hipError_t time_of(hipEvent_t handle, int64_t *time)
{
    struct event *event;
    TRY(event_find(handle, &event));
    if (event->flags & hipEventDisableTiming || event->recorded.number == 0)
        return REFUSE(hipErrorInvalidHandle, "event %p has no time", handle);
    if (!ticket_poll(event->recorded, &event->polls))
        return REFUSE(hipErrorNotReady, "the event has not happened");
    *time = event->time;
    return hipSuccess;
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    ENTER(hipEventElapsedTime);
    REQUIRE(milliseconds != NULL);
    int64_t from, to;
    TRY(time_of(start, &from));
    if (stop == start)
        to = from;
    else
        TRY(time_of(stop, &to));
    *milliseconds = (float)(to - from) / 1e6F;
    return hipSuccess;
}
