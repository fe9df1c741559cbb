/*
 * The stored format of a benchmark, which docs/command.md describes. Every later release must open
 * what an earlier one wrote. New fields and words need no new version, since readers pass over
 * them.
 */
#ifndef GW_TOOL_BENCH_RESULTS_H
#define GW_TOOL_BENCH_RESULTS_H

#include "tool/json_write.h"

#define RESULTS_FORMAT  "gangway-bench"
#define RESULTS_VERSION 1

struct timing {
    double median, q1, q3; /* seconds */
    int samples;
    int64_t iterations; /* in each sample */
};

struct row {
    const char *operation, *layout, *memory, *route; /* with `bytes`, these identify it */
    int64_t bytes;
    struct timing gangway;
    const char *taken;
    char protocol[16];
    const char *method; /* of plain MPI; null if it was not measured */
    struct timing plain;
};

void row_write(struct json_writer *json, const struct row *row);

/* Rows of one series differ only in size. */
bool rows_share_series(const struct row *a, const struct row *b);

#endif
