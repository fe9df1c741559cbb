/* Enqueued calls give the same results whether they hold their stream or block. */
#include "unit.h"

enum { COUNT = 600 };

static void enqueue_swap(const array *send, const array *recv, gw_stream stream)
{
    driver d = new_driver(ENQUEUED, stream);
    d.without_request = true;
    MUST(drive_swap(&d, send, recv, 0));
}

/* Queue a kernel that copies all of `from`, guards included, to an array of the same shape. */
static void snapshot(array *to, const array *from, gw_stream stream)
{
    memcpy(to->image, from->image, (size_t)from->bytes);
    sim.stream_copy(stream, to->data, from->data, (size_t)from->bytes);
}

/* The simulator's stand-in kernels can't read ordinary host memory in stream order. */
UNIT(transfer_runs_between_the_kernels_round_it)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int i = 0; i < 8; i++) {
        gw_memory memory = GW_MEMORY_PINNED + i / 2;
        check_step("%s memory", memory_name(memory));
        array a[4];
        for (int k = 0; k < 4; k++)
            a[k] = numbers_in(memory, i % 2 ? BLOCK : CONTIGUOUS, COUNT, -COUNT);
        array *send = &a[0];
        array *recv = &a[1];
        fill_late(send, from_rank(world_rank), stream, world_rank * 3);
        snapshot(&a[2], recv, stream);
        enqueue_swap(send, recv, stream);
        snapshot(&a[3], recv, stream);
        fill_late(send, 7, stream, 0);
        MUST(gw_stream_synchronize(stream));
        FINISH_WITH(&a[3], from_rank(PEER));
        FINISH(&a[2]);
        FINISH_WITH(recv, from_rank(PEER));
        FINISH(send);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(each_call_sees_the_result_of_the_one_before)
{
    NEED_GPU();
    gw_stream stream = new_stream();
    array a = my_numbers(BLOCK, COUNT);
    array b = blank(STEPPED, COUNT);
    array c = blank(CONTIGUOUS, COUNT);
    for (int from = 0; from < 2; from++)
        MUST(from == world_rank ? gw_send_enqueue(&a.view, PEER, 0, WORLD, stream, NULL)
                                : gw_recv_enqueue(&b.view, PEER, 0, WORLD, stream, NULL));
    MUST(gw_scan_enqueue(&b.view, &c.view, GW_MIN, WORLD, stream, NULL));
    MUST(gw_bcast_enqueue(&c.view, 0, WORLD, stream, NULL));
    enqueue_swap(&c, &a, stream);
    MUST(gw_stream_synchronize(stream));
    FINISH_WITH(&a, from_rank(1));
    FINISH_WITH(&b, from_rank(PEER));
    FINISH_WITH(&c, from_rank(1));
    MUST(gw_stream_destroy(stream));
}

/* Streams share queues, and the ranks' streams share them differently. */
UNIT(more_streams_than_queues_do_not_deadlock)
{
    NEED_SIM();
    enum { STREAMS = 11 };
    gw_stream streams[STREAMS];
    array arrays[2 * STREAMS];
    for (int i = 0; i < STREAMS; i++)
        streams[world_rank ? i * 3 % STREAMS : i] = new_stream();
    int sharing = 0;
    for (int i = 1; i < STREAMS; i++)
        sharing += sim.stream_queue(streams[i]) == sim.stream_queue(streams[0]);
    CHECK(sharing > 0);
    for (int i = 0; i < LENGTH(arrays); i++)
        arrays[i] = blank(i % 3 ? BLOCK : CONTIGUOUS, 30 * COUNT);
    for (int i = 0; i < LENGTH(arrays); i++) {
        gw_stream stream = streams[i % STREAMS];
        fill_late(&arrays[i], from_rank(world_rank) + i, stream, (i + world_rank) % 3);
        if (i % 2)
            MUST(gw_allreduce_enqueue(&arrays[i].view, &arrays[i].view, GW_MAX, WORLD, stream,
                                      NULL));
        else
            enqueue_swap(&arrays[i], &arrays[i], stream);
    }
    for (int i = STREAMS - 1; i >= 0; i--) {
        MUST(gw_stream_synchronize(streams[i]));
        MUST(gw_stream_destroy(streams[i]));
    }
    for (int i = 0; i < LENGTH(arrays); i++)
        FINISH_WITH(&arrays[i], from_rank(i % 2 ? 1 : PEER) + i);
}

/* A ROCm-aware MPI copies on streams of its own, which may be behind one that is held. */
UNIT(modes_can_be_mixed_in_any_order)
{
    NEED_SIM();
    enum { CALLS = 6, STREAMS = 5 };
    gw_stream streams[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        streams[i] = new_stream();
    for (uint64_t round = 0; round < 25; round++) {
        check_step("round %d", (int)round);
        array arrays[CALLS];
        driver d[CALLS];
        for (int i = 0; i < CALLS; i++)
            arrays[i] = blank(i % 2 ? STEPPED : CONTIGUOUS, i % 3 ? COUNT : 30 * COUNT);
        for (int i = 0; i < CALLS; i++) {
            uint64_t chance = scramble(round * CALLS + (uint64_t)i);
            uint64_t own = scramble(chance + (uint64_t)world_rank);
            array *a = &arrays[i];
            d[i] = new_driver(chance % MODES, streams[own % STREAMS]);
            fill_late(a, from_rank(world_rank) + i, d[i].stream, (int)(own >> 63));
            bool swaps = chance >> 63;
            MUST(swaps ? drive_swap(&d[i], a, a, i) : DRIVE(&d[i], bcast, &a->view, 1, WORLD));
            write_numbers(a, 0, a->count, from_rank(swaps ? PEER : 1) + i);
        }
        for (int i = CALLS - 1; i >= 0; i--) {
            MUST(driver_wait(&d[i]));
            driver_release(&d[i]);
        }
        for (int i = 0; i < CALLS; i++)
            FINISH(&arrays[i]);
    }
    for (int i = 0; i < STREAMS; i++)
        MUST(gw_stream_destroy(streams[i]));
}

UNIT(persistent_request_can_be_enqueued_again_without_a_wait)
{
    NEED_SIM();
    enum { STEPS = 6 };
    const gw_stream streams[2] = {new_stream(), new_stream()};
    array arrays[STEPS];
    for (int i = 0; i < STEPS; i++)
        arrays[i] = blank(BLOCK, COUNT);
    gw_request request;
    MUST(gw_allreduce_init(&arrays[0].view, &arrays[0].view, GW_MAX, WORLD, &request));
    for (int i = 0; i < STEPS; i++) {
        fill_late(&arrays[i], from_rank(world_rank) + i, streams[i / 2 % 2], i == 0 ? LATE_MS : 0);
        MUST(gw_enqueue(request, streams[i / 2 % 2], NULL));
        MUST(
            gw_rebind(request, 1, &arrays[i].view, &arrays[(i + 1) % STEPS].view, sizeof(gw_view)));
    }
    MUST(gw_release(request));
    for (int i = 0; i < 2; i++) {
        MUST(gw_stream_synchronize(streams[i]));
        MUST(gw_stream_destroy(streams[i]));
    }
    for (int i = 0; i < STEPS; i++)
        FINISH_WITH(&arrays[i], from_rank(1) + i);
}

typedef enum reporter { OWN_WAIT, SYNCHRONISE, OTHER_WAIT, REPORTERS } reporter;

static void check_failure_is_reported_once(call_mode mode, reporter by, gw_stream stream)
{
    array send = my_numbers(CONTIGUOUS, 8);
    array small = blank(STEPPED, 7);
    array after = blank(CONTIGUOUS, 4);
    driver d = new_driver(mode, stream);
    d.without_request = by != OWN_WAIT;
    MUST(drive_swap(&d, &send, &small, 0));
    fill_late(&after, 1, stream, 0);
    if (by == OTHER_WAIT) {
        watch_until_idle(stream);
        gw_request other;
        MUST(gw_isend(&send.view, GW_PROC_NULL, 0, WORLD, READY, &other));
        CHECK_FAILS(gw_wait(&other, NULL), GW_ERR_TRUNCATED, "enqueue");
    } else {
        CHECK_FAILS(driver_wait(&d), GW_ERR_TRUNCATED, "enqueue");
    }
    CHECK_EQ(gw_stream_synchronize(stream), GW_OK);
    driver_release(&d);
    FINISH(&after);
    array_accept_from(&small, 0);
    FINISH(&small);
    FINISH(&send);
    check_line_is_clear();
}

UNIT(failure_lets_the_stream_go_on_and_is_reported_once)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (call_mode mode = ENQUEUED; in_mode(mode); mode++)
        for (reporter by = 0; by < REPORTERS; by++)
            check_failure_is_reported_once(mode, by, stream);
    MUST(gw_stream_destroy(stream));
}

UNIT(call_without_a_stream_of_its_own_blocks)
{
    const gw_stream streams[] = {GW_STREAM_NONE, GW_STREAM_ALL};
    for (int i = 0; i < LENGTH(streams); i++) {
        array a = my_numbers(BLOCK, COUNT);
        enqueue_swap(&a, &a, streams[i]);
        FINISH_WITH(&a, from_rank(PEER));
    }
}

UNIT(run_without_a_stream_follows_the_earlier_enqueued_runs)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (call_mode mode = PERSISTENT; mode < MODES; mode += PERSISTENT_ENQUEUED - PERSISTENT) {
        array a = blank(CONTIGUOUS, 1);
        driver d = new_driver(mode, READY);
        MUST(gw_allreduce_init(&a.view, &a.view, GW_SUM, WORLD, &d.persistent));
        fill_late(&a, 1, stream, LATE_MS);
        MUST(gw_enqueue(d.persistent, stream, NULL));
        MUST(driver_run(&d));
        MUST(driver_wait(&d));
        driver_release(&d);
        FINISH_WITH(&a, 4);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(failure_of_a_released_call_is_not_lost_behind_another)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array send = my_numbers(CONTIGUOUS, 8);
    array small = blank(STEPPED, 7);
    driver d[2] = {new_driver(ENQUEUED, stream), new_driver(ENQUEUED, stream)};
    for (int i = 0; i < 2; i++)
        MUST(drive_swap(&d[i], &send, &small, i));
    driver_release(&d[1]);
    watch_until_idle(stream);
    CHECK_FAILS(driver_wait(&d[0]), GW_ERR_TRUNCATED, "enqueue");
    CHECK_FAILS(gw_stream_synchronize(stream), GW_ERR_TRUNCATED, "enqueue");
    CHECK_EQ(gw_stream_synchronize(stream), GW_OK);
    array_free(&small);
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
}
