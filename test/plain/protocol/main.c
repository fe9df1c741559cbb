#include "../datatypes.h"

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    world_start();
    int failed = unit_run(argc, argv);
    MPI_Finalize();
    return failed;
}
