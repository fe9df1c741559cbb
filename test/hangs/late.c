/* Rank 1 is late, and rank 0 must say so once for each wait, and go on. suite.py reads that. */
#include <pthread.h>
#include <unistd.h>

#include "unit.h"

/* The watchdog takes up to half a second to learn of a new limit. */
static void be_late(void)
{
    static bool limited;
    if (!limited) {
        CHECK_TEXT(query("warn_after"), "1min");
        MUST(gw_configure("warn_after", "0.5s"));
        usleep(500000);
        limited = true;
    }
    if (world_rank == 1)
        usleep(1500000);
}

/* Returns whether this rank is the one that has to receive. */
static bool send_late(int32_t tag)
{
    gw_view view = host_view(&(int32_t){0}, GW_I32, 1);
    be_late();
    if (world_rank == 1)
        MUST(gw_send(&view, PEER, tag, WORLD, READY));
    return world_rank == 0;
}

static void *receive(void *tag)
{
    gw_view view = host_view(&(int32_t){0}, GW_I32, 1);
    MUST(gw_recv(&view, PEER, *(int32_t *)tag, WORLD, READY, NULL));
    return NULL;
}

static array one_number(void)
{
    return numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 1, 0);
}

UNIT(blocking_calls_say_whom_they_wait_for)
{
    gw_view view = host_view(&(double){0}, GW_F64, 1);
    if (send_late(1))
        receive(&(int32_t){1});
    be_late();
    MUST(gw_bcast(&view, 1, WORLD, READY));
}

UNIT(waits_name_the_request_that_is_late)
{
    array a[] = {one_number(), one_number()};
    if (world_rank == 1)
        MUST(gw_send(&a[0].view, PEER, 2, WORLD, READY));
    if (send_late(3)) {
        gw_request requests[] = {start_recv(&a[0], 2, READY), start_recv(&a[1], 3, READY)};
        MUST(gw_waitall(2, requests, NULL, 0));
    }
    if (send_late(4)) {
        gw_request requests[] = {GW_NULL, start_recv(&a[0], 4, READY)};
        MUST(gw_waitany(2, requests, &(int64_t){0}, NULL));
    }
    FINISH(&a[0]);
    FINISH(&a[1]);
}

UNIT(loops_of_tests_and_probes_are_waits)
{
    array a = one_number();
    if (send_late(5)) {
        gw_request request = start_recv(&a, 5, READY);
        for (int32_t done = 0; !done; usleep(1000))
            MUST(gw_test(&request, &done, NULL));
    }
    if (send_late(6)) {
        for (int32_t found = 0; !found; usleep(1000))
            MUST(gw_iprobe(PEER, 6, WORLD, &found, NULL));
        receive(&(int32_t){6});
    }
    FINISH(&a);
}

UNIT(every_thread_is_watched)
{
    pthread_t thread;
    if (!send_late(7))
        return;
    CHECK_EQ(pthread_create(&thread, NULL, receive, &(int32_t){7}), 0);
    pthread_join(thread, NULL);
}

UNIT(held_stream_is_reported_while_the_host_is_elsewhere)
{
    NEED_HELD_STREAMS();
    array a = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 1, 0);
    gw_stream stream = new_stream();
    MUST(gw_configure("warn_after", "none")); /* the first such call compiles a kernel */
    MUST(gw_sendrecv_enqueue(&a.view, PEER, 0, &a.view, PEER, 0, WORLD, stream, NULL));
    MUST(gw_stream_synchronize(stream));
    barrier();
    MUST(gw_configure("warn_after", "0.5s"));
    usleep(500000);
    if (send_late(8)) {
        MUST(gw_recv_enqueue(&a.view, PEER, 8, WORLD, stream, NULL));
        watch_until_idle(stream);
    }
    MUST(gw_stream_synchronize(stream));
    MUST(gw_stream_destroy(stream));
    FINISH(&a);
}
