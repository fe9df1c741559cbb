/*
 * The stored format of a benchmark, which docs/command.md describes. Every later release must open
 * what an earlier one wrote. New fields and words need no new version, since readers pass over
 * them.
 */
#ifndef GW_TOOL_BENCH_RESULTS_H
#define GW_TOOL_BENCH_RESULTS_H

#include "tool/json_read.h"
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

    /* These are written, but not read back. */
    const char *taken;
    char protocol[16];
    const char *method; /* of plain MPI; null if it was not measured */
    struct timing plain;
};

void row_write_names(struct json_writer *json, const struct row *row);
void row_write(struct json_writer *json, const struct row *row);

/* Rows of one series differ only in size. Both give an order, as strcmp does. */
int row_compare_series(const struct row *a, const struct row *b);
int row_compare(const struct row *a, const struct row *b);

struct results {
    struct json *document; /* which owns all texts */
    int count;
    struct row *rows;          /* in the file's order */
    const struct row **sorted; /* by row_compare */
};

/* False after a failure, which `error` then explains. Call results_free in either case. */
bool results_parse(const char *data, size_t length, struct results *results,
                   char error[JSON_ERROR_TEXT]);
void results_free(struct results *results);

/* The row that measures the same as `like`, or null. */
const struct row *results_find(const struct results *results, const struct row *like);

#endif
