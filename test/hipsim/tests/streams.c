#include "tests/check.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

TEST(missing_wait_gives_stale_data)
{
    hipStream_t producer = new_stream(hipStreamNonBlocking);
    hipStream_t consumer = new_stream(hipStreamNonBlocking);
    int *device = device_ints(1), found;
    hipEvent_t produced;
    OK(hipEventCreate(&produced));
    for (int round = 1; round <= 100; round++) {
        write_late(producer, device, round);
        OK(hipEventRecord(produced, producer));
        OK(hipMemcpyAsync(&found, device, 4, hipMemcpyDefault, consumer));
        CHECK(found != round);
        OK(hipStreamWaitEvent(consumer, produced, 0));
        OK(hipMemcpyAsync(&found, device, 4, hipMemcpyDefault, consumer));
        EQUAL(found, round);
    }
}

static void expect_unhurried_work_to_run(void)
{
    int *pinned = pinned_ints(1);
    for (int round = 1; round <= 5; round++) {
        write_late(NULL, pinned, round);
        while (hipsim_stream_pending(NULL) > 0)
            usleep(100);
        EQUAL(*pinned, round);
    }
}

TEST(work_runs_in_the_end_without_any_hip_call)
{
    setenv("HIPSIM_LATE_MS", "1", 1);
    expect_unhurried_work_to_run();
}

TEST(seed_zero_holds_nothing_back)
{
    setenv("HIPSIM_SEED", "0", 1);
    expect_unhurried_work_to_run();
}

TEST(repeated_polls_start_work)
{
    int *pinned = pinned_ints(1), polls = 0;
    write_late(NULL, pinned, 1);
    while (hipStreamQuery(NULL) == hipErrorNotReady)
        polls++;
    CHECK(*pinned == 1 && polls >= 2 && polls <= 4);
}

TEST(null_stream_orders_with_blocking_streams_only)
{
    hipStream_t blocking = new_stream(0), free_running = new_stream(hipStreamNonBlocking);
    int *words = pinned_ints(4);
    write_late(blocking, words, 1);
    write_late(hipStreamPerThread, words + 1, 1);
    write_late(free_running, words + 2, 1);
    OK(hipStreamSynchronize(NULL));
    CHECK(words[0] == 1 && words[1] == 1 && words[2] == 0);
    write_late(NULL, words + 3, 1);
    OK(hipStreamSynchronize(free_running));
    EQUAL(words[3], 0);
    OK(hipStreamSynchronize(blocking));
    EQUAL(words[3], hipsim_version() == 5);
    write_late(blocking, words, 2);
    OK(hipStreamSynchronize(blocking));
    EQUAL(words[3], 1);
}

static void *use_own_stream(void *held_queue)
{
    int device;
    OK(hipGetDevice(&device));
    EQUAL(device, 0);
    CHECK(hipsim_stream_queue(hipStreamPerThread) != *(int *)held_queue);
    write_late(hipStreamPerThread, pinned_ints(1), 1);
    OK(hipStreamSynchronize(hipStreamPerThread));
    return NULL;
}

TEST(each_thread_has_its_own_device_and_stream)
{
    int queue = hipsim_stream_queue(hipStreamPerThread);
    OK(hipsim_stream_hold(hipStreamPerThread));
    OK(hipSetDevice(1));
    pthread_t thread;
    OK(pthread_create(&thread, NULL, use_own_stream, &queue));
    OK(pthread_join(thread, NULL));
}

static void *count_up(void *unused)
{
    hipStream_t stream = new_stream(0);
    for (int round = 0; round < 100; round++) {
        int *device = device_ints(1), *pinned = pinned_ints(1);
        write_late(stream, device, round);
        hipStream_t copier = round % 3 ? stream : NULL;
        OK(hipMemcpyAsync(pinned, device, 4, hipMemcpyDefault, copier));
        while (round % 2 ? hipStreamSynchronize(copier) : hipStreamQuery(copier))
            continue;
        EQUAL(*pinned, round);
        OK(hipFree(device));
        OK(hipHostFree(pinned));
    }
    return unused;
}

TEST(more_threads_than_queues_get_their_own_data)
{
    pthread_t threads[6];
    for (int i = 0; i < 6; i++)
        OK(pthread_create(&threads[i], NULL, count_up, NULL));
    for (int i = 0; i < 6; i++)
        OK(pthread_join(threads[i], NULL));
    EQUAL(hipsim_counter("live_bytes"), 0);
}

TEST(held_stream_stalls_only_its_queue_mates)
{
    hipStream_t streams[5], urgent;
    int *words = pinned_ints(1);
    for (int i = 0; i < 5; i++)
        streams[i] = new_stream(hipStreamNonBlocking);
    OK(hipStreamCreateWithPriority(&urgent, hipStreamNonBlocking, -1));
    OK(hipsim_stream_hold(streams[0]));
    for (int i = 1; i < 5; i++) {
        write_late(i < 4 ? streams[i] : urgent, words, i);
        OK(hipStreamSynchronize(i < 4 ? streams[i] : urgent));
    }
    EQUAL(hipsim_stream_queue(streams[4]), hipsim_stream_queue(streams[0]));
    write_late(streams[4], words, 5);
    for (int poll = 0; poll < 20; poll++)
        EQUAL(hipStreamQuery(streams[4]), hipErrorNotReady);
    EQUAL(hipsim_stream_pending(streams[4]), 1);
    OK(hipStreamDestroy(streams[0]));
    OK(hipsim_stream_release(streams[0]));
    OK(hipStreamSynchronize(streams[4]));
    EQUAL(*words, 5);
    EQUAL(hipsim_stream_release(streams[4]), hipErrorInvalidValue);
}

TEST(waiting_does_not_shorten_a_delay)
{
    hipEvent_t start, stop;
    float milliseconds;
    OK(hipEventCreate(&start));
    OK(hipEventCreate(&stop));
    OK(hipEventRecord(start, NULL));
    OK(hipsim_stream_delay(NULL, 5));
    OK(hipEventRecord(stop, NULL));
    EQUAL(hipEventElapsedTime(&milliseconds, start, stop), hipErrorNotReady);
    OK(hipEventSynchronize(stop));
    OK(hipEventElapsedTime(&milliseconds, start, stop));
    CHECK(milliseconds >= 5);
}

TEST(host_and_stream_shake_hands_through_memory)
{
    enum { READY, RELEASE, DONE, STAGE };
    int *words = pinned_ints(4), *device = device_ints(1), unknown = 0;
    write_late(NULL, device, 20);
    OK(hipMemcpyAsync(words + STAGE, device, 4, hipMemcpyDefault, NULL));
    OK(hipStreamWriteValue32(NULL, words + READY, 1, 0));
    OK(hipStreamWaitValue32(NULL, words + RELEASE, 1, hipStreamWaitValueEq, UINT32_MAX));
    OK(hipMemcpyAsync(device, words + STAGE, 4, hipMemcpyDefault, NULL));
    OK(hipStreamWriteValue32(NULL, words + DONE, 1, 0));
    await_value(words + READY, 1);
    EQUAL(hipsim_stream_pending(NULL), 3);
    words[STAGE]++;
    __atomic_store_n(words + RELEASE, 1, __ATOMIC_RELEASE);
    await_value(words + DONE, 1);
    EQUAL(peek(device), 21);
    EQUAL(hipStreamWaitValue32(NULL, &unknown, 0, hipStreamWaitValueEq, 1), hipErrorInvalidValue);
}

static void note_blocked_signals(hipStream_t stream, hipError_t status, void *word)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    CHECK(!stream && status == hipSuccess && sigismember(&blocked, SIGINT));
    __atomic_store_n((int *)word, *(int *)word + 1, __ATOMIC_RELEASE);
}

TEST(callbacks_run_in_order_on_a_thread_that_takes_no_signals)
{
    int *word = pinned_ints(1);
    write_late(NULL, word, 1);
    OK(hipStreamAddCallback(NULL, note_blocked_signals, word, 0));
    OK(hipStreamSynchronize(NULL));
    EQUAL(*word, 2);
    EQUAL(dlsym(RTLD_DEFAULT, "hipLaunchHostFunc") != NULL, hipsim_version() > 5);
}

static void call_hip(hipStream_t stream, hipError_t status, void *data)
{
    (void)status, (void)data;
    hipStreamQuery(stream);
}

DEATH_TEST(callback_may_not_call_hip, SIGABRT, "hipStreamQuery: a stream callback must not")
{
    OK(hipStreamAddCallback(NULL, call_hip, NULL, 0));
    OK(hipStreamSynchronize(NULL));
}

DEATH_TEST(destroyed_stream_is_caught, SIGABRT, "was destroyed")
{
    hipStream_t stream = new_stream(0);
    int *word = pinned_ints(1);
    write_late(stream, word, 1);
    OK(hipStreamDestroy(stream));
    OK(hipStreamSynchronize(NULL));
    EQUAL(*word, 1);
    new_stream(0);
    EQUAL(hipStreamSynchronize(stream), hipErrorContextIsDestroyed);
    CHECK(hipsim_version() < 7); /* which has aborted by now */
    abort();
}

TEST(event_belongs_to_one_device_until_destroyed)
{
    hipEvent_t event;
    OK(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    OK(hipSetDevice(1));
    EQUAL(hipEventRecord(event, NULL), hipErrorInvalidHandle);
    OK(hipEventDestroy(event));
    EQUAL(hipEventQuery(event), hipErrorInvalidHandle);
}
