/* The tests in this folder share one job of three or four ranks. */
#include "unit.h"

int main(int argc, char **argv)
{
    world_start();
    if (world_size != 3 && world_size != 4)
        give_up("these tests need 3 or 4 ranks, not %d", world_size);
    unit_run(argc, argv);
    return world_stop();
}
