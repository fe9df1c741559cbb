/* The tests in this folder, or in modes/, share one job of two ranks, and leave Gangway as they
 * found it. */
#include "unit.h"

int main(int argc, char **argv)
{
    world_start();
    if (world_size != 2)
        give_up("these tests need 2 ranks, not %d", world_size);
    unit_run(argc, argv);
    return world_stop();
}
