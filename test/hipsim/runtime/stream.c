#include "runtime/stream.h"

#include "runtime/capture.h"
#include "runtime/counters.h"
#include "runtime/handles.h"

#include <stdlib.h>

enum { HIGH = -1, NORMAL = 0, LOW = 1 };

static struct stream *null_streams[MAX_DEVICES];
static _Thread_local struct stream *thread_streams[MAX_DEVICES];

static int queue_users[MAX_QUEUES];

/* The last work on each queue that came from a stream which the null stream waits for. */
static uint64_t last_blocking[MAX_QUEUES];

static struct stream *new_stream(unsigned flags, int priority)
{
    int first = current_device * QUEUES_PER_DEVICE + (priority - HIGH) * QUEUES_PER_PRIORITY;
    int least_used = first;
    for (int queue = first; queue < first + QUEUES_PER_PRIORITY; queue++)
        if (queue_users[queue] < queue_users[least_used])
            least_used = queue;
    queue_users[least_used]++;

    struct stream *stream = sim_new(sizeof *stream);
    stream->handle = handle_open(HANDLE_STREAM, stream);
    stream->device = current_device;
    stream->queue = least_used;
    stream->priority = priority;
    stream->flags = flags;
    return stream;
}

static struct stream *implicit_stream(struct stream **streams)
{
    if (!streams[current_device])
        streams[current_device] = new_stream(0, NORMAL);
    return streams[current_device];
}

hipError_t stream_find(hipStream_t handle, struct stream **stream)
{
    struct stream *null_stream = implicit_stream(null_streams);
    if (!handle || (handle == hipStreamLegacy && since_hip(7)))
        *stream = null_stream;
    else if (handle == hipStreamPerThread)
        *stream = implicit_stream(thread_streams);
    else
        *stream = handle_find(HANDLE_STREAM, handle);
    if (*stream == null_stream && !sim_in_control_call())
        return capture_admit_null_stream();
    if (*stream)
        return hipSuccess;
    if (since_hip(7) && !sim_in_control_call())
        sim_abort("%s: stream %p was destroyed or never made, which may crash HIP 7",
                  sim_call_name(), handle);
    return MISUSE(hipErrorContextIsDestroyed, "stream %p was destroyed or never made", handle);
}

static struct ticket push(struct stream *stream, struct work *work)
{
    work->stream = stream->handle;
    stream->last = queue_push(stream->queue, work);
    stream->polls = 0;
    return stream->last;
}

static struct work *new_wait(struct ticket ticket)
{
    struct work *work = sim_new(sizeof *work);
    work->after = ticket;
    return work;
}

static void follow_once(struct stream *stream, struct ticket ticket)
{
    uint64_t *awaited = &stream->awaited[ticket.queue % QUEUES_PER_DEVICE];
    if (ticket.number > *awaited && !ticket_passed(ticket)) {
        *awaited = ticket.number;
        push(stream, new_wait(ticket));
    }
}

/* The null stream and the streams without hipStreamNonBlocking wait for each other's work. */
static struct ticket apply_null_stream_rules(struct stream *stream)
{
    const struct stream *null_stream = null_streams[stream->device];
    int first = stream->device * QUEUES_PER_DEVICE;
    if (stream == null_stream) {
        for (int queue = first; queue < first + QUEUES_PER_DEVICE; queue++)
            follow_once(stream, (struct ticket){queue, last_blocking[queue]});
    } else if (!(stream->flags & hipStreamNonBlocking)) {
        follow_once(stream, null_stream->last);
    }
    return stream->last;
}

/* What a query or a wait is for. Newer runtimes leave out the null stream's work, unless it is
 * asked. */
static struct ticket end_of(struct stream *stream)
{
    return since_hip(6) && stream != null_streams[stream->device] ? stream->last
                                                                  : apply_null_stream_rules(stream);
}

struct ticket stream_push(struct stream *stream, struct work *work)
{
    if (capture_is_on(stream->handle)) {
        free(work);
        return (struct ticket){0};
    }
    apply_null_stream_rules(stream);
    struct ticket ticket = push(stream, work);
    if (stream != null_streams[stream->device] && !(stream->flags & hipStreamNonBlocking))
        last_blocking[ticket.queue] = ticket.number;
    return ticket;
}

bool stream_idle(struct stream *stream)
{
    return ticket_passed(apply_null_stream_rules(stream));
}

void stream_follow(struct stream *stream, struct ticket ticket)
{
    if (!ticket_passed(ticket))
        stream_push(stream, new_wait(ticket));
}

static hipError_t create(hipStream_t *stream, unsigned flags, int priority)
{
    REQUIRE(stream != NULL && flags <= hipStreamNonBlocking);
    implicit_stream(null_streams);
    *stream = new_stream(flags, priority < HIGH ? HIGH : priority > LOW ? LOW : priority)->handle;
    counters[COUNT_STREAMS]++;
    counters[COUNT_LIVE_STREAMS]++;
    return hipSuccess;
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
    ENTER(hipStreamCreate);
    return create(stream, 0, NORMAL);
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    ENTER(hipStreamCreateWithFlags);
    return create(stream, flags, NORMAL);
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority)
{
    ENTER(hipStreamCreateWithPriority);
    return create(stream, flags, priority);
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    ENTER(hipDeviceGetStreamPriorityRange);
    if (least)
        *least = LOW;
    if (greatest)
        *greatest = HIGH;
    return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    ENTER(hipStreamDestroy);
    if (!stream || stream == hipStreamLegacy || stream == hipStreamPerThread)
        return MISUSE(hipErrorInvalidHandle, "a default stream cannot be destroyed");
    struct stream *found;
    TRY(stream_find(stream, &found));
    queue_users[found->queue]--;
    capture_drop(stream);
    handle_close(stream);
    free(found);
    counters[COUNT_LIVE_STREAMS]--;
    return hipSuccess;
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags)
{
    ENTER(hipStreamGetFlags);
    REQUIRE(flags != NULL);
    struct stream *found;
    TRY(stream_find(stream, &found));
    *flags = found->flags;
    return hipSuccess;
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority)
{
    ENTER(hipStreamGetPriority);
    REQUIRE(priority != NULL);
    struct stream *found;
    TRY(stream_find(stream, &found));
    *priority = found->priority;
    return hipSuccess;
}

hipError_t hipStreamGetDevice(hipStream_t stream, int *device)
{
    ENTER(hipStreamGetDevice);
    REQUIRE(device != NULL);
    struct stream *found;
    TRY(stream_find(stream, &found));
    *device = found->device;
    return hipSuccess;
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    LOCKED;
    struct stream *found;
    return sim_enter(CALL_hipGetStreamDeviceId) || stream_find(stream, &found) ? -1 : found->device;
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    ENTER(hipStreamQuery);
    struct stream *found;
    TRY(stream_find(stream, &found));
    TRY(capture_admit_wait(found->handle, hipErrorStreamCaptureUnsupported));
    if (!ticket_poll(end_of(found), &found->polls))
        return REFUSE(hipErrorNotReady, "the stream is busy");
    return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    ENTER(hipStreamSynchronize);
    struct stream *found;
    TRY(stream_find(stream, &found));
    TRY(capture_admit_wait(found->handle, hipErrorStreamCaptureUnsupported));
    counters[COUNT_HOST_WAITS]++;
    ticket_wait(end_of(found));
    return hipSuccess;
}

hipError_t hipDeviceSynchronize(void)
{
    ENTER(hipDeviceSynchronize);
    queues_drain(current_device);
    return hipSuccess;
}

int hipsim_stream_queue(void *stream)
{
    LOCKED;
    struct stream *found;
    return sim_enter_control(__func__) || stream_find(stream, &found) ? -1 : found->queue;
}

int hipsim_stream_pending(void *stream)
{
    LOCKED;
    struct stream *found;
    if (sim_enter_control(__func__) || stream_find(stream, &found))
        return -1;
    int pending = 0;
    for (const struct work *work = queue_first(found->queue); work; work = work->next)
        pending += work->stream == found->handle;
    return pending;
}
