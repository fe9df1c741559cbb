/* Memory stays alive while it is in flight, and its token comes back once. */
#include <pthread.h>
#include <stdatomic.h>

#include "unit.h"

static gw_buffer wrap(uint64_t owner, gw_owner_callback callback)
{
    static char memory[8];
    gw_buffer buffer = GW_NULL;
    MUST(gw_buffer_wrap(memory, sizeof memory, GW_MEMORY_HOST, GW_DEVICE_AUTO, owner, callback,
                        &buffer));
    return buffer;
}

/* Start a transfer whose reference is the only one left to the array's buffer. */
static gw_request start_unowned(gw_request (*start)(const array *, int32_t, gw_stream), array a,
                                uint64_t owner, gw_stream stream)
{
    a = owned_by(a, owner);
    gw_request request = start(&a, 0, stream);
    MUST(gw_release(a.view.buffer));
    return request;
}

static atomic_ullong called_back;

static void add_token(uint64_t owner)
{
    called_back += owner;
}

UNIT(token_comes_back_once_on_release)
{
    gw_buffer buffer = wrap(41, NULL);
    CHECK_EQ(collect(), 0);
    MUST(gw_release(buffer));
    CHECK_FAILS(gw_release(buffer), GW_ERR_HANDLE, "gw_release", "released");
    CHECK_EQ(collect(), 41);
    CHECK_EQ(collect(), 0);
}

UNIT(token_goes_to_the_callback_instead_of_the_queue)
{
    called_back = 0;
    MUST(gw_release(wrap(42, add_token)));
    CHECK_EQ(called_back, 42);
    CHECK_EQ(collect(), 0);
}

UNIT(collect_takes_no_more_than_its_capacity_and_no_zero)
{
    for (uint64_t owner = 0; owner <= 3; owner++)
        MUST(gw_release(wrap(owner, NULL)));
    uint64_t tokens[4] = {0};
    int64_t count = 0;
    MUST(gw_owners_collect(2, tokens, &count));
    CHECK(count == 2 && tokens[2] == 0);
    MUST(gw_owners_collect(2, tokens + 2, &count));
    CHECK_EQ(count, 1);
    CHECK_EQ(tokens[0] * tokens[1] * tokens[2], 6);
}

UNIT(receive_holds_the_token_until_it_ends)
{
    array send = my_numbers(CONTIGUOUS, 6);
    array recv = blank(STEPPED, 6);
    gw_request request = start_unowned(start_recv, recv, 43, READY);
    MUST(gw_progress());
    CHECK_EQ(collect(), 0);
    barrier();
    MUST(gw_send(&send.view, PEER, 0, WORLD, READY));
    MUST(gw_wait(&request, NULL));
    CHECK_EQ(collect(), 43);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(released_requests_still_complete)
{
    array send = my_numbers(STEPPED, 50000);
    array recv = blank(STEPPED, 50000);
    MUST(gw_release(start_unowned(start_recv, recv, 100, NULL)));
    CHECK_EQ(collect(), 0);
    MUST(gw_release(start_unowned(start_send, send, 7, NULL)));
    uint64_t returned = 0;
    for (; returned < 107; returned += collect())
        MUST(gw_progress());
    CHECK_EQ(returned, 107);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(send_holds_the_token_while_its_stream_is_busy)
{
    NEED_SIM();
    array send = my_numbers(STEPPED, 6);
    array recv = blank(CONTIGUOUS, 6);
    gw_stream stream = new_stream();
    sim.stream_hold(stream);
    gw_request request = start_unowned(start_send, send, 44, stream);
    MUST(gw_progress());
    CHECK_EQ(collect(), 0);
    sim.stream_release(stream);
    MUST(gw_recv(&recv.view, PEER, 0, WORLD, READY, NULL));
    MUST(gw_wait(&request, NULL));
    CHECK_EQ(collect(), 44);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
}

UNIT(failed_call_keeps_no_reference)
{
    gw_view view = {.size = sizeof view, .type = GW_I64, .buffer = wrap(45, NULL)};
    gw_request request = GW_NULL;
    CHECK_FAILS(gw_isend(&view, 2, 0, WORLD, READY, &request), GW_ERR_RANK, "dest");
    CHECK_FAILS(gw_allreduce(&view, NULL, GW_SUM, WORLD, READY), GW_ERR_ARGUMENT, "recv");
    view.offset = 1;
    CHECK_FAILS(gw_irecv(&view, PEER, 0, WORLD, READY, &request), GW_ERR_BOUNDS, "recv");
    MUST(gw_release(view.buffer));
    CHECK_EQ(collect(), 45);
}

UNIT(communicator_outlives_its_handle_while_in_use)
{
    gw_comm comm;
    MUST(gw_comm_dup(WORLD, &comm));
    array send = my_numbers(STEPPED, 50000);
    array recv = blank(STEPPED, 50000);
    gw_request requests[2];
    MUST(gw_irecv(&recv.view, PEER, 0, comm, NULL, &requests[0]));
    MUST(gw_isend(&send.view, PEER, 0, comm, NULL, &requests[1]));
    MUST(gw_release(comm));
    MUST(gw_waitall(2, requests, NULL, 0));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(ranks_may_release_in_different_orders_round_a_collective)
{
    array a = my_numbers(STEPPED, 6);
    gw_comm comms[6];
    for (int i = 0; i < LENGTH(comms); i++) {
        MUST(gw_comm_dup(WORLD, &comms[i]));
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, comms[i], NULL));
    }
    for (int i = 0; i < LENGTH(comms); i++) {
        MUST(gw_release(comms[world_rank == 0 ? i : LENGTH(comms) - 1 - i]));
        if (i == 1 + 3 * world_rank)
            MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, NULL));
    }
    FINISH_WITH(&a, from_rank(1));
}

UNIT(released_communicators_are_given_back_to_mpi)
{
    /* MPICH has room for about 2,000 at a time. */
    for (int i = 0; i < 2500; i++) {
        gw_comm comm;
        MUST(gw_comm_dup(GW_COMM_SELF, &comm));
        MUST(gw_release(comm));
    }
}

enum { THREADS = 4, ROUNDS = 20000 };

static void *wrap_and_release(void *unused)
{
    for (int i = 0; i < ROUNDS; i++)
        MUST(gw_release(wrap(1, i % 2 ? add_token : NULL)));
    return unused;
}

UNIT(any_thread_may_wrap_and_release_during_transfers)
{
    called_back = 0;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, wrap_and_release, NULL), 0);
    uint64_t collected = 0;
    for (int i = 0; i < 20; i++) {
        check_line_is_clear();
        collected += collect();
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK_EQ(collected + collect(), THREADS * ROUNDS / 2);
    CHECK_EQ(called_back, THREADS * ROUNDS / 2);
}
