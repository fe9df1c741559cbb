/* Properties of a program that calls MPI itself. With GANGWAY_TEST_HOST_STARTS, it starts it too.
 */
#include <mpi.h>

#include "../task.h"

int main(int argc, char **argv)
{
    const char *threads = getenv("GANGWAY_TEST_THREADS");
    bool multiple = threads && strcmp(threads, "multiple") == 0;
    bool host_starts = getenv("GANGWAY_TEST_HOST_STARTS") != NULL;
    tasks_are_beside_mpi = true;
    if (host_starts)
        MPI_Init_thread(NULL, NULL, multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_SERIALIZED,
                        &(int){0});
    world_start();
    unit_run(argc, argv);
    int failed = world_stop();
    if (host_starts)
        MPI_Finalize();
    return failed;
}
