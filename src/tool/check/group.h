/* Some of the results, for a message. */
#ifndef GW_TOOL_CHECK_GROUP_H
#define GW_TOOL_CHECK_GROUP_H

#include "tool/check/trial.h"

struct group {
    const struct result *first;
    bool operations[OPERATIONS];
    bool kinds[MEMORY_KINDS];
};

void group_join(struct group *group, const struct result *result, gw_memory memory, int index);

/* As in "bcast, ibcast with device or pool memory". Valid until the next call. */
const char *group_members(const struct group *group);

#endif
