/* One case, run on this rank. */
#ifndef MATRIX_TRIAL_H
#define MATRIX_TRIAL_H

#include "plan.h"

/** One step of the operation, as this rank runs it in every round. */
typedef struct step_run {
    const call_step *step;
    driver driver;
    int route; /* the setting in force */
} step_run;

typedef struct trial {
    plan plan;
    const rank_plan *mine;
    array storage[SIDES][MAX_RANKS];
    array *arrays[SIDES]; /* into `storage`: the same twice in place, and null for no view */
    gw_view views[SIDES][MAX_RANKS];
    arguments arguments;
    step_run runs[MAX_STEPS];
    int run_count;
    gw_route taken[SIDES];
    int protocol;    /* the one that it took */
    bool in_parcels; /* though it was prepared for MPI */
} trial;

/** Collective over the world: make what the cases share. */
void trials_start(void);
void trials_stop(void);

/** Run and check a case. Ranks beyond its number return at once. */
void trial_run(const matrix_case *c);

#endif
