/* With a progress thread, an enqueued call holds its stream and not the host. */
#include "unit.h"

UNIT(query_says_that_calls_do_not_block)
{
    NEED_SIM();
    CHECK_TEXT(query("enqueue.blocks"), "no");
}

UNIT(host_goes_on_and_makes_no_further_call)
{
    NEED_HELD_STREAMS();
    gw_stream stream = new_stream();
    for (call_mode mode = ENQUEUED; in_mode(mode); mode++) {
        array a = blank(BLOCK, 600);
        driver d = new_driver(mode, stream);
        sim.stream_hold(stream);
        fill_late(&a, from_rank(world_rank), stream, 0);
        sim.reset_counters();
        MUST(DRIVE(&d, allreduce, &a.view, &a.view, GW_MAX, WORLD));
        int32_t done = 1;
        MUST(gw_test(&d.request, &done, NULL));
        CHECK(!done);
        sim.stream_release(stream);
        watch_until_idle(stream);
        CHECK_EQ(sim.counter("host_waits"), 0);
        CHECK_EQ(sim.counter("device_syncs"), 0);
        CHECK_HOLDS(&a, from_rank(1));
        MUST(driver_wait(&d));
        driver_release(&d);
        array_free(&a);
    }
    MUST(gw_stream_destroy(stream));
}

/* HIP 7 makes the host wait for a copy from managed to pinned memory. */
UNIT(host_does_not_wait_for_managed_memory)
{
    NEED_HELD_STREAMS();
    gw_stream stream = new_stream();
    for (call_mode mode = NONBLOCKING; in_mode(mode); mode++) {
        array a = numbers_in(GW_MEMORY_MANAGED, CONTIGUOUS, 600, from_rank(world_rank));
        driver d = new_driver(mode, stream);
        sim.stream_hold(stream);
        sim.reset_counters();
        MUST(drive_swap(&d, &a, &a, 0));
        CHECK_EQ(sim.counter("host_waits"), 0);
        sim.stream_release(stream);
        MUST(driver_wait(&d));
        driver_release(&d);
        FINISH_WITH(&a, from_rank(PEER));
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(transfers_are_staged_while_a_stream_is_held_and_not_after)
{
    NEED_HELD_STREAMS();
    gw_stream stream = new_stream();
    array held = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 6, from_rank(world_rank));
    array send = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 20000, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 20000, 0);
    gw_route routes[3];
    gw_route unused;
    for (int i = 0; i < 3; i++) {
        if (i == 1) {
            sim.stream_hold(stream);
            MUST(gw_bcast_enqueue(&held.view, 1, WORLD, stream, NULL));
        }
        driver d = new_driver(NONBLOCKING, READY);
        MUST(drive_swap(&d, &send, &recv, 0));
        MUST(gw_route_last(&routes[i], &unused));
        if (i == 1)
            sim.stream_release(stream);
        MUST(driver_wait(&d));
        MUST(gw_stream_synchronize(stream));
    }
    CHECK_EQ(routes[1], GW_ROUTE_STAGED);
    CHECK_EQ(routes[2], routes[0]);
    FINISH_WITH(&held, from_rank(1));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
}

UNIT(stream_may_be_destroyed_while_it_is_held)
{
    NEED_HELD_STREAMS();
    array a = blank(STEPPED, 8);
    driver d = new_driver(ENQUEUED, new_stream());
    fill_late(&a, from_rank(world_rank), d.stream, LATE_MS);
    MUST(drive_swap(&d, &a, &a, 0));
    MUST(gw_stream_destroy(d.stream));
    MUST(driver_wait(&d));
    FINISH_WITH(&a, from_rank(PEER));
}

/* Each rank talks to itself, so that a call that fails leaves no other waiting. */
UNIT(no_failure_of_the_runtime_leaves_the_stream_held)
{
    NEED_HELD_STREAMS();
    gw_stream stream = new_stream();
    static const char *const functions[] = {"hipModuleLaunchKernel", "hipStreamWaitValue32",
                                            "hipStreamWriteValue32", "hipEventRecord"};
    int failures = 0;
    for (int i = 0; i < 2 * LENGTH(functions); i++) {
        check_step("call %d of %s", 1 + i % 2, functions[i / 2]);
        array send = numbers_in(GW_MEMORY_DEVICE, BLOCK, 24, 1);
        array recv = numbers_in(GW_MEMORY_DEVICE, STEPPED, 24, -50);
        sim.fail_call(functions[i / 2], 1 + i % 2, 0);
        gw_status status = gw_allgather_enqueue(&send.view, &recv.view, GW_COMM_SELF, stream, NULL);
        gw_status later = gw_stream_synchronize(stream);
        bool was_hit = sim.cancel_failures() == 0;
        failures += was_hit;
        if (status == GW_OK && later == GW_OK)
            CHECK_HOLDS(&recv, 1);
        else
            CHECK(was_hit && (status == GW_OK ? later : status) == GW_ERR_DEVICE);
        array_free(&recv);
        FINISH(&send);
    }
    CHECK(failures >= 3);
    MUST(gw_stream_destroy(stream));
}
