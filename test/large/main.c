/* Results on more ranks than deal with each other directly. */
#include "large.h"

int main(int argc, char **argv)
{
    world_most_ranks = MOST_RANKS;
    world_start();
    if (world_size < 9)
        give_up("these tests need at least 9 ranks, not %d", world_size);
    unit_run(argc, argv);
    return world_stop();
}
