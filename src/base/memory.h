/* The kinds of memory. */
#ifndef GW_BASE_MEMORY_H
#define GW_BASE_MEMORY_H

#include "base/status.h"

#define MEMORY_KINDS (GW_MEMORY_POOL + 1)

/* Whether Gangway reads and writes this kind with the GPU, and never with the CPU. */
static inline bool memory_on_gpu(gw_memory memory)
{
    return memory >= GW_MEMORY_MANAGED;
}

static inline const char *memory_name(gw_memory memory)
{
    static const char *const names[MEMORY_KINDS] = {"unknown", "host",   "pinned",
                                                    "managed", "device", "pool"};
    return names[memory];
}

#endif
