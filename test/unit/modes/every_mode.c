/* What must hold whichever way a transfer is driven. */
#include "unit.h"

static array floats(float value, int64_t count)
{
    array a = array_new(usual_memory, layout_shape(CONTIGUOUS, GW_F32, count));
    for (int64_t i = 0; i < count; i++)
        memcpy(array_at(&a, i), &value, sizeof value);
    array_upload(&a);
    array_wrap(&a);
    return a;
}

/* ROCm-aware Open MPI 5 crashes if its nonblocking reductions are given device memory. */
UNIT(every_reducing_call_sums_one_float)
{
    const float expected[2][5] = {{2, 2, 1, -1, 2}, {2, -1, 2, 1, 2}};
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array one = floats(1, 1);
        array ones = floats(1, 2);
        array sums[5];
        driver d[5];
        for (int i = 0; i < 5; i++) {
            sums[i] = floats(-1, 1);
            d[i] = new_driver(mode, NULL);
        }
        MUST(DRIVE(&d[0], allreduce, &one.view, &sums[0].view, GW_SUM, WORLD));
        MUST(DRIVE(&d[1], reduce, &one.view, &sums[1].view, GW_SUM, 0, WORLD));
        MUST(DRIVE(&d[2], scan, &one.view, &sums[2].view, GW_SUM, WORLD));
        MUST(DRIVE(&d[3], exscan, &one.view, &sums[3].view, GW_SUM, WORLD));
        MUST(DRIVE(&d[4], reduce_scatter, &ones.view, &sums[4].view, NULL, GW_SUM, WORLD));
        for (int i = 0; i < 5; i++) {
            MUST(driver_wait(&d[i]));
            driver_release(&d[i]);
            memcpy(array_at(&sums[i], 0), &expected[world_rank][i], sizeof(float));
            FINISH(&sums[i]);
        }
        FINISH(&one);
        FINISH(&ones);
    }
}

UNIT(busy_stream_does_not_hold_up_another)
{
    NEED_SIM();
    gw_stream busy = new_stream();
    gw_stream other = new_stream();
    CHECK(sim.stream_queue(busy) != sim.stream_queue(other));
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array send = my_numbers(BLOCK, 3000);
        array recv = blank(STEPPED, 3000);
        array most = blank(REVERSED, 3000);
        driver d[2] = {new_driver(mode, other), new_driver(mode, other)};
        sim.stream_hold(busy);
        MUST(drive_swap(&d[0], &send, &recv, 0));
        MUST(DRIVE(&d[1], allreduce, &send.view, &most.view, GW_MAX, WORLD));
        for (int i = 0; i < 2; i++) {
            MUST(driver_wait(&d[i]));
            driver_release(&d[i]);
        }
        CHECK(sim.stream_pending(busy) > 0);
        CHECK_HOLDS(&recv, from_rank(PEER));
        CHECK_HOLDS(&most, from_rank(1));
        sim.stream_release(busy);
        array_free(&recv);
        array_free(&most);
        FINISH(&send);
    }
    MUST(gw_stream_destroy(busy));
    MUST(gw_stream_destroy(other));
}

UNIT(exchanges_with_different_delays_keep_their_own_data)
{
    NEED_SIM();
    static const int delays[] = {LATE_MS / 2, LATE_MS, 1};
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array sends[3];
        array recvs[3];
        driver d[3];
        for (int i = 0; i < 3; i++) {
            sends[i] = blank(BLOCK, 24);
            recvs[i] = blank(STEPPED, 24);
            d[i] = new_driver(mode, new_stream());
        }
        for (int i = 0; i < 3; i++) {
            fill_late(&sends[i], from_rank(world_rank) + 100 * i, d[i].stream, delays[i]);
            MUST(drive_swap(&d[i], &sends[i], &recvs[i], i));
        }
        for (int i = 2; i >= 0; i--) {
            MUST(driver_wait(&d[i]));
            CHECK_HOLDS(&recvs[i], from_rank(PEER) + 100 * i);
        }
        for (int i = 0; i < 3; i++) {
            driver_release(&d[i]);
            MUST(gw_stream_destroy(d[i].stream));
            array_free(&recvs[i]);
            FINISH(&sends[i]);
        }
    }
}

/* Drop everything that a transfer was started with, as a garbage collector would. */
static void check_dropped(call_mode mode, bool is_collective, gw_stream stream)
{
    enum { TOKEN = 61 };
    array send = my_numbers(BLOCK, 24);
    array recv = blank(STEPPED, 24);
    array dropped = owned_by(recv, TOKEN);
    bool in_flight = mode_returns_at_once(mode);
    if (in_flight)
        sim.stream_hold(stream);
    driver d = new_driver(mode, stream);
    MUST(is_collective ? DRIVE(&d, allreduce, &send.view, &dropped.view, GW_MAX, WORLD)
                       : drive_swap(&d, &send, &dropped, 0));
    MUST(gw_release(dropped.view.buffer));
    driver_release(&d);
    array newcomer = numbers_in(usual_memory, STEPPED, 24, -70);
    if (in_flight) {
        MUST(gw_progress());
        CHECK_EQ(collect(), 0);
        sim.stream_release(stream);
    }
    CHECK_EQ(await_tokens(), TOKEN);
    FINISH_WITH(&recv, from_rank(is_collective ? 1 : PEER));
    barrier();
    FINISH(&newcomer);
    FINISH(&send);
}

UNIT(dropped_request_completes_and_then_hands_its_token_back)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        check_dropped(mode, false, stream);
        check_dropped(mode, true, stream);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(barrier_waits_for_its_stream)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array before = blank(CONTIGUOUS, 4);
        fill_late(&before, 1, stream, world_rank * LATE_MS);
        driver d = new_driver(mode, stream);
        MUST(DRIVE(&d, barrier, WORLD));
        MUST(driver_wait(&d));
        FINISH(&before);
        driver_release(&d);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(short_message_leaves_the_tail_untouched)
{
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        for (int i = 0; i < 3 * memory_count; i++) {
            const int64_t count = i % 3 == 2 ? 0 : 17;
            array send = my_numbers(CONTIGUOUS, count);
            array recv = numbers_in(memories[i / 3], i % 3 ? BLOCK : CONTIGUOUS, 60, -100);
            driver d = new_driver(mode, NULL);
            MUST(drive_swap(&d, &send, &recv, 3));
            MUST(driver_wait(&d));
            CHECK_ENVELOPE(d.envelope, PEER, 3, 4 * count);
            driver_release(&d);
            write_numbers(&recv, 0, count, from_rank(PEER));
            FINISH(&recv);
            FINISH(&send);
        }
    }
}

UNIT(null_rank_moves_nothing)
{
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array send = my_numbers(STEPPED, 6);
        array recv = blank(STEPPED, 6);
        driver d = new_driver(mode, NULL);
        MUST(DRIVE_RECEIVING(&d, sendrecv, &send.view, GW_PROC_NULL, 0, &recv.view, GW_PROC_NULL, 0,
                             WORLD));
        MUST(driver_wait(&d));
        CHECK_EQ(d.envelope.bytes, 0);
        driver_release(&d);
        FINISH(&recv);
        FINISH(&send);
    }
}

UNIT(wrong_arguments_are_reported_at_the_call_and_leave_no_request)
{
    for (call_mode mode = NONBLOCKING; in_mode(mode); mode++) {
        array send = my_numbers(CONTIGUOUS, 6);
        array recv = blank(CONTIGUOUS, 5);
        gw_view borrowed = send.view;
        borrowed.buffer = GW_NULL;
        driver d = new_driver(mode, NULL);
        CHECK_FAILS(DRIVE(&d, allreduce, &send.view, &recv.view, GW_SUM, WORLD), GW_ERR_MISMATCH,
                    "allreduce", "5", "6");
        CHECK_FAILS(DRIVE(&d, bcast, &send.view, 2, WORLD), GW_ERR_RANK, "bcast", "root");
        CHECK_FAILS(DRIVE(&d, bcast, &borrowed, 0, WORLD), GW_ERR_ARGUMENT, "bcast", "buffer");
        CHECK(d.request == GW_NULL && d.persistent == GW_NULL);
        FINISH(&recv);
        FINISH(&send);
    }
    check_line_is_clear();
}
