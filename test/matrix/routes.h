/* The route that each side of a case should take, and the evidence that it did. */
#ifndef MATRIX_ROUTES_H
#define MATRIX_ROUTES_H

#include "trial.h"

bool route_may_be_refused(const trial *t, const step_run *run);

/** Whether `status` refuses a forced route. Checks that it does so exactly when it should. */
bool route_is_refused(const trial *t, const step_run *run, gw_status status);

/** Check the routes after a step, and note them. */
void check_routes(trial *t, const step_run *run);

/** Check that MPI saw the caller's own pointer on the direct route, and on no other. */
void check_pointers_given_to_mpi(const trial *t);

#endif
