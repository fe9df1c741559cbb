#include "tool/check/group.h"

void group_join(struct group *group, const struct result *result, gw_memory memory, int index)
{
    if (!group->first)
        group->first = result;
    group->operations[index] = group->kinds[memory] = true;
}

const char *group_members(const struct group *group)
{
    static char text[1024];
    char kinds[64] = "";
    *text = '\0';
    for (int i = 0; i < OPERATIONS; i++)
        if (group->operations[i])
            APPEND(text, ", ", "%s", operations[i].name);
    for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++)
        if (group->kinds[memory])
            APPEND(kinds, " or ", "%s", memory_names[memory]);
    APPEND(text, " ", "with %s memory", kinds);
    return text;
}
