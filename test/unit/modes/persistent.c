/* The life of a persistent request, and swapping its arrays. */
#include "unit.h"

enum { COUNT = 24 };

/* An inactive request that swaps two arrays with PEER. */
typedef struct swap {
    array send, recv;
    gw_request request;
} swap;

static swap new_swap(void)
{
    swap s = {my_numbers(BLOCK, COUNT), blank(BLOCK, COUNT), GW_NULL};
    MUST(gw_sendrecv_init(&s.send.view, PEER, 0, &s.recv.view, PEER, 0, WORLD, &s.request));
    return s;
}

static void run(gw_request request)
{
    MUST(gw_start(request, NULL));
    MUST(gw_wait(&request, NULL));
}

/* Check that the request still does what it was made for, and free all. */
static void finish_swap(swap *s)
{
    fill_now(&s->send, from_rank(world_rank) + 500);
    run(s->request);
    MUST(gw_release(s->request));
    FINISH_WITH(&s->recv, from_rank(PEER) + 500);
    FINISH(&s->send);
}

static gw_status rebind(gw_request request, const array *from, const array *to)
{
    return gw_rebind(request, 1, &from->view, &to->view, sizeof(gw_view));
}

UNIT(nothing_moves_until_the_start_and_the_handle_outlives_the_wait)
{
    swap s = new_swap();
    check_line_is_clear();
    CHECK_ARRAY(&s.recv);
    gw_request same = s.request;
    gw_envelope envelope = new_envelope();
    MUST(gw_start(s.request, NULL));
    MUST(gw_wait(&s.request, &envelope));
    CHECK_EQ(s.request, same);
    CHECK_ENVELOPE(envelope, PEER, 0, 4 * COUNT);
    CHECK_HOLDS(&s.recv, from_rank(PEER));
    finish_swap(&s);
}

UNIT(active_request_cannot_be_started_enqueued_or_rebound)
{
    swap s = new_swap();
    array other = blank(BLOCK, COUNT);
    MUST(gw_start(s.request, NULL));
    CHECK_FAILS(gw_start(s.request, NULL), GW_ERR_STATE, "gw_start", "active");
    CHECK_FAILS(gw_startall(1, &s.request, NULL), GW_ERR_STATE, "gw_startall", "active");
    CHECK_FAILS(gw_enqueue(s.request, NULL, NULL), GW_ERR_STATE, "gw_enqueue", "active");
    CHECK_FAILS(rebind(s.request, &s.recv, &other), GW_ERR_STATE, "gw_rebind", "active");
    MUST(gw_wait(&s.request, NULL));
    CHECK_HOLDS(&s.recv, from_rank(PEER));
    check_line_is_clear();
    finish_swap(&s);
    FINISH(&other);
}

UNIT(only_a_live_persistent_request_can_be_started)
{
    array a = my_numbers(CONTIGUOUS, 1);
    gw_request request;
    MUST(gw_isend(&a.view, GW_PROC_NULL, 0, WORLD, READY, &request));
    CHECK_FAILS(gw_start(request, NULL), GW_ERR_ARGUMENT, "gw_start", "persistent");
    CHECK_FAILS(gw_enqueue(request, NULL, NULL), GW_ERR_ARGUMENT, "gw_enqueue", "persistent");
    CHECK_FAILS(rebind(request, &a, &a), GW_ERR_ARGUMENT, "gw_rebind", "persistent");
    MUST(gw_wait(&request, NULL));
    MUST(gw_barrier_init(WORLD, &request));
    MUST(gw_release(request));
    CHECK_FAILS(gw_start(request, NULL), GW_ERR_HANDLE, "gw_start", "released");
    CHECK_FAILS(gw_start(WORLD, NULL), GW_ERR_HANDLE, "gw_start");
    FINISH(&a);
}

UNIT(inactive_request_is_passed_over_by_waits)
{
    swap s = new_swap();
    gw_envelope envelope = new_envelope();
    MUST(gw_wait(&s.request, &envelope));
    CHECK_ENVELOPE(envelope, GW_ANY_SOURCE, GW_ANY_TAG, 0);
    int32_t done = 0;
    MUST(gw_test(&s.request, &done, NULL));
    CHECK(done);
    MUST(gw_waitall(1, &s.request, NULL, 0));
    int64_t index = 0;
    int64_t completed = 0;
    MUST(gw_waitany(1, &s.request, &index, NULL));
    CHECK_EQ(index, GW_UNDEFINED);
    MUST(gw_waitsome(1, &s.request, &completed, &index, NULL, 0));
    CHECK_EQ(completed, GW_UNDEFINED);
    finish_swap(&s);
}

UNIT(startall_starts_each_in_turn)
{
    array arrays[4] = {my_numbers(STEPPED, 5), numbers_in(usual_memory, BLOCK, 6, 7),
                       blank(REVERSED, 5), blank(CONTIGUOUS, 6)};
    gw_request requests[4];
    for (int i = 0; i < 4; i++)
        MUST((i < 2 ? gw_send_init : gw_recv_init)(&arrays[i].view, PEER, 0, WORLD, &requests[i]));
    MUST(gw_startall(4, requests, NULL));
    MUST(gw_waitall(4, requests, NULL, 0));
    write_numbers(&arrays[2], 0, 5, from_rank(PEER));
    write_numbers(&arrays[3], 0, 6, 7);
    for (int i = 0; i < 4; i++) {
        MUST(gw_release(requests[i]));
        FINISH(&arrays[i]);
    }
}

UNIT(cancelled_receive_can_be_started_again)
{
    array send = my_numbers(CONTIGUOUS, COUNT);
    array recv = blank(STEPPED, COUNT);
    gw_request request;
    MUST(gw_recv_init(&recv.view, PEER, 0, WORLD, &request));
    MUST(gw_start(request, READY));
    MUST(gw_cancel(request));
    gw_envelope envelope = new_envelope();
    MUST(gw_wait(&request, &envelope));
    CHECK(envelope.cancelled);
    barrier();
    MUST(gw_start(request, READY));
    MUST(gw_send(&send.view, PEER, 0, WORLD, READY));
    MUST(gw_wait(&request, &envelope));
    CHECK_ENVELOPE(envelope, PEER, 0, 4 * COUNT);
    MUST(gw_release(request));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(starts_allocate_nothing_even_after_a_trim)
{
    NEED_SIM();
    swap s = new_swap();
    run(s.request);
    MUST(gw_scratch_trim());
    sim.reset_counters();
    for (int i = 0; i < 10; i++)
        run(s.request);
    CHECK_EQ(sim.counter("allocations"), 0);
    finish_swap(&s);
}

UNIT(rebind_swaps_all_arrays_at_once)
{
    swap s = new_swap();
    const gw_view forth[2] = {s.send.view, s.recv.view};
    const gw_view back[2] = {s.recv.view, s.send.view};
    MUST(gw_rebind(s.request, 2, forth, back, sizeof forth[0]));
    fill_now(&s.recv, from_rank(world_rank) + 100);
    run(s.request);
    CHECK_HOLDS(&s.send, from_rank(PEER) + 100);
    CHECK_ARRAY(&s.recv);
    MUST(gw_rebind(s.request, 2, back, forth, sizeof forth[0]));
    finish_swap(&s);
}

UNIT(rebind_keeps_the_new_buffer_and_lets_the_old_one_go)
{
    array arrays[2] = {my_numbers(STEPPED, COUNT), my_numbers(STEPPED, COUNT)};
    const gw_view views[2] = {owned_by(arrays[0], 70).view, owned_by(arrays[1], 71).view};
    gw_request request;
    MUST(gw_allreduce_init(&views[0], &views[0], GW_MAX, WORLD, &request));
    MUST(gw_rebind(request, 1, &views[0], &views[1], sizeof views[0]));
    for (int i = 0; i < 2; i++)
        MUST(gw_release(views[i].buffer));
    run(request);
    CHECK_EQ(collect(), 70);
    MUST(gw_release(request));
    MUST(gw_progress());
    CHECK_EQ(collect(), 71);
    FINISH(&arrays[0]);
    FINISH_WITH(&arrays[1], from_rank(1));
}

UNIT(failed_rebind_names_the_fault_and_changes_nothing)
{
    swap s = new_swap();
    array alike = blank(BLOCK, COUNT);
    array stranger = blank(BLOCK, COUNT);
    array unlike[] = {blank(BLOCK, 2 * COUNT), blank(DENSE_3D, COUNT), blank(BLOCK, COUNT)};
    unlike[2].view.type = GW_F32;
    for (int i = 0; i < LENGTH(unlike); i++) {
        CHECK_FAILS(rebind(s.request, &s.recv, &unlike[i]), GW_ERR_MISMATCH, "gw_rebind");
        FINISH(&unlike[i]);
    }
    if (memory_count > 1) {
        array on_host = numbers_in(GW_MEMORY_HOST, BLOCK, COUNT, 0);
        CHECK_FAILS(rebind(s.request, &s.recv, &on_host), GW_ERR_MISMATCH, "gw_rebind", "memory");
        FINISH(&on_host);
    }
    CHECK_FAILS(rebind(s.request, &s.recv, &s.send), GW_ERR_OVERLAP, "gw_rebind");
    array borrowed = alike;
    borrowed.view.buffer = GW_NULL;
    CHECK_FAILS(rebind(s.request, &s.recv, &borrowed), GW_ERR_ARGUMENT, "gw_rebind", "buffer");
    const gw_view from[2] = {s.recv.view, stranger.view};
    const gw_view to[2] = {alike.view, stranger.view};
    CHECK_FAILS(gw_rebind(s.request, 2, from, to, sizeof to[0]), GW_ERR_ARGUMENT, "from[1]");
    finish_swap(&s);
    FINISH(&alike);
    FINISH(&stranger);
}

UNIT(rebind_takes_a_swap_of_two_arrays_of_which_it_uses_one)
{
    array arrays[2] = {my_numbers(STEPPED, COUNT), my_numbers(STEPPED, COUNT)};
    const gw_view forth[2] = {arrays[0].view, arrays[1].view};
    const gw_view back[2] = {arrays[1].view, arrays[0].view};
    gw_request request;
    MUST(gw_allreduce_init(&forth[0], &forth[0], GW_MAX, WORLD, &request));
    MUST(gw_rebind(request, 2, forth, back, sizeof forth[0]));
    run(request);
    MUST(gw_release(request));
    FINISH(&arrays[0]);
    FINISH_WITH(&arrays[1], from_rank(1));
}
