/* GANGWAY_PROGRESS=exclusive lets the progress thread call an MPI that is only serialized. */
#include "mpispy.h"
#include "unit.h"

UNIT(two_threads_are_never_in_mpi_at_once)
{
    int32_t level;
    MUST(gw_thread_level(&level));
    CHECK(level >= GW_THREAD_SERIALIZED);
    mpi_spy.lingers = true;
    mpi_spy.calls_from_other_threads = 0;
    for (int round = 0; round < 40; round++) {
        array background = my_numbers(BLOCK, 600);
        array foreground = my_numbers(STEPPED, 6);
        driver d = new_driver(NONBLOCKING + round % (MODES - 1), NULL);
        usleep(500 * (unsigned)((round + world_rank) % 3));
        MUST(drive_swap(&d, &background, &background, 1));
        usleep(200);
        int32_t found;
        gw_comm copy;
        MUST(gw_iprobe(PEER, 2, WORLD, &found, NULL));
        MUST(gw_comm_dup(WORLD, &copy));
        MUST(gw_allreduce(&foreground.view, &foreground.view, GW_MAX, copy, READY));
        MUST(gw_release(copy));
        MUST(driver_wait(&d));
        driver_release(&d);
        FINISH_WITH(&background, from_rank(PEER));
        FINISH_WITH(&foreground, from_rank(1));
    }
    mpi_spy.lingers = false;
    CHECK(mpi_spy.calls_from_other_threads > 0);
    /* This has counted through all earlier tests too. */
    CHECK_EQ(mpi_spy.overlapping_calls, 0);
}
