/* What the layer asks of the GPU runtime, counted on the simulated device. */
#include <stdlib.h>

#include "layer.h"

static void swap(const void *from, void *to, int count, MPI_Datatype type)
{
    MPI_Request requests[2];
    MPI_Irecv(to, count, type, PEER, 0, ALL, &requests[0]);
    MPI_Isend(from, count, type, PEER, 0, ALL, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

UNIT(a_host_buffer_takes_one_pointer_query)
{
    NEED_SIM();
    NEED_PAIR();
    if (strcmp(query("mpi.aware"), "yes") == 0)
        SKIP("this MPI makes queries of its own");
    int from[6] = {0}, to[6];
    MPI_Datatype type = every_third_int(2);
    sim.reset_counters();
    swap(from, to, 2, MPI_INT);
    swap(from, to, 1, type);
    MPI_Allreduce(from, to, 2, MPI_INT, MPI_SUM, MPI_COMM_SELF);
    MPI_Gatherv(from, 1, MPI_INT, to, (int[]){1}, (int[]){2}, MPI_INT, 0, MPI_COMM_SELF);
    CHECK_EQ(sim.counter("pointer_queries"), 8);
    CHECK_EQ(sim.counter("copies") + sim.counter("launches") + sim.counter("host_waits"), 0);
    MPI_Type_free(&type);
}

/* UCX makes its own copies through HSA. */
UNIT(a_contiguous_buffer_on_an_aware_mpi_gets_no_copy)
{
    NEED_SIM();
    NEED_PAIR();
    if (strcmp(query("mpi.transport"), "ucx") != 0 || strcmp(query("mpi.aware"), "yes") != 0)
        SKIP("needs an MPI that moves device memory itself");
    twins from = twins_new(GW_MEMORY_DEVICE, 1 << 20, world_rank);
    twins to = twins_new(GW_MEMORY_DEVICE, 1 << 20, 2);
    MUST(gw_scratch_trim());
    sim.reset_counters();
    swap(from.tested, to.tested, 1 << 18, MPI_INT);
    CHECK_EQ(sim.counter("calls.hipMemcpyAsync") + sim.counter("launches"), 0);
    CHECK(strtoll(query("scratch.peak"), NULL, 10) < 1 << 20);
    swap_twins(&from, &to, 1 << 18, MPI_INT);
    TWINS_FINISH(&from);
    TWINS_FINISH(&to);
}

/* As in a code that makes and frees its datatype in every exchange. */
UNIT(any_datatype_takes_one_launch_and_a_repeat_allocates_nothing)
{
    NEED_SIM();
    NEED_PAIR();
    twins from = twins_new(GW_MEMORY_DEVICE, 1 << 16, world_rank);
    twins to = twins_new(GW_MEMORY_DEVICE, 1 << 16, 2);
    int starts[300], lengths[300];
    for (int i = 0; i < 300; i++) {
        starts[i] = 10 * i + i % 3;
        lengths[i] = 1 + i % 5;
    }
    for (int round = 0; round < 9; round++) {
        MPI_Datatype type;
        if (round % 3 == 0)
            MPI_Type_vector(500, 1, 4, MPI_DOUBLE, &type);
        else if (round % 3 == 1)
            MPI_Type_indexed(300, lengths, starts, MPI_DOUBLE, &type);
        else
            MPI_Type_create_struct(3, (int[]){1, 40, 2}, (MPI_Aint[]){0, 16, 400},
                                   (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE, MPI_INT}, &type);
        MPI_Type_commit(&type);
        sim.reset_counters();
        swap(from.tested, to.tested, 2, type);
        CHECK_EQ(sim.counter("launches"), 2);
        if (round >= 6) /* the second round still takes spares for the tables that the first left */
            CHECK_EQ(sim.counter("allocations"), 0);
        swap_twins(&from, &to, 2, type);
        MPI_Type_free(&type);
    }
    TWINS_FINISH(&from);
    TWINS_FINISH(&to);
}

static int64_t buffers_served(void)
{
    int64_t total = 0;
    for (int32_t i = 0;; i++) {
        gw_route route;
        const char *reason;
        int64_t sides, bytes;
        MUST(gw_plain_usage(i, &route, &reason, &sides, &bytes));
        if (route == GW_ROUTE_NONE)
            return total;
        total += sides;
    }
}

/* Open MPI then makes the call through PMPI_Sendrecv or PMPI_Isendrecv, which are the layer's. */
UNIT(a_replacement_at_the_end_of_a_chain_is_served_once)
{
    NEED_PAIR();
    int dest = world_rank == 0 ? 1 : MPI_PROC_NULL;
    int source = world_rank == 1 ? 0 : MPI_PROC_NULL;
    /* MPICH 4.0's nonblocking form crashes on MPI_PROC_NULL. */
    bool has_both = mpi_function("Isendrecv") && strcmp(query("mpi.abi"), "openmpi") == 0;
    for (int nonblocking = 0; nonblocking <= has_both; nonblocking++) {
        twins data = twins_new(GW_MEMORY_DEVICE, 64, world_rank);
        MPI_Request request = MPI_REQUEST_NULL;
        int64_t before = buffers_served();
        if (nonblocking)
            mpi_function("Isendrecv_replace")(data.tested, 16, MPI_INT, dest, 0, source, 0, ALL,
                                              &request);
        else
            MPI_Sendrecv_replace(data.tested, 16, MPI_INT, dest, 0, source, 0, ALL,
                                 MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK_EQ(buffers_served() - before, 1);
        MPI_Sendrecv_replace(data.host, 16, MPI_INT, dest, 0, source, 0, ALL, MPI_STATUS_IGNORE);
        TWINS_FINISH(&data);
    }
}
