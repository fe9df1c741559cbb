/* The kinds of memory, and what the host's caches like. */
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

/* Processors fetch cache lines in pairs, so words that different cores write lie this far apart. */
#define CACHE_PAIR (2 * CACHE_LINE)

/* Without -mprfchw the builtin only reads on x86-64, where every processor takes this. */
static inline void prefetch_to_write(const void *line)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw {(%0)|[%0]}" : : "r"(line));
#else
    __builtin_prefetch(line, 1);
#endif
}

#endif
