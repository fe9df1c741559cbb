/* Transfers wait for their own stream, for no other, and keep their order. */
#include "unit.h"

UNIT(gather_sends_what_a_late_kernel_wrote)
{
    NEED_SIM();
    gw_stream own = new_stream();
    const gw_stream streams[][2] = {{own, own}, {NULL, NULL}, {own, GW_STREAM_ALL}};
    for (int i = 0; i < LENGTH(streams) - !memory_is_on_gpu(usual_memory); i++) {
        array send = blank(CONTIGUOUS, 4);
        array recv = blank(CONTIGUOUS, 8);
        fill_late(&send, 1 + 4 * world_rank, streams[i][0], LATE_MS);
        MUST(gw_gather(&send.view, &recv.view, 0, WORLD, streams[i][1]));
        write_numbers(&recv, 0, world_rank == 0 ? 8 : 0, 1);
        FINISH(&recv);
        FINISH(&send);
    }
    MUST(gw_stream_destroy(own));
}

/* As a kernel there would. The thread's own stream is such a one, in both runtimes. */
UNIT(send_on_a_blocking_stream_follows_the_null_stream)
{
    NEED_SIM();
    gw_stream per_thread = (gw_stream)2;
    for (int i = 0; i < 2 * memory_count; i++) {
        check_step("%s memory, %s", memory_name(memories[i / 2]), i % 2 ? "isend" : "send");
        array send = numbers_in(memories[i / 2], CONTIGUOUS, 4, -1);
        array recv = blank(CONTIGUOUS, 4);
        barrier();
        if (world_rank == 0) {
            gw_request request = GW_NULL;
            fill_late(&send, 7, NULL, LATE_MS);
            if (i % 2)
                request = start_send(&send, 0, per_thread);
            else
                MUST(gw_send(&send.view, PEER, 0, WORLD, per_thread));
            MUST(gw_wait(&request, NULL));
            MUST(gw_stream_synchronize(NULL));
        } else {
            MUST(gw_recv(&recv.view, PEER, 0, WORLD, READY, NULL));
            write_numbers(&recv, 0, 4, 7);
        }
        FINISH(&recv);
        FINISH(&send);
    }
}

UNIT(receive_waits_for_a_late_reader)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int i = 0; i < 4; i++) {
        array send = my_numbers(CONTIGUOUS, 12);
        array recv = numbers_in(usual_memory, i % 2 ? STEPPED : CONTIGUOUS, 12, -50);
        array seen = blank(i % 2 ? STEPPED : CONTIGUOUS, 12);
        memcpy(seen.image, recv.image, (size_t)recv.bytes);
        gw_request requests[2] = {start_send(&send, 0, READY), GW_NULL};
        sim.stream_delay(stream, LATE_MS);
        sim.stream_copy(stream, seen.data, recv.data, (size_t)recv.bytes);
        if (i < 2)
            MUST(gw_recv(&recv.view, PEER, 0, WORLD, stream, NULL));
        else
            requests[1] = start_recv(&recv, 0, stream);
        MUST(gw_waitall(2, requests, NULL, 0));
        MUST(gw_stream_synchronize(stream));
        FINISH(&seen);
        FINISH_WITH(&recv, from_rank(PEER));
        FINISH(&send);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(barrier_waits_for_its_stream)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array after = blank(CONTIGUOUS, 4);
    fill_late(&after, 1, stream, LATE_MS);
    MUST(gw_barrier(WORLD, stream));
    FINISH(&after);
    MUST(gw_stream_destroy(stream));
}

UNIT(busy_stream_does_not_hold_up_another)
{
    NEED_SIM();
    gw_stream busy = new_stream();
    gw_stream other = new_stream();
    CHECK(sim.stream_queue(busy) != sim.stream_queue(other));
    array send = my_numbers(BLOCK, 3000);
    array recv = blank(STEPPED, 3000);
    array sum = blank(REVERSED, 3000);
    sim.stream_hold(busy);
    swap_with_peer(&send, &recv, other);
    MUST(gw_allreduce(&send.view, &sum.view, GW_MAX, WORLD, other));
    CHECK(sim.stream_pending(busy) > 0);
    sim.stream_release(busy);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH_WITH(&sum, from_rank(1));
    FINISH(&send);
    MUST(gw_stream_destroy(busy));
    MUST(gw_stream_destroy(other));
}

UNIT(isend_and_irecv_return_while_their_stream_is_held)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int i = 0; i < 2 * memory_count; i++) {
        check_step("%s memory", memory_name(memories[i / 2]));
        array send = numbers_in(memories[i / 2], i % 2 ? BLOCK : CONTIGUOUS, 24, -1);
        array recv = numbers_in(memories[i / 2], i % 2 ? BLOCK : CONTIGUOUS, 24, -1);
        sim.stream_hold(stream);
        fill_late(&send, from_rank(world_rank), stream, 0);
        gw_request requests[2] = {start_send(&send, 0, stream), start_recv(&recv, 0, stream)};
        int64_t completed = 0;
        int64_t indices[2];
        MUST(gw_progress());
        MUST(gw_testsome(2, requests, &completed, indices, NULL, 0));
        CHECK_EQ(completed, 0);
        CHECK_ARRAY(&recv);
        sim.stream_release(stream);
        MUST(gw_waitall(2, requests, NULL, 0));
        FINISH_WITH(&recv, from_rank(PEER));
        FINISH(&send);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(transfer_does_not_wait_for_work_queued_after_it)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array send = blank(STEPPED, 8);
    array recv = blank(STEPPED, 8);
    fill_late(&send, from_rank(world_rank), stream, LATE_MS);
    gw_request requests[2] = {start_send(&send, 0, stream), start_recv(&recv, 0, stream)};
    sim.stream_hold(stream);
    MUST(gw_waitall(2, requests, NULL, 0));
    sim.stream_release(stream);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
}

/* Three messages of one tag, where the first to be started is the last to be ready. */
static void check_order(bool late_sends, int32_t recv_tag)
{
    gw_stream streams[3] = {new_stream(), new_stream(), READY};
    array sends[3];
    array recvs[3];
    gw_request requests[6];
    for (int i = 0; i < 3; i++) {
        sends[i] = numbers_in(usual_memory, STEPPED, 4, 10 * i);
        recvs[i] = blank(i == 1 ? STEPPED : CONTIGUOUS, 4);
    }
    sim.stream_delay(streams[0], 2 * LATE_MS);
    sim.stream_delay(streams[1], LATE_MS);
    for (int i = 0; i < 3; i++) {
        requests[i] = start_send(&sends[i], 6, late_sends ? streams[i] : READY);
        requests[3 + i] = start_recv(&recvs[i], i ? 6 : recv_tag, late_sends ? READY : streams[i]);
    }
    for (int i = 5; i >= 0; i--)
        MUST(gw_wait(&requests[i], NULL));
    for (int i = 0; i < 3; i++) {
        FINISH_WITH(&recvs[i], 10 * i);
        FINISH(&sends[i]);
    }
    MUST(gw_stream_destroy(streams[0]));
    MUST(gw_stream_destroy(streams[1]));
}

UNIT(sends_keep_call_order_across_streams)
{
    NEED_SIM();
    check_order(true, 6);
}

UNIT(receives_keep_call_order_across_streams)
{
    NEED_SIM();
    check_order(false, 6);
    check_order(false, GW_ANY_TAG);
}

UNIT(blocking_calls_and_probes_do_not_overtake_late_requests)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array first = numbers_in(usual_memory, CONTIGUOUS, 2, world_rank == 0 ? 10 : -10);
    array second = numbers_in(usual_memory, CONTIGUOUS, 3, world_rank == 0 ? 20 : -20);
    sim.stream_delay(stream, world_rank == 0 ? LATE_MS : 3 * LATE_MS);
    gw_request request;
    if (world_rank == 0) {
        request = start_send(&first, 0, stream);
        MUST(gw_send(&second.view, PEER, 0, WORLD, READY));
    } else {
        request = start_recv(&first, 0, stream);
        gw_envelope envelope = new_envelope();
        MUST(gw_probe(PEER, 0, WORLD, &envelope));
        CHECK_EQ(envelope.bytes, 12);
        MUST(gw_recv(&second.view, PEER, 0, WORLD, READY, NULL));
    }
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&first, 10);
    FINISH_WITH(&second, 20);
    MUST(gw_stream_destroy(stream));
}

UNIT(late_isend_is_posted_before_its_rank_blocks_in_a_collective)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array a = blank(STEPPED, 4);
    gw_request request = GW_NULL;
    if (world_rank == 0) {
        fill_late(&a, 1, stream, LATE_MS);
        request = start_send(&a, 0, stream);
    } else {
        MUST(gw_recv(&a.view, PEER, 0, WORLD, READY, NULL));
    }
    barrier();
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&a, 1);
    MUST(gw_stream_destroy(stream));
}

UNIT(back_to_back_allreduces_do_not_share_staging_too_soon)
{
    NEED_SIM();
    MUST(gw_configure("route", "staged"));
    gw_stream stream = new_stream();
    array sends[8];
    array recvs[8];
    for (int i = 0; i < LENGTH(sends); i++) {
        sends[i] = numbers_in(usual_memory, CONTIGUOUS, 5000, 100 * i + world_rank);
        recvs[i] = blank(i % 2 ? STEPPED : CONTIGUOUS, 5000);
    }
    for (int i = 0; i < LENGTH(sends); i++) {
        sim.stream_delay(stream, 1);
        MUST(gw_allreduce(&sends[i].view, &recvs[i].view, GW_MAX, WORLD, stream));
        write_numbers(&recvs[i], 0, 5000, 100 * i + 1);
    }
    for (int i = LENGTH(sends) - 1; i >= 0; i--) {
        FINISH(&recvs[i]);
        FINISH(&sends[i]);
    }
    MUST(gw_stream_destroy(stream));
    MUST(gw_configure("route", NULL));
}
