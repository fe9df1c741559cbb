/* Gangway's calls and the host's own, side by side. */
#include "host.h"
#include "mpispy.h"

UNIT(plain_mpi_and_gangway_match_each_other_on_a_shared_communicator)
{
    join();
    MPI_Comm host;
    MPI_Comm_dup(MPI_COMM_WORLD, &host);
    const gw_comm shared[] = {WORLD, adopt(host, GW_ADOPT_SHARE)};
    for (int i = 0; i < LENGTH(shared); i++) {
        MPI_Comm comm = i == 0 ? MPI_COMM_WORLD : host;
        CHECK(plain(shared[i]) == comm);
        array a = my_numbers(BLOCK, 6);
        if (world_rank % 2 == 0) {
            MUST(gw_sendrecv(&a.view, PEER, 4, &a.view, PEER, 5, shared[i], NULL, NULL));
        } else {
            int numbers[8];
            int count;
            MPI_Status status;
            MPI_Recv(numbers, 8, MPI_INT, PEER, 4, comm, &status);
            MPI_Get_count(&status, MPI_INT, &count);
            CHECK_EQ(count, 6);
            for (int k = 0; k < 6; k++)
                numbers[k] += from_rank(world_rank) - from_rank(PEER);
            MPI_Send(numbers, 6, MPI_INT, PEER, 5, comm);
        }
        FINISH_WITH(&a, from_rank(world_rank | 1));
    }
    MUST(gw_release(shared[1]));
    MUST(gw_progress());
    barrier();
    CHECK_EQ(MPI_Barrier(host), MPI_SUCCESS); /* it is still the host's */
    MPI_Comm_free(&host);
}

UNIT(send_on_a_late_stream_is_delivered_though_the_host_frees_the_communicator)
{
    join();
    NEED_SIM();
    MPI_Comm host;
    MPI_Comm_dup(MPI_COMM_WORLD, &host);
    gw_comm shared = adopt(host, GW_ADOPT_SHARE);
    gw_stream stream = new_stream();
    array a = blank(STEPPED, 100);
    gw_request request = GW_NULL;
    if (world_rank % 2 == 0) {
        fill_late(&a, from_rank(world_rank), stream, 4 * LATE_MS);
        MUST(gw_isend(&a.view, PEER, 0, shared, stream, &request));
    } else {
        MUST(gw_recv(&a.view, PEER, 0, shared, stream, NULL));
    }
    MPI_Comm_free(&host);
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&a, from_rank(world_rank & ~1));
    MUST(gw_release(shared));
    MUST(gw_stream_destroy(stream));
}

UNIT(sharing_is_local)
{
    join();
    MPI_Comm host;
    MPI_Comm_dup(MPI_COMM_WORLD, &host);
    gw_comm shared = adopt(host, GW_ADOPT_SHARE);
    for (int round = 0; round < 3; round++) {
        /* Bindings adopt anew for each call, and their collectors release when they please. */
        if (world_rank == round) {
            MUST(gw_release(shared));
            MUST(gw_progress());
            shared = adopt(host, GW_ADOPT_SHARE);
        }
        array a = my_numbers(STEPPED, 100);
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, shared, NULL));
        FINISH_WITH(&a, from_rank(world_size - 1));
    }
    MUST(gw_release(shared));
    MPI_Comm_free(&host);
}

UNIT(adopted_duplicate_hides_its_messages_and_outlives_the_original)
{
    join();
    MPI_Comm host;
    MPI_Comm_dup(MPI_COMM_WORLD, &host);
    gw_comm copy = adopt(host, GW_ADOPT_DUPLICATE);
    array send = my_numbers(STEPPED, 4);
    array recv = blank(STEPPED, 4);
    gw_request request;
    MUST(gw_isend(&send.view, PEER, 0, copy, NULL, &request));
    MUST(gw_probe(PEER, 0, copy, NULL));
    int found;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, host, &found, MPI_STATUS_IGNORE);
    CHECK(!found);
    MPI_Comm_free(&host);
    MUST(gw_recv(&recv.view, PEER, 0, copy, NULL, NULL));
    MUST(gw_wait(&request, NULL));
    MUST(gw_release(copy));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(shared_communicator_that_the_host_freed_is_an_error)
{
    join();
    MPI_Comm host;
    MPI_Comm_dup(MPI_COMM_WORLD, &host);
    gw_comm shared = adopt(host, GW_ADOPT_SHARE);
    MUST(gw_barrier(shared, READY));
    MPI_Comm_free(&host);
    /* MPI gives this one the Fortran handle that has just become free. */
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, 0, &host);
    CHECK_FAILS(gw_barrier(shared, READY), GW_ERR_HANDLE, "gw_barrier", "freed");
    gw_comm successor = adopt(host, GW_ADOPT_SHARE);
    int32_t size = 0;
    MUST(gw_comm_size(successor, &size));
    CHECK_EQ(size, world_size / 2);
    MUST(gw_release(shared));
    MUST(gw_barrier(successor, READY));
    MUST(gw_release(successor));
    MPI_Comm_free(&host);
}

UNIT(only_a_live_intracommunicator_can_be_adopted)
{
    join();
    MPI_Comm half;
    MPI_Comm bridge;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, !(world_rank % 2), 0, &bridge);
    gw_comm out;
    CHECK_FAILS(gw_comm_from_fortran(MPI_Comm_c2f(bridge), GW_ADOPT_SHARE, &out),
                GW_ERR_UNSUPPORTED, "intercommunicator");
    CHECK_FAILS(gw_comm_from_fortran(MPI_Comm_c2f(half), 2, &out), GW_ERR_ARGUMENT, "adoption");
    const int32_t bad[] = {MPI_Comm_c2f(MPI_COMM_NULL), 123456, -7, MPI_Comm_c2f(bridge)};
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    for (int i = 0; i < LENGTH(bad); i++)
        CHECK_FAILS(gw_comm_from_fortran(bad[i], GW_ADOPT_SHARE, &out), GW_ERR_HANDLE,
                    "gw_comm_from_fortran", "communicator");
}

static int handler_calls;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void count_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    (void)code;
    handler_calls++;
}

static void truncate_a_message(gw_comm comm)
{
    array send = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 4, 1);
    array recv = numbers_in(GW_MEMORY_HOST, STEPPED, 3, 1);
    gw_request request;
    MUST(gw_irecv(&recv.view, PEER, 0, comm, READY, &request));
    MUST(gw_send(&send.view, PEER, 0, comm, READY));
    CHECK_FAILS(gw_wait(&request, NULL), GW_ERR_TRUNCATED, "gw_wait");
    FINISH(&send);
    FINISH(&recv);
}

UNIT(errors_come_back_as_statuses_while_the_host_keeps_its_handlers)
{
    join();
    MPI_Comm host;
    MPI_Comm_dup(MPI_COMM_WORLD, &host);
    gw_comm comms[] = {WORLD, adopt(host, GW_ADOPT_SHARE), adopt(host, GW_ADOPT_DUPLICATE)};
    for (int i = 0; i < LENGTH(comms); i++)
        truncate_a_message(comms[i]); /* under MPI's fatal default */

    MPI_Errhandler counter;
    MPI_Comm_create_errhandler(count_error, &counter);
    const MPI_Comm hosts[] = {MPI_COMM_WORLD, host};
    for (int i = 0; i < LENGTH(hosts); i++) {
        MPI_Errhandler handler;
        MPI_Comm_get_errhandler(hosts[i], &handler);
        CHECK(handler == MPI_ERRORS_ARE_FATAL);
        MPI_Comm_set_errhandler(hosts[i], counter);
    }
    for (int i = 0; i < LENGTH(comms); i++)
        truncate_a_message(comms[i]);
    CHECK_EQ(handler_calls, 0);
    for (int i = 0; i < LENGTH(hosts); i++) {
        MPI_Send(&i, 1, MPI_INT, world_size, 0, hosts[i]);
        CHECK_EQ(handler_calls, i + 1);
        MPI_Comm_set_errhandler(hosts[i], MPI_ERRORS_ARE_FATAL);
    }
    MPI_Errhandler_free(&counter);
    MUST(gw_release(comms[1]));
    MUST(gw_release(comms[2]));
    MPI_Comm_free(&host);
}

UNIT(at_the_funneled_level_only_the_main_thread_calls_mpi_in_any_mode)
{
    join();
    int32_t level = 0;
    MUST(gw_thread_level(&level));
    CHECK_EQ(level, GW_THREAD_FUNNELED);
    CHECK_TEXT(query("enqueue.blocks"), "yes");
    mpi_spy.count = 0;
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array swapped = my_numbers(BLOCK, 50000);
        array most = my_numbers(STEPPED, 50000);
        driver d[2] = {new_driver(mode, NULL), new_driver(mode, NULL)};
        MUST(drive_swap(&d[0], &swapped, &swapped, 0));
        MUST(DRIVE(&d[1], allreduce, &most.view, &most.view, GW_MAX, WORLD));
        /* Time for a thread to step in, if there were one. */
        usleep(6000);
        for (int i = 0; i < 2; i++) {
            MUST(driver_wait(&d[i]));
            driver_release(&d[i]);
        }
        FINISH_WITH(&swapped, from_rank(PEER));
        FINISH_WITH(&most, from_rank(world_size - 1));
    }
    CHECK(mpi_spy.count >= 3 * MODES);
    CHECK_EQ(mpi_spy.calls_from_other_threads, 0);
}
