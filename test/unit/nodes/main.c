/* The tests in this folder share one job of five ranks, which two_hosts.py starts. */
#include "unit.h"

int main(int argc, char **argv)
{
    world_start();
    if (world_size != 5)
        give_up("these tests need 5 ranks, not %d", world_size);
    int failed = unit_run(argc, argv);
    /*
     * Over UCX's TCP, MPICH 4.0 can hang in MPI_Finalize in any program: one rank enters the
     * launcher's barrier while another still needs it to disconnect.
     */
    if (strcmp(query("mpi.family"), "mpich") == 0) {
        barrier();
        if (world_rank == 0)
            MUST(gw_abort(WORLD, failed));
        pause();
    }
    return world_stop();
}
