/* Calls while a stream is being captured into a graph, and after their stream has been destroyed.
 */
#include "unit.h"

enum { BLOCKING_STREAM = 0, NON_BLOCKING_STREAM = 1, GLOBAL_MODE = 0 };

static gw_stream stream_with(unsigned flags)
{
    int (*create)(gw_stream *, unsigned);
    gw_stream stream = NULL;
    *(void **)&create = gpu_symbol(gpu_is_cuda() ? "cuStreamCreate" : "hipStreamCreateWithFlags");
    CHECK_EQ(create(&stream, flags), 0);
    return stream;
}

static void begin_capture(gw_stream stream)
{
    int (*begin)(gw_stream, int);
    *(void **)&begin =
        gpu_symbol(gpu_is_cuda() ? "cuStreamBeginCapture_v2" : "hipStreamBeginCapture");
    CHECK_EQ(begin(stream, GLOBAL_MODE), 0);
}

static bool capture_ends_well(gw_stream stream)
{
    int (*end)(gw_stream, void **);
    *(void **)&end = gpu_symbol(gpu_is_cuda() ? "cuStreamEndCapture" : "hipStreamEndCapture");
    return end(stream, &(void *){NULL}) == 0;
}

#define REFUSED(call) CHECK_FAILS(call, GW_ERR_STATE, "captured")

UNIT(call_that_would_join_or_spoil_a_capture_is_refused)
{
    NEED_SIM();
    gw_stream captured = stream_with(BLOCKING_STREAM);
    const gw_stream streams[] = {captured, NULL, GW_STREAM_ALL};
    array send = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 8, -8);
    gw_heap heap = GW_NULL;
    MUST(gw_heap_create(WORLD, GW_MEMORY_DEVICE, 64, &heap));
    begin_capture(captured);
    for (int i = 0; i < LENGTH(streams); i++) {
        for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
            driver d[2] = {new_driver(mode, streams[i]), new_driver(mode, streams[i])};
            REFUSED(drive_swap(&d[0], &send, &recv, 0));
            REFUSED(DRIVE(&d[1], allreduce, &send.view, &recv.view, GW_MAX, WORLD));
            if (mode == PERSISTENT)
                REFUSED(gw_run(d[0].persistent, streams[i], NULL));
            driver_release(&d[0]);
            driver_release(&d[1]);
        }
        REFUSED(gw_heap_barrier(heap, streams[i]));
        REFUSED(gw_heap_fence(heap, streams[i]));
        REFUSED(gw_copy(recv.data, send.data, 4, streams[i]));
        REFUSED(gw_stream_synchronize(streams[i]));
    }
    REFUSED(gw_malloc(GW_MEMORY_POOL, 8, &(void *){NULL}));
    CHECK(capture_ends_well(captured));
    MUST(gw_stream_destroy(captured));
    MUST(gw_release(heap));
    FINISH(&recv);
    FINISH(&send);
    check_line_is_clear();
}

UNIT(wait_for_the_device_names_a_capture_that_nothing_could_foresee)
{
    NEED_SIM();
    gw_stream captured = stream_with(NON_BLOCKING_STREAM);
    begin_capture(captured);
    REFUSED(gw_stream_synchronize(GW_STREAM_ALL));
    MUST(gw_stream_destroy(captured));
}

UNIT(calls_on_other_streams_and_calls_in_flight_leave_a_capture_alone)
{
    NEED_SIM();
    MUST(gw_configure("route", "staged")); /* what MPI itself asks of the GPU is beyond Gangway */
    gw_stream captured = stream_with(NON_BLOCKING_STREAM);
    gw_stream other = new_stream();
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array send = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, from_rank(world_rank));
        array recvs[2] = {blank(STEPPED, 8), blank(STEPPED, 8)};
        driver d[2] = {new_driver(mode, captured), new_driver(mode, other)};
        MUST(gw_scratch_trim());
        sim.stream_delay(captured, LATE_MS);
        MUST(drive_swap(&d[0], &send, &recvs[0], 0));
        begin_capture(captured);
        MUST(driver_wait(&d[0]));
        MUST(gw_scratch_trim());
        MUST(drive_swap(&d[1], &send, &recvs[1], 1));
        MUST(driver_wait(&d[1]));
        MUST(gw_stream_synchronize(other));
        CHECK(capture_ends_well(captured));
        for (int i = 0; i < 2; i++) {
            driver_release(&d[i]);
            FINISH_WITH(&recvs[i], from_rank(PEER));
        }
        FINISH(&send);
    }
    MUST(gw_stream_destroy(captured));
    MUST(gw_stream_destroy(other));
    MUST(gw_configure("route", NULL));
}

UNIT(stream_may_be_destroyed_once_the_call_returns)
{
    NEED_SIM();
    const gw_stream next[] = {NULL, READY};
    for (call_mode mode = BLOCKING; in_mode(mode); mode++)
        for (int i = 0; i < LENGTH(next); i++) {
            array send = blank(STEPPED, 8);
            array recv = blank(STEPPED, 8);
            driver d = new_driver(mode, new_stream());
            fill_late(&send, from_rank(world_rank), d.stream, 1);
            MUST(drive_swap(&d, &send, &recv, 0));
            MUST(gw_stream_destroy(d.stream));
            MUST(driver_wait(&d));
            /* A later run of a persistent request follows this one. */
            d.stream = next[i];
            MUST(drive_swap(&d, &send, &recv, 0));
            MUST(driver_wait(&d));
            driver_release(&d);
            FINISH_WITH(&recv, from_rank(PEER));
            FINISH(&send);
        }
}
