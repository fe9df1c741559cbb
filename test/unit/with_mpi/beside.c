/* A program that is right in plain MPI stays right when some of its calls go through Gangway. */
#include "host.h"

static void check_ints(const int *numbers, int count, int first)
{
    for (int i = 0; i < count; i++)
        CHECK_EQ(numbers[i], first + i);
}

UNIT(request_on_a_late_stream_reaches_mpi_before_the_host_blocks_there)
{
    join();
    NEED_SIM();
    gw_stream stream = new_stream();
    for (call_mode mode = NONBLOCKING; in_mode(mode); mode++) {
        int numbers[6];
        array a = blank(mode % 2 ? CONTIGUOUS : STEPPED, 6);
        driver d = new_driver(mode, stream);
        fill_late(&a, from_rank(world_rank), stream, LATE_MS);
        MUST(DRIVE(&d, send, &a.view, PEER, 0, WORLD));
        MPI_Recv(numbers, 6, MPI_INT, PEER, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        check_ints(numbers, 6, from_rank(PEER));
        MUST(driver_wait(&d));
        driver_release(&d);
        FINISH(&a);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(request_on_a_private_communicator_gets_on_while_the_host_blocks)
{
    join();
    NEED_SIM();
    gw_comm own = GW_NULL;
    gw_request request = GW_NULL;
    gw_stream stream = new_stream();
    MUST(gw_comm_dup(WORLD, &own));
    array a = blank(STEPPED, 100);
    fill_late(&a, from_rank(world_rank), stream, LATE_MS);
    MUST(gw_iallreduce(&a.view, &a.view, GW_MAX, own, stream, &request));
    if (world_rank > 0)
        MUST(gw_wait(&request, NULL));
    MPI_Barrier(MPI_COMM_WORLD);
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&a, from_rank(world_size - 1));
    MUST(gw_release(own));
    MUST(gw_stream_destroy(stream));
}

UNIT(wait_in_shared_memory_moves_the_hosts_messages)
{
    join();
    barrier();
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        int number = world_rank;
        MPI_Request receive = MPI_REQUEST_NULL;
        array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 2, world_rank);
        driver d = new_driver(mode, READY);
        if (world_rank % 2 == 0)
            MPI_Irecv(&number, 1, MPI_INT, PEER, 0, MPI_COMM_WORLD, &receive);
        else
            MPI_Ssend(&number, 1, MPI_INT, PEER, 0, MPI_COMM_WORLD);
        MUST(DRIVE(&d, allreduce, &a.view, &a.view, GW_MAX, WORLD));
        MUST(driver_wait(&d));
        MPI_Wait(&receive, MPI_STATUS_IGNORE);
        CHECK_EQ(number, world_rank | 1);
        driver_release(&d);
        FINISH_WITH(&a, world_size - 1);
    }
}

UNIT(hosts_collective_does_not_overtake_a_late_one)
{
    join();
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int64_t count = 1; count <= 100; count *= 100) {
        gw_request ours = GW_NULL;
        MPI_Request theirs;
        int sum = 100 * (world_rank + 1);
        array a = blank(CONTIGUOUS, count);
        fill_late(&a, world_rank, stream, world_rank % 2 * LATE_MS);
        MUST(gw_iallreduce(&a.view, &a.view, GW_MAX, WORLD, stream, &ours));
        MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &theirs);
        MPI_Wait(&theirs, MPI_STATUS_IGNORE);
        MUST(gw_wait(&ours, NULL));
        CHECK_EQ(sum, 50 * world_size * (world_size + 1));
        FINISH_WITH(&a, world_size - 1);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(receive_with_any_tag_takes_no_message_of_a_plan)
{
    join();
    MPI_Comm host;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &host);
    gw_comm comm = adopt(host, GW_ADOPT_SHARE);
    int32_t peer = world_size - 1 - PEER;
    for (int32_t tag = 5; tag != 0; tag = tag == 5 ? GW_ANY_TAG : 0) {
        int number = 0;
        MPI_Request wildcard;
        gw_request plan = GW_NULL;
        array a = my_numbers(CONTIGUOUS, 1);
        gw_link link = {sizeof link, peer, .send = &a.view, .recv = &a.view};
        MPI_Irecv(&number, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, host, &wildcard);
        MUST(gw_exchange_init(1, &link, sizeof link, tag, comm, &plan));
        MUST(gw_start(plan, READY));
        MPI_Send(&(int){42}, 1, MPI_INT, peer, 5, host);
        MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
        MUST(gw_wait(&plan, NULL));
        CHECK_EQ(number, 42);
        FINISH_WITH(&a, from_rank(PEER));
        MUST(gw_release(plan));
    }
    MUST(gw_release(comm));
    MPI_Comm_free(&host);
}

UNIT(collective_that_mpi_already_has_is_reported_and_spoils_only_its_communicator)
{
    join();
    gw_comm comm = GW_NULL;
    gw_request request = GW_NULL;
    MUST(gw_comm_dup(WORLD, &comm));
    array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 50, 1);
    MUST(gw_iallreduce(&a.view, &a.view, world_rank == 0 ? GW_MIN : GW_MAX, comm, READY, &request));
    CHECK_FAILS(gw_wait(&request, NULL), GW_ERR_MISMATCH, "operator");
    CHECK_FAILS(gw_barrier(comm, READY), GW_ERR_STATE, "can't take back");
    barrier();
}

/* The ranks learn of the mismatch at different times, so some go on to a call that others refuse.
 */
UNIT(call_after_such_a_collective_fails_also_where_that_has_not_been_waited_for)
{
    join();
    for (int round = 0; round < 4; round++) {
        gw_comm comm = GW_NULL;
        gw_request first = GW_NULL;
        driver next = new_driver(round % 2 ? NONBLOCKING : BLOCKING, READY);
        check_step("%s, on a %s communicator", mode_name(next.mode), round < 2 ? "new" : "used");
        MUST(gw_comm_dup(WORLD, &comm));
        if (round >= 2)
            MUST(gw_barrier(comm, READY));
        /* MPI may write to them at any time, so they are never freed. */
        static array arrays[4][2];
        array *a = arrays[round];
        for (int i = 0; i < 2; i++)
            a[i] = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 50, 1);
        MUST(gw_iallreduce(&a->view, &a->view, world_rank ? GW_MAX : GW_MIN, comm, READY, &first));
        if (world_rank == 0)
            CHECK_FAILS(gw_wait(&first, NULL), GW_ERR_MISMATCH, "operator");
        gw_status status = DRIVE(&next, allreduce, &a[1].view, &a[1].view, GW_SUM, comm);
        CHECK_FAILS(status == GW_OK ? driver_wait(&next) : status, GW_ERR_STATE, "take back");
        if (world_rank > 0)
            CHECK_FAILS(gw_wait(&first, NULL), GW_ERR_MISMATCH, "operator");
        barrier();
    }
}
