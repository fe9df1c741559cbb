/* Each test in this folder needs a process of its own, which suite.py starts with its name. */
#include "unit.h"

int main(int argc, char **argv)
{
    if (argc != 2)
        give_up("name one test; test/run --list shows them");
    MUST(gw_local_rank(&check_state.rank));
    int failed = unit_run(argc, argv);
    int32_t state;
    MUST(gw_state(&state));
    return state == GW_STATE_RUNNING ? world_stop() : failed;
}
