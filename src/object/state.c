#include "object/state.h"

_Atomic int32_t life_state = GW_STATE_NEW;
struct waiting waiting;

gw_status life_refuse(void)
{
    return fail(GW_ERR_STATE, "%s",
                life_state == GW_STATE_NEW
                    ? "Gangway is not running; call gw_init first"
                    : "Gangway has been finalised, by gw_finalize or the host's MPI_Finalize");
}
