/* Jobs that GANGWAY_TIMEOUT has to end, and one that it must not. suite.py reads the reports. */
#include <unistd.h>

#include "unit.h"

static void limit_waits(void)
{
    barrier();
    MUST(gw_configure("timeout", "0.3s"));
}

UNIT(receives_that_wait_for_each_other)
{
    array a = blank(STEPPED, 4);
    limit_waits();
    gw_recv(&a.view, PEER, 7 + world_rank, WORLD, READY, NULL);
}

UNIT(collective_against_a_wait)
{
    gw_view view = host_view(&(double){0}, GW_F64, 1);
    array a = blank(CONTIGUOUS, 4);
    limit_waits();
    if (world_rank == 0) {
        gw_bcast(&view, 1, WORLD, READY);
    } else {
        gw_request request = start_recv(&a, 9, READY);
        gw_wait(&request, NULL);
    }
}

UNIT(plans_that_wait_for_each_other)
{
    array a = blank(STEPPED, 4);
    gw_link link = {sizeof link, .peer = PEER, &a.view, &a.view};
    gw_request plans[2];
    for (int i = 0; i < LENGTH(plans); i++)
        MUST(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, WORLD, &plans[i]));
    limit_waits();
    if (world_rank == 0)
        gw_run(plans[0], READY, NULL);
    MUST(gw_start(plans[1], READY));
    gw_wait(&plans[1], NULL);
}

UNIT(loop_of_tests_against_a_signal)
{
    gw_heap heap = GW_NULL;
    gw_buffer buffer = GW_NULL;
    void *word = NULL;
    array a = blank(CONTIGUOUS, 4);
    MUST(gw_heap_create(WORLD, GW_MEMORY_HOST, 8, &heap));
    MUST(gw_heap_allocate(heap, 8, &word, &buffer));
    limit_waits();
    if (world_rank == 0)
        gw_signal_wait(word, 1, heap, READY);
    /* A loop over a list goes on testing the requests that have completed. */
    gw_request requests[] = {GW_NULL, start_recv(&a, 9, READY)};
    for (int32_t done = 0; !done; usleep(1000))
        for (int i = 0; i < LENGTH(requests); i++)
            MUST(gw_test(&requests[i], &done, NULL));
}

/* Rank 1 is in no call of Gangway's, as it would be in hipStreamSynchronize. */
UNIT(streams_that_never_move)
{
    array a = my_numbers(STEPPED, 4);
    gw_stream stream = new_stream();
    MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, stream)); /* compiles the kernel */
    limit_waits();
    if (world_rank == 0) {
        CHECK_EQ(sim.stream_hold(stream), 0);
        gw_send(&a.view, PEER, 3, WORLD, stream);
    }
    MUST(gw_recv_enqueue(&a.view, PEER, 4, WORLD, stream, NULL));
    for (;;)
        pause();
}

/* Each wait is short, though together, and with the work between them, they pass the limit. */
UNIT(job_that_keeps_moving_is_left_alone)
{
    array idle = blank(CONTIGUOUS, 4);
    gw_request listener = start_recv(&idle, 5, READY);
    barrier();
    MUST(gw_configure("timeout", "1500 ms"));
    for (int step = 0; step < 20; step++) {
        int32_t done = 0;
        usleep(world_rank == step % 2 ? 100000 : 0);
        MUST(gw_test(&listener, &done, NULL));
        barrier();
    }
    MUST(gw_configure("timeout", NULL));
    MUST(gw_cancel(listener));
    MUST(gw_wait(&listener, NULL));
    FINISH(&idle);
}

UNIT(times_are_read_as_people_write_them)
{
    static const char *const good[] = {"30", "30s", "1.5 S", ".5min",  "2m",
                                       "1h", "0",   "None",  "90000ms"};
    static const char *const bad[] = {"-1",     "s",   ".",       "1.2.3",
                                      "5 days", "1e3", "0.0001s", "9999999999999"};
    for (int i = 0; i < LENGTH(good); i++)
        CHECKF(gw_configure("timeout", good[i]) == GW_OK, "%s is refused", good[i]);
    for (int i = 0; i < LENGTH(bad); i++)
        CHECK_FAILS(gw_configure("timeout", bad[i]), GW_ERR_SETTING, bad[i], "such as 30");
    MUST(gw_configure("timeout", NULL));
}
