/* The heap beside the host's own use of MPI. */
#include "host.h"
#include "sample.h"

enum { BY_SIGNAL, BY_HEAP_BARRIER, BY_BARRIER, BY_ALLREDUCE, WAYS };

static void meet(int way, gw_heap heap, uint64_t *word, gw_comm comm)
{
    if (way == BY_HEAP_BARRIER)
        MUST(gw_heap_barrier(heap, READY));
    else if (way == BY_BARRIER)
        MUST(gw_barrier(comm, READY));
    else if (way == BY_ALLREDUCE)
        check_sample(AN_ALLREDUCE, comm, 100, GW_MEMORY_HOST, "heap");
    else if (world_rank % 2 == 0)
        MUST(gw_signal_wait(word, 1, heap, READY));
    else
        MUST(gw_atomic_add(word, 1, PEER, heap, READY));
}

/* A synchronous send ends only once the receiver's MPI has answered. */
UNIT(rank_that_spins_on_the_heap_keeps_mpi_moving)
{
    join();
    gw_comm comm = comm_with(GW_PROTOCOL_HEAP);
    for (int i = 0; i < (gpu_count > 0 ? 2 : 1) * WAYS; i++) {
        gw_memory memory = i < WAYS ? GW_MEMORY_HOST : GW_MEMORY_DEVICE;
        check_step("way %d in a %s heap", i % WAYS, memory_name(memory));
        gw_heap heap;
        gw_buffer buffer;
        void *word = NULL;
        int32_t number = from_rank(world_rank);
        MUST(gw_heap_create(comm, memory, sizeof(uint64_t), &heap));
        MUST(gw_heap_allocate(heap, sizeof(uint64_t), &word, &buffer));
        if (world_rank % 2 == 0) {
            MPI_Request request;
            MPI_Irecv(&number, 1, MPI_INT, PEER, 0, MPI_COMM_WORLD, &request);
            meet(i % WAYS, heap, word, comm);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        } else {
            usleep(5000);
            MPI_Ssend(&number, 1, MPI_INT, PEER, 0, MPI_COMM_WORLD);
            meet(i % WAYS, heap, word, comm);
        }
        CHECK_EQ(number, from_rank(world_rank | 1));
        MUST(gw_release(buffer));
        MUST(gw_release(heap));
    }
    MUST(gw_release(comm));
}

UNIT(heap_outlives_a_communicator_that_the_host_frees)
{
    join();
    MPI_Comm theirs;
    gw_heap heap;
    gw_buffer buffers[2];
    void *word = NULL;
    void *more = NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &theirs);
    gw_comm comm = adopt(theirs, GW_ADOPT_SHARE);
    MUST(gw_heap_create(comm, GW_MEMORY_HOST, 1000, &heap));
    MUST(gw_heap_allocate(heap, sizeof(uint64_t), &word, &buffers[0]));
    MPI_Comm_free(&theirs);
    MUST(gw_release(comm));

    CHECK_FAILS(gw_heap_allocate(heap, 8, &more, &buffers[1]), GW_ERR_HANDLE, "MPI_Comm_free");
    MUST(gw_atomic_add(word, from_rank(world_rank), PEER, heap, READY));
    MUST(gw_heap_barrier(heap, READY));
    CHECK_EQ(*(uint64_t *)word, from_rank(PEER));
    MUST(gw_release(buffers[0]));
    MUST(gw_release(heap));
    MUST(gw_scratch_trim());
    MUST(gw_release(comm_with(GW_PROTOCOL_AUTO)));
}
