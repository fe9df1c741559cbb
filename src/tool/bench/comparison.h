/* Two benchmarks, side by side. */
#ifndef GW_TOOL_BENCH_COMPARISON_H
#define GW_TOOL_BENCH_COMPARISON_H

#include "tool/bench/results.h"

struct pair {
    const struct row *a, *b;
    double ratio; /* of b's time to a's */
    bool clear;   /* their interquartile ranges don't overlap */
};

struct comparison {
    const char *paths[2];
    char systems[2][512]; /* what ran each, in a line */
    bool simulated;       /* in either */
    int count;
    struct pair *pairs; /* series by series, and by size within each */
};

void heatmap_write(FILE *out, const struct comparison *comparison);

#endif
