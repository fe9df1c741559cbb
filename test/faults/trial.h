/* Running a scenario, with or without a fault, and holding it to what must be true afterwards. */
#ifndef FAULTS_TRIAL_H
#define FAULTS_TRIAL_H

#include "scenario.h"

/** Whether `s` can run in `mode` in this job. */
bool trial_is_possible(const scenario *s, call_mode mode);

/** Collective, as are all below. */
trial trial_open(const scenario *s, call_mode mode);
void trial_close(trial *t);

/** Fill the arrays for a new round, and make what the action stands on. */
void trial_prepare(trial *t);

/**
 * Run once with `f`, which may differ between the ranks. Checks the status, the data and the
 * tokens, and adds the calls that were made to `calls` if given. Returns whether it failed here.
 */
bool trial_run(trial *t, fault f, int64_t calls[MAX_FUNCTIONS]);

enum { DEVICE_BYTES = RESOURCES, EVENTS, STREAMS, SCRATCH_BYTES, HOLDINGS };

typedef struct holdings {
    int64_t of[HOLDINGS];
} holdings;

/** What Gangway still has once it has been asked to give back all that it can. */
holdings holdings_now(void);
void check_holdings(const holdings *before, const holdings *after);

/** Replace each value by its largest on any rank. */
void take_largest(int64_t *values, int count);

#endif
