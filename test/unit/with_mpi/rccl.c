/* The rccl protocol beside the host's own use of MPI. The failure here is a hang. */
#include "host.h"
#include "sample.h"

enum { BY_BLOCKING, BY_WAITING, BY_TESTING, BY_THE_NEXT_CALL, WAYS };

static void reduce(int way, sample *s)
{
    const call_mode modes[WAYS] = {BLOCKING, NONBLOCKING, NONBLOCKING, ENQUEUED};
    driver d = new_driver(modes[way], NULL);
    MUST(sample_drive(s, &d));
    for (int32_t done = 0; way == BY_TESTING && !done;)
        MUST(gw_test(&d.request, &done, NULL));
    if (way == BY_THE_NEXT_CALL)
        MUST(gw_barrier(s->comm, NULL));
    MUST(driver_wait(&d));
    driver_release(&d);
}

/* A synchronous send ends only once the receiver's MPI has answered. */
UNIT(rank_that_waits_for_the_library_keeps_mpi_moving)
{
    join();
    NEED_SIM();
    sample s = sample_new(AN_ALLREDUCE, comm_with(GW_PROTOCOL_RCCL), 6, GW_MEMORY_DEVICE, STEPPED);
    for (int way = 0; way < WAYS; way++) {
        check_step("way %d", way);
        int32_t number = from_rank(world_rank);
        sample_fill(&s, READY);
        if (world_rank % 2 == 0) {
            MPI_Request request;
            MPI_Irecv(&number, 1, MPI_INT, PEER, 0, MPI_COMM_WORLD, &request);
            reduce(way, &s);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        } else {
            usleep(LATE_MS * 1000);
            MPI_Ssend(&number, 1, MPI_INT, PEER, 0, MPI_COMM_WORLD);
            reduce(way, &s);
        }
        CHECK_EQ(number, from_rank(world_rank | 1));
        sample_check(&s);
    }
    MUST(gw_release(s.comm));
    sample_free(&s);
}
