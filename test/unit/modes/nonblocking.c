/* Nonblocking collectives. */
#include "unit.h"

/* The first to be started is the last to be ready on rank 0, and the first on rank 1. */
static void check_four_in_flight(const gw_stream streams[4], int first_wait, int wait_step)
{
    array sends[4];
    array recvs[4];
    gw_request requests[4];
    for (int i = 0; i < 4; i++) {
        sends[i] = blank(i % 2 ? BLOCK : CONTIGUOUS, 600);
        recvs[i] = blank(i < 2 ? STEPPED : CONTIGUOUS, 600);
    }
    for (int i = 0; i < 4; i++)
        fill_late(&sends[i], from_rank(world_rank) + i, streams[i], 2 * (world_rank ? i : 3 - i));
    MUST(gw_iallreduce(&sends[0].view, &recvs[0].view, GW_MAX, WORLD, streams[0], &requests[0]));
    MUST(gw_iallreduce(&sends[1].view, &recvs[1].view, GW_MAX, WORLD, streams[1], &requests[1]));
    MUST(gw_ialltoall(&sends[2].view, &recvs[2].view, WORLD, streams[2], &requests[2]));
    MUST(gw_ibcast(&sends[3].view, 1, WORLD, streams[3], &requests[3]));
    write_numbers(&recvs[0], 0, 600, from_rank(1));
    write_numbers(&recvs[1], 0, 600, from_rank(1) + 1);
    for (int from = 0; from < 2; from++)
        write_numbers(&recvs[2], 300 * from, 300, from_rank(from) + 2 + 300 * world_rank);
    write_numbers(&sends[3], 0, 600, from_rank(1) + 3);

    for (int turn = 0; turn < 4; turn++) {
        int i = (first_wait + turn * wait_step) % 4;
        MUST(gw_wait(&requests[i], NULL));
        CHECK_EQ(requests[i], GW_NULL);
        CHECK_ARRAY(&recvs[i]);
        CHECK_ARRAY(&sends[i]);
    }
    for (int i = 0; i < 4; i++) {
        array_free(&recvs[i]);
        array_free(&sends[i]);
    }
}

UNIT(collectives_on_different_streams_can_be_waited_for_in_any_order)
{
    NEED_SIM();
    const gw_stream streams[4] = {new_stream(), new_stream(), new_stream(), NULL};
    for (int order = 0; order < 8; order++)
        check_four_in_flight(streams, order + world_rank * (order / 4),
                             (order + world_rank) % 2 ? 3 : 1);
    for (int i = 0; i < 3; i++)
        MUST(gw_stream_destroy(streams[i]));
}

UNIT(collective_returns_while_its_stream_is_held_and_copies_its_counts)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array send = blank(STEPPED, 2 + world_rank);
    array recv = blank(REVERSED, 6);
    int64_t counts[2] = {2, 3};
    int64_t starts[2] = {4, 0};
    sim.stream_hold(stream);
    fill_late(&send, from_rank(world_rank), stream, 0);
    gw_request request;
    MUST(gw_iallgatherv(&send.view, &recv.view, counts, starts, WORLD, stream, &request));
    counts[0] = counts[1] = starts[0] = starts[1] = 1;
    int32_t done = 1;
    MUST(gw_test(&request, &done, NULL));
    CHECK(!done);
    CHECK_ARRAY(&recv);
    sim.stream_release(stream);
    MUST(gw_wait(&request, NULL));
    write_numbers(&recv, 4, 2, from_rank(0));
    write_numbers(&recv, 0, 3, from_rank(1));
    FINISH(&recv);
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
}

UNIT(late_collective_is_posted_before_a_blocking_one)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array late = blank(STEPPED, 8);
    array prompt = my_numbers(STEPPED, 8);
    fill_late(&late, from_rank(world_rank) + 50, stream, world_rank * LATE_MS);
    gw_request request;
    MUST(gw_iallreduce(&late.view, &late.view, GW_MIN, WORLD, stream, &request));
    if (world_rank == 0)
        MUST(gw_wait(&request, NULL));
    MUST(gw_allreduce(&prompt.view, &prompt.view, GW_MAX, WORLD, READY));
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&late, from_rank(0) + 50);
    FINISH_WITH(&prompt, from_rank(1));
    MUST(gw_stream_destroy(stream));
}

UNIT(ranks_may_use_different_modes_unless_one_blocks)
{
    for (call_mode mode = NONBLOCKING; in_mode(mode); mode++) {
        for (call_mode other = NONBLOCKING; other < MODES; other++) {
            array a = my_numbers(BLOCK, 24);
            driver d = new_driver(world_rank == 0 ? mode : other, NULL);
            MUST(DRIVE(&d, allreduce, &a.view, &a.view, GW_MAX, WORLD));
            MUST(driver_wait(&d));
            driver_release(&d);
            FINISH_WITH(&a, from_rank(1));
        }
    }
}
