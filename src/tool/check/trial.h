/* Running one operation on one kind of memory, and verifying every element on every rank. */
#ifndef GW_TOOL_CHECK_TRIAL_H
#define GW_TOOL_CHECK_TRIAL_H

#include "tool/check/operations.h"

/* From FAILED on, each is worse than the one before. */
enum outcome { UNTRIED, SKIPPED, PASSED, FAILED, WRONG, FAULTED, HUNG, KILLED, CRASHED };

struct result {
    enum outcome outcome;
    gw_route route;   /* of a small contiguous view */
    char detail[400]; /* of a failure; or of a pass, the route and its reason if that copies */
};

/* Collective. Allocate the arrays for a kind of memory; false, with `why`, if any rank can't. */
bool trial_prepare(gw_memory memory, char *why, size_t capacity);
void trial_finish(void);

/*
 * Collective, with the same result on all ranks. Tries a small and a large size, since MPIs treat
 * them differently, and then a strided view. With `direct` there is no strided one, and it may
 * leave GANGWAY_ROUTE forced. `route` is only for naming the steps.
 */
struct result trial_run(const struct operation *operation, gw_memory memory, gw_comm comm,
                        const char *route, bool direct, bool verbose);

#endif
