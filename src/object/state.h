/* Whether Gangway is running, and how to wait while it is. */
#ifndef GW_OBJECT_STATE_H
#define GW_OBJECT_STATE_H

#include "device/device.h"

#include <stdatomic.h>

extern _Atomic int32_t life_state; /* a GW_STATE_* */

__attribute__((cold)) gw_status life_refuse(void);

/* Fail unless Gangway is running, and make this thread fit to call MPI. */
static inline gw_status life_check(void)
{
    if (UNLIKELY(life_state != GW_STATE_RUNNING)) {
        life_refuse();
        return GW_ERR_STATE;
    }
    device_adopt();
    return GW_OK;
}

/*
 * How code below the drivers waits. Whatever it waits for may need this rank's requests to move
 * first, so each poll goes up to its namesake in driver/waiting.h. Set when Gangway starts.
 */
extern struct waiting {
    void (*idle)(unsigned *polls);
    void (*spin)(unsigned *polls);
    bool (*allows_spin)(void);
} waiting;

#endif
