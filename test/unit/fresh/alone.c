/* Gangway finds out whether anything else in the process can call MPI. */
#include "unit.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Whether a send returns before its stream has made its data. It has arrived afterwards. */
static bool send_returns_early(int (*receive)(int source))
{
    gw_stream stream = new_stream();
    array a = blank(CONTIGUOUS, 1);
    barrier();
    fill_late(&a, from_rank(world_rank), stream, 20 * LATE_MS);
    gw_request request = start_send(&a, 0, stream);
    bool early = sim.stream_pending(stream) > 0;
    int32_t number = 0;
    gw_view view = host_view(&number, GW_I32, 1);
    if (receive)
        number = receive(PEER);
    else
        MUST(gw_recv(&view, PEER, 0, WORLD, READY, NULL));
    CHECK_EQ(number, from_rank(PEER));
    MUST(gw_wait(&request, NULL));
    FINISH(&a);
    MUST(gw_stream_destroy(stream));
    return early;
}

UNIT(library_that_loads_mpi_late_is_noticed)
{
    world_start();
    NEED_SIM();
    CHECK(send_returns_early(NULL));
    void *library = dlopen(getenv("LATE_LIBRARY"), RTLD_LAZY);
    if (!library)
        give_up("%s", dlerror());
    int (*receive)(int source) = NULL;
    *(void **)&receive = dlsym(library, "receive_number");
    CHECK(!send_returns_early(receive));
}

UNIT(handing_out_an_mpi_handle_ends_being_alone)
{
    world_start();
    NEED_SIM();
    CHECK(send_returns_early(NULL));
    MUST(gw_comm_to_fortran(WORLD, &(int32_t){0}));
    CHECK(!send_returns_early(NULL));
}

/* Rank 1 starts its collectives only after a message that rank 0 sends after `between`. */
static void check_waits_for_no_peer(gw_comm comm, void (*between)(gw_comm comm))
{
    gw_request request = GW_NULL;
    array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 50, world_rank);
    gw_view nothing = host_view(&request, GW_I32, 0);
    if (world_rank == 1)
        MUST(gw_recv(&nothing, 0, 0, WORLD, READY, NULL));
    MUST(gw_iallreduce(&a.view, &a.view, GW_MAX, comm, READY, &request));
    between(comm);
    if (world_rank == 0)
        MUST(gw_send(&nothing, 1, 0, WORLD, READY));
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&a, 1);
}

static void hand_out(gw_comm comm)
{
    MUST(gw_comm_to_fortran(comm, &(int32_t){0}));
}

UNIT(handing_out_a_handle_posts_earlier_requests_and_waits_for_no_peer)
{
    gw_comm own = GW_NULL;
    setenv("GANGWAY_TEST_THREADS", "multiple", 1);
    world_start();
    NEED_SIM();
    MUST(gw_comm_dup(WORLD, &own));
    gw_stream stream = new_stream();
    array a = blank(CONTIGUOUS, 1), b = blank(CONTIGUOUS, 1);
    fill_late(&a, from_rank(world_rank), stream, 10 * LATE_MS);
    gw_request requests[] = {start_send(&a, 1, stream), start_recv(&b, 1, READY)};
    hand_out(GW_COMM_SELF); /* from which a host can reach the world too */
    CHECK_EQ(sim.stream_pending(stream), 0);
    MUST(gw_waitall(2, requests, NULL, 0));
    check_waits_for_no_peer(own, hand_out);
    FINISH(&a);
    FINISH_WITH(&b, from_rank(PEER));
    MUST(gw_release(own));
    MUST(gw_stream_destroy(stream));
}

static void refuse(gw_comm comm)
{
    CHECK_EQ(gw_comm_refuse(comm, 0, GW_ERR_BOUNDS, NULL), GW_ERR_BOUNDS);
}

UNIT(refused_request_waits_for_no_peer_beside_mpi)
{
    gw_comm own = GW_NULL;
    setenv("GANGWAY_TEST_THREADS", "multiple", 1);
    MUST(gw_configure("alone", "off"));
    world_start();
    MUST(gw_comm_dup(WORLD, &own));
    check_waits_for_no_peer(own, refuse);
    MUST(gw_release(own));
}

UNIT(binding_can_say_that_it_is_not_alone)
{
    MUST(gw_configure("alone", "off"));
    world_start();
    NEED_SIM();
    CHECK(!send_returns_early(NULL));
}

static void check_thread_comes_where_it_is_free(int32_t asked)
{
    int32_t level = 0;
    gpu_open();
    MUST(gw_init(&(gw_init_options){sizeof(gw_init_options), .thread_level = asked}));
    NEED_SIM();
    MUST(gw_thread_level(&level));
    CHECK_EQ(level, GW_THREAD_SERIALIZED);
    CHECK_TEXT(query("enqueue.blocks"), strstr(query("mpi.library"), "Open MPI 4") ? "yes" : "no");
    MUST(gw_finalize());
}

UNIT(enqueued_call_does_not_block_by_default_where_threads_are_free)
{
    check_thread_comes_where_it_is_free(GW_THREAD_DEFAULT);
}

UNIT(serialized_level_of_julia_and_python_gets_the_thread_too)
{
    check_thread_comes_where_it_is_free(GW_THREAD_SERIALIZED);
}
