#include "segments.h"

#include <dirent.h>
#include <stdlib.h>

#include "world.h"

static bool holds(const segments *list, const segment *s)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i].low == s->low && list->items[i].inode == s->inode)
            return true;
    return false;
}

segments segments_since(const segments *earlier)
{
    segments found = {0};
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        give_up("can't read /proc/self/maps");
    for (char line[1024]; fgets(line, sizeof line, maps);) {
        segment s = {.has_name = !strstr(line, "(deleted)")};
        char inode[32];
        if (sscanf(line, "%p-%p rw-s %*s %*s %31s", (void **)&s.low, (void **)&s.high, inode) !=
                3 ||
            !(strstr(line, " /dev/shm/") || strstr(line, " /memfd:gangway")))
            continue;
        s.inode = strtoull(inode, NULL, 10);
        if (found.count == MAX_SEGMENTS)
            give_up("there are more than MAX_SEGMENTS segments");
        if (!holds(earlier, &s))
            found.items[found.count++] = s;
    }
    (void)fclose(maps);
    return found;
}

int open_files(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        give_up("can't read /proc/self/fd");
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}
