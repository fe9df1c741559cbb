/* The rccl protocol where a process has never had the library, or ends with it in use. */
#include <stdlib.h>

#include "sample.h"

static void check_refused_early(gw_status expected, const char *rank, const char *cause)
{
    CHECK_ALL_FAIL(gw_comm_set_protocol(WORLD, GW_PROTOCOL_RCCL), expected, rank, cause);
    check_sample(AN_ALLREDUCE, WORLD, 6, usual_memory, "mpi");
    MUST(gw_configure("route", "rccl"));
    for (call_mode mode = 0; in_mode(mode); mode++) {
        gw_comm comm;
        MUST(gw_comm_dup(WORLD, &comm));
        sample s = sample_new(AN_ALLREDUCE, comm, 6, usual_memory, CONTIGUOUS);
        driver d = new_driver(mode, NULL);
        CHECK_ALL_FAIL(sample_drive(&s, &d), expected, rank, cause);
        FINISH(&s.recv);
        FINISH(&s.send);
        MUST(gw_release(comm));
    }
    MUST(gw_configure("route", NULL));
}

/* suite.py hides the library from all ranks, or from the second alone. */
UNIT(missing_library_is_the_same_error_on_every_rank)
{
    world_start();
    NEED_SIM();
    check_refused_early(GW_ERR_UNSUPPORTED, getenv("HIPSIM_NO_RCCL") ? "rank 0" : "rank 1",
                        "was not found");
}

UNIT(so_is_having_no_gpu)
{
    world_start();
    check_refused_early(GW_ERR_NO_DEVICE, "rank 0", "rccl protocol");
}

UNIT(shutdown_finishes_released_calls_and_leaves_each_communicator)
{
    world_start();
    NEED_SIM();
    gw_comm comms[] = {comm_with(GW_PROTOCOL_RCCL), comm_with(GW_PROTOCOL_RCCL)};
    sample s = sample_new(AN_ALLREDUCE, comms[0], 6, GW_MEMORY_DEVICE, STEPPED);
    driver d = new_driver(NONBLOCKING, new_stream());
    sim.stream_delay(d.stream, LATE_MS);
    sample_fill(&s, d.stream);
    MUST(sample_drive(&s, &d));
    driver_release(&d);
    /* Each rank lets go of another, which must not make it wait for its peers. */
    MUST(gw_release(comms[world_rank]));
    MUST(gw_scratch_trim());
    MUST(gw_release(comm_with(GW_PROTOCOL_AUTO)));
    world_stop();
    sample_check(&s);
    CHECK_EQ(sim.counter("calls.ncclCommDestroy"), LENGTH(comms));
}
