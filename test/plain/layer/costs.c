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
    CHECK(atoll(query("scratch.peak")) < 1 << 20);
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
