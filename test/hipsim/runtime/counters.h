/* The counters that hipsim_counter reads. All need the lock. */
#ifndef HIPSIM_COUNTERS_H
#define HIPSIM_COUNTERS_H

#include "runtime/calls.h"

enum counter {
    COUNT_LAUNCHES,
    COUNT_COMPILATIONS,
    COUNT_MODULES,
    COUNT_COPIES,
    COUNT_COPIES_H2H,
    COUNT_COPIES_H2D,
    COUNT_COPIES_D2H,
    COUNT_COPIES_D2D,
    COUNT_COPIES_2D,
    COUNT_COPIES_PAGEABLE,
    COUNT_COPIED_BYTES,
    COUNT_MEMSETS,
    COUNT_HOST_WAITS,
    COUNT_DEVICE_SYNCS,
    COUNT_POLLS,
    COUNT_POINTER_QUERIES,
    COUNT_STREAMS,
    COUNT_EVENTS,
    COUNT_LIVE_STREAMS,
    COUNT_LIVE_EVENTS,
    COUNT_DEVICE_CALLS,
    COUNT_ERRORS,
    COUNT_CALLS, /* the first of one for each function */
};

enum memory_kind {
    MEMORY_DEVICE = HIPSIM_DEVICE,
    MEMORY_POOL = HIPSIM_POOL,
    MEMORY_PINNED = HIPSIM_PINNED,
    MEMORY_REGISTERED = HIPSIM_REGISTERED,
    MEMORY_MANAGED = HIPSIM_MANAGED,
    MEMORY_IPC = HIPSIM_IPC,
    MEMORY_KINDS
};

extern int64_t counters[COUNT_CALLS + CALL_COUNT];
extern const char *const memory_kind_names[MEMORY_KINDS];

/* Count an allocation, or with negative `bytes` a free. */
void count_memory(enum memory_kind kind, int64_t bytes);

/* Return the counter of the function called `name`, or NULL. */
int64_t *calls_counter(const char *name);

#endif
