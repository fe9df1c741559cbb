/* The route that each side of a case should take, and the evidence that it did. */
#ifndef MATRIX_ROUTES_H
#define MATRIX_ROUTES_H

#include "trial.h"

/**
 * The classes of call in which this MPI takes GPU memory, separated by commas. Null where that is
 * not known, which lets such memory go either way.
 */
extern const char *aware_classes;

/** Whether the ranks talk to each other before they choose their routes. */
bool ranks_compare_counts(const trial *t);
bool should_exchange(const trial *t);

/** Whether `status` refuses a forced route. Checks that it does so exactly when it should. */
bool route_is_refused(const trial *t, const step_run *run, gw_status status);

/** Check the protocol and the routes after a step, and note them. */
void check_routes(trial *t, const step_run *run);

/** Check that MPI saw the caller's own pointer on the direct route, and on no other. */
void check_pointers_given_to_mpi(const trial *t);

#endif
