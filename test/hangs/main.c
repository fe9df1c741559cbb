/* suite.py names the tests to run, and sets the variable that they are about. */
#include "unit.h"

int main(int argc, char **argv)
{
    world_start();
    unit_run(argc, argv);
    return world_stop();
}
