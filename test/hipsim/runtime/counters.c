#include "runtime/counters.h"

#include <string.h>

enum { ALLOCATIONS, FREES, LIVE_BYTES, PEAK_BYTES, MEASURES };

int64_t counters[COUNT_CALLS + CALL_COUNT];

/* A row for each kind of memory, then one for all kinds. */
static int64_t memory[MEMORY_KINDS + 1][MEASURES];

const char *const memory_kind_names[] = {"device",     "pool",    "pinned",
                                         "registered", "managed", "ipc"};

static const char *const measure_names[] = {"allocations", "frees", "live_bytes", "peak_bytes"};

static const char *const names[COUNT_CALLS] = {
    [COUNT_LAUNCHES] = "launches",
    [COUNT_COMPILATIONS] = "compilations",
    [COUNT_MODULES] = "modules",
    [COUNT_COPIES] = "copies",
    [COUNT_COPIES_H2H] = "copies.h2h",
    [COUNT_COPIES_H2D] = "copies.h2d",
    [COUNT_COPIES_D2H] = "copies.d2h",
    [COUNT_COPIES_D2D] = "copies.d2d",
    [COUNT_COPIES_2D] = "copies.2d",
    [COUNT_COPIES_PAGEABLE] = "copies.pageable",
    [COUNT_COPIED_BYTES] = "copied_bytes",
    [COUNT_MEMSETS] = "memsets",
    [COUNT_HOST_WAITS] = "host_waits",
    [COUNT_DEVICE_SYNCS] = "device_syncs",
    [COUNT_POLLS] = "polls",
    [COUNT_POINTER_QUERIES] = "pointer_queries",
    [COUNT_STREAMS] = "streams",
    [COUNT_EVENTS] = "events",
    [COUNT_LIVE_STREAMS] = "live_streams",
    [COUNT_LIVE_EVENTS] = "live_events",
    [COUNT_DEVICE_CALLS] = "device_calls",
    [COUNT_ERRORS] = "errors",
};

static void count_in(int64_t *row, int64_t bytes)
{
    row[bytes < 0 ? FREES : ALLOCATIONS]++;
    row[LIVE_BYTES] += bytes;
    if (row[PEAK_BYTES] < row[LIVE_BYTES])
        row[PEAK_BYTES] = row[LIVE_BYTES];
}

void count_memory(enum memory_kind kind, int64_t bytes)
{
    count_in(memory[kind], bytes);
    count_in(memory[MEMORY_KINDS], bytes);
}

/* Return what follows "PREFIX." in `name`, or NULL. */
static const char *member_of(const char *prefix, const char *name)
{
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && name[length] == '.' ? name + length + 1 : NULL;
}

static const int64_t *find_counter(const char *name)
{
    for (int counter = 0; counter < COUNT_CALLS; counter++)
        if (strcmp(name, names[counter]) == 0)
            return &counters[counter];
    for (int measure = 0; measure < MEASURES; measure++) {
        if (strcmp(name, measure_names[measure]) == 0)
            return &memory[MEMORY_KINDS][measure];
        const char *member = member_of(measure_names[measure], name);
        for (int kind = 0; member && kind < MEMORY_KINDS; kind++)
            if (strcmp(member, memory_kind_names[kind]) == 0)
                return &memory[kind][measure];
    }
    const char *function = member_of("calls", name);
    return function ? calls_counter(function) : NULL;
}

int64_t hipsim_counter(const char *name)
{
    LOCKED;
    const int64_t *counter = name ? find_counter(name) : NULL;
    return counter ? *counter : -1;
}

void hipsim_reset_counters(void)
{
    LOCKED;
    for (size_t counter = 0; counter < LENGTH(counters); counter++)
        if (counter != COUNT_LIVE_STREAMS && counter != COUNT_LIVE_EVENTS)
            counters[counter] = 0;
    for (int kind = 0; kind <= MEMORY_KINDS; kind++) {
        int64_t *row = memory[kind];
        row[ALLOCATIONS] = row[FREES] = 0;
        row[PEAK_BYTES] = row[LIVE_BYTES];
    }
}
