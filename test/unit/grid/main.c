/* The tests in this folder share one job of four ranks. Halos in three axes also take eight. */
#include "unit.h"

int main(int argc, char **argv)
{
    world_start();
    if (world_size != 4 && world_size != 8)
        give_up("these tests need 4 or 8 ranks, not %d", world_size);
    unit_run(argc, argv);
    return world_stop();
}
