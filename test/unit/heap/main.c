/* The tests in this folder, or in rccl/, share one job of any number of ranks. */
#include "unit.h"

int main(int argc, char **argv)
{
    world_start();
    unit_run(argc, argv);
    return world_stop();
}
