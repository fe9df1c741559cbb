/* The table of results that `gangway check` fills in, the same on every rank. */
#ifndef GW_TOOL_CHECK_CHECK_H
#define GW_TOOL_CHECK_CHECK_H

#include "tool/check/trial.h"

enum way {
    CONFIGURED, /* as a program would go */
    STAGED,
    DIRECT, /* whatever the awareness table says */
    WAYS
};

struct check {
    struct result results[WAYS][MEMORY_KINDS][OPERATIONS];
    bool available[MEMORY_KINDS];
    /* As configured, the kind of GPU memory that MPI would get; GW_MEMORY_AUTO if none. */
    gw_memory handed[CALL_CLASSES][MEMORY_KINDS];
    const char *skip; /* as it was given */
    bool json, strict, verbose;
};

/* Whether a program's GPU memory of some kind reaches MPI as `memory`, in this class of call. */
static inline bool check_relies_on(const struct check *check, enum call_class class,
                                   gw_memory memory)
{
    bool relies = false;
    for (gw_memory kind = GW_MEMORY_MANAGED; kind < MEMORY_KINDS; kind++)
        relies |= check->available[kind] && check->handed[class][kind] == memory;
    return relies;
}

/* Add the findings that follow from the results. */
void check_advise(const struct check *check);

/* Print the report, and return the exit status. */
int check_report(const struct check *check, bool cut_short);

#endif
