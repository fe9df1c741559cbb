/* The real release that each version of the simulator follows. */
#ifndef HIPSIM_RELEASE_H
#define HIPSIM_RELEASE_H

#include "hipsim.h"

#include <stdbool.h>

struct release {
    int minor, patch;
    int host_type, device_type, managed_type; /* hipMemoryType */
    unsigned ipc_flag;                        /* hipIpcMemLazyEnablePeerAccess */
};

static inline const struct release *release(void)
{
    static const struct release releases[] = {
        {2, 21153, 0, 1, 0, 0},
        {2, 41134, 1, 2, 3, 1},
        {0, 51831, 1, 2, 3, 1},
    };
    return &releases[hipsim_version() - 5];
}

static inline bool since_hip(int major)
{
    return hipsim_version() >= major;
}

#endif
