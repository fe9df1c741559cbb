/* Starting and stopping Gangway. */
#ifndef GW_ENGINE_LIFE_H
#define GW_ENGINE_LIFE_H

#include "device/device.h"

#include <stdatomic.h>

extern _Atomic int32_t life_state; /* a GW_STATE_* */

gw_status life_start(int32_t thread_level, const char *mpi_path);
gw_status life_stop(void);

/* Fail unless Gangway is running, and make this thread fit to call MPI. */
static inline gw_status life_check(void)
{
    int32_t state = life_state;
    if (state == GW_STATE_RUNNING) {
        device_adopt();
        return GW_OK;
    }
    return fail(GW_ERR_STATE, "%s",
                state == GW_STATE_NEW
                    ? "Gangway is not running; call gw_init first"
                    : "Gangway has been finalised, by gw_finalize or the host's MPI_Finalize");
}

#endif
