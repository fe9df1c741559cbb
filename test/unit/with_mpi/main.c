/* The tests in joining.c and handlers.c each need a process of their own. The rest share one job of
 * four ranks. */
#include "host.h"

void join(void)
{
    int initialized;
    MPI_Initialized(&initialized);
    if (initialized)
        return;
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    world_start();
}

gw_comm adopt(MPI_Comm comm, int32_t adoption)
{
    gw_comm adopted = GW_NULL;
    MUST(gw_comm_from_fortran(MPI_Comm_c2f(comm), adoption, &adopted));
    return adopted;
}

MPI_Comm plain(gw_comm comm)
{
    int32_t handle;
    MUST(gw_comm_to_fortran(comm, &handle));
    return MPI_Comm_f2c(handle);
}

int main(int argc, char **argv)
{
    MUST(gw_local_rank(&check_state.rank));
    int failed = unit_run(argc, argv);
    int initialized;
    int finalized;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (initialized && !finalized)
        MPI_Finalize();
    return failed;
}
