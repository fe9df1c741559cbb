/* Which rows a benchmark has. */
#ifndef GW_TOOL_BENCH_SCHEDULE_H
#define GW_TOOL_BENCH_SCHEDULE_H

#include "tool/bench/workload.h"
#include "tool/options.h"

enum { MOST_SIZES = 64, MOST_ROUTES = 8 };

/* What was asked for. Where a set or a count is 0, the usual ones are meant. */
struct choice {
    unsigned patterns, layouts, kinds; /* bit 0 of `kinds` is GW_MEMORY_HOST */
    int size_count, route_count;
    int64_t sizes[MOST_SIZES]; /* ascending */
    char routes[MOST_ROUTES][ITEM_TEXT];
};

struct entry {
    enum pattern pattern;
    enum layout layout;
    gw_memory memory;
    const char *route;
    int64_t bytes;
    bool mpi_takes_it;
};

/* Each takes the value of its option, and quits if that is wrong. */
void choice_read_sizes(struct choice *choice, const char *list);
void choice_read_routes(struct choice *choice, const char *list);

/* Collective. The caller frees the entries. Notes on what was left out go to standard error. */
struct entry *schedule_make(struct choice *choice, int *count);

/* What to tell gw_configure for an entry's route: "auto" leaves GANGWAY_ROUTE in force. */
static inline const char *schedule_setting(const char *route)
{
    return strcmp(route, "auto") == 0 ? NULL : route;
}

#endif
