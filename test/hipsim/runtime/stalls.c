/* Work that ties a stream to the host: callbacks, waits on memory, and a test's delays and holds.
 */
#include "runtime/memory.h"
#include "runtime/stream.h"

#include <stdlib.h>

/* Queue a new record that starts with `work`, or free it if the stream is bad. */
static hipError_t submit(hipStream_t handle, struct work *work)
{
    struct stream *stream;
    hipError_t error = stream_find(handle, &stream);
    if (error == hipSuccess)
        stream_push(stream, work);
    else
        free(work);
    return error;
}

/* Callbacks ----------------------------------------------------------------------------------- */

struct callback {
    struct work work;
    hipStreamCallback_t with_status;
    hipHostFn_t plain;
    hipStream_t stream;
    void *data;
};

static void call_back(struct work *work)
{
    /* The real runtime has one thread for all callbacks, so one that blocks stalls the rest. */
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    const struct callback *callback = (struct callback *)work;
    pthread_mutex_unlock(&sim_mutex);
    pthread_mutex_lock(&one_at_a_time);
    inside_callback = true;
    if (callback->plain)
        callback->plain(callback->data);
    else
        callback->with_status(callback->stream, hipSuccess, callback->data);
    inside_callback = false;
    pthread_mutex_unlock(&one_at_a_time);
    pthread_mutex_lock(&sim_mutex);
}

static hipError_t add_callback(struct callback model)
{
    struct callback *callback = sim_new(sizeof *callback);
    *callback = model;
    callback->work = (struct work){.run = call_back, .runner = WORKER, .signals_host = true};
    return submit(model.stream, &callback->work);
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t function, void *data,
                                unsigned flags)
{
    ENTER(hipStreamAddCallback);
    REQUIRE(function != NULL && flags == 0);
    return add_callback((struct callback){.with_status = function, .stream = stream, .data = data});
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data)
{
    ENTER(hipLaunchHostFunc);
    REQUIRE(function != NULL);
    return add_callback((struct callback){.plain = function, .stream = stream, .data = data});
}

/* Words in memory ----------------------------------------------------------------------------- */

struct word_work {
    struct work work;
    struct place place;
    size_t bytes;
    uint64_t value, mask;
    unsigned condition;
};

static int64_t word_blocks_until(const struct work *work)
{
    const struct word_work *wait = (const struct word_work *)work;
    void *word = place_bytes(&wait->place, "a stream's wait for a value");
    uint64_t seen = wait->bytes == 4 ? __atomic_load_n((uint32_t *)word, __ATOMIC_ACQUIRE)
                                     : __atomic_load_n((uint64_t *)word, __ATOMIC_ACQUIRE);
    seen &= wait->mask;
    const bool met[] = {
        [hipStreamWaitValueGte] = seen >= wait->value,
        [hipStreamWaitValueEq] = seen == wait->value,
        [hipStreamWaitValueAnd] = (seen & wait->value) != 0,
        [hipStreamWaitValueNor] = (~(seen | wait->value) & wait->mask) != 0,
    };
    if (met[wait->condition])
        return 0;
    /* A plain store wakes nobody, so look again: soon at first, and less often as time goes by. */
    int64_t now = now_ns();
    int64_t pause = 20000 + (now - work->first_since) / 8;
    return now + (pause < 2000000 ? pause : 2000000);
}

static void end_wait(struct work *work)
{
    place_release(&((struct word_work *)work)->place);
}

static void write_word(struct work *work)
{
    struct word_work *write = (struct word_work *)work;
    void *word = place_bytes(&write->place, "a stream's write of a value");
    if (write->bytes == 4)
        __atomic_store_n((uint32_t *)word, (uint32_t)write->value, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint64_t *)word, write->value, __ATOMIC_RELEASE);
    place_release(&write->place);
}

static hipError_t submit_word(hipStream_t handle, void *word, struct word_work model)
{
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    REQUIRE((uintptr_t)word % model.bytes == 0);
    TRY(place_find_known(word, model.bytes, &model.place));
    place_retain(&model.place);
    struct word_work *work = sim_new(sizeof *work);
    *work = model;
    stream_push(stream, &work->work);
    return hipSuccess;
}

static hipError_t wait_value(hipStream_t stream, void *word, size_t bytes, uint64_t value,
                             unsigned condition, uint64_t mask)
{
    REQUIRE(condition <= hipStreamWaitValueNor);
    struct work work = {.blocked_until = word_blocks_until, .run = end_wait};
    return submit_word(stream, word, (struct word_work){work, {0}, bytes, value, mask, condition});
}

static hipError_t write_value(hipStream_t stream, void *word, size_t bytes, uint64_t value,
                              unsigned flags)
{
    REQUIRE(flags == 0);
    struct work work = {.run = write_word, .signals_host = true};
    return submit_word(stream, word,
                       (struct word_work){.work = work, .bytes = bytes, .value = value});
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void *word, uint32_t value, unsigned condition,
                                uint32_t mask)
{
    ENTER(hipStreamWaitValue32);
    return wait_value(stream, word, sizeof value, value, condition, mask);
}

hipError_t hipStreamWaitValue64(hipStream_t stream, void *word, uint64_t value, unsigned condition,
                                uint64_t mask)
{
    ENTER(hipStreamWaitValue64);
    return wait_value(stream, word, sizeof value, value, condition, mask);
}

hipError_t hipStreamWriteValue32(hipStream_t stream, void *word, uint32_t value, unsigned flags)
{
    ENTER(hipStreamWriteValue32);
    return write_value(stream, word, sizeof value, value, flags);
}

hipError_t hipStreamWriteValue64(hipStream_t stream, void *word, uint64_t value, unsigned flags)
{
    ENTER(hipStreamWriteValue64);
    return write_value(stream, word, sizeof value, value, flags);
}

/* Delays and holds ---------------------------------------------------------------------------- */

struct stall {
    struct work work;
    int64_t duration; /* NEVER for a hold, until it is released */
};

static int64_t stall_blocks_until(const struct work *work)
{
    int64_t duration = ((const struct stall *)work)->duration;
    if (duration == NEVER)
        return NEVER;
    return now_ns() < work->first_since + duration ? work->first_since + duration : 0;
}

static hipError_t add_stall(hipStream_t stream, int64_t duration)
{
    struct stall *stall = sim_new(sizeof *stall);
    stall->work.blocked_until = stall_blocks_until;
    stall->duration = duration;
    return submit(stream, &stall->work);
}

int hipsim_stream_delay(void *stream, int milliseconds)
{
    ENTER_CONTROL();
    REQUIRE(milliseconds >= 0);
    return add_stall(stream, (int64_t)milliseconds * 1000000);
}

int hipsim_stream_hold(void *stream)
{
    ENTER_CONTROL();
    return add_stall(stream, NEVER);
}

int hipsim_stream_release(void *stream)
{
    ENTER_CONTROL();
    if ((uintptr_t)stream <= (uintptr_t)hipStreamPerThread) {
        struct stream *implicit;
        TRY(stream_find(stream, &implicit));
        stream = implicit->handle;
    }
    for (int queue = 0; queue < MAX_QUEUES; queue++) {
        for (struct work *work = queue_first(queue); work; work = work->next) {
            struct stall *stall = (struct stall *)work;
            if (work->stream == stream && work->blocked_until == stall_blocks_until &&
                stall->duration == NEVER) {
                stall->duration = 0;
                queues_notify();
                return hipSuccess;
            }
        }
    }
    return REFUSE(hipErrorInvalidValue, "the stream is not held");
}
