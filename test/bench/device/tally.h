/* What a piece of work asks of the simulated device, inside MPI's calls and outside them. */
#ifndef BENCH_TALLY_H
#define BENCH_TALLY_H

#include "../../support/gpu.h"

typedef struct tally {
    int64_t own, in_mpi;
} tally;

/* Fill in `sim`, or end the run. */
void need_simulator(void);

/* A new f64 vector, for gw_free. */
gw_view vector_in(gw_memory memory, int64_t count);

void tally_start(void);

/* Raise `most` to the count since tally_start. `what` is "waits", or a counter's name. */
void tally_stop(const char *what, tally *most);

/* Collective. Prints the largest counts of any rank, as those of SIDE and SIDE:mpi. */
void tally_report(const char *of_side, tally most);

#endif
