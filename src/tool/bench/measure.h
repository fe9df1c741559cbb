/* Timing a workload, in turns with plain MPI. */
#ifndef GW_TOOL_BENCH_MEASURE_H
#define GW_TOOL_BENCH_MEASURE_H

#include "tool/bench/results.h"
#include "tool/bench/workload.h"

enum { MOST_SAMPLES = 1000 };

struct effort {
    int samples;
    double seconds; /* of each */
};

/* Load the plain calls for the MPI that is running. */
void measure_prepare(void);

/* How plain MPI would do it, as a word of the stored format; null if it has no way. */
const char *measure_method(const struct workload *work, bool mpi_takes_it);

/* Collective. Fill in the rest of a row that has its names and its `method`. */
void measure(struct workload *work, struct effort effort, struct row *row);

#endif
