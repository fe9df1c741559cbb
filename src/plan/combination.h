/* Making a plan's combination: see call/combination.h. */
#ifndef GW_PLAN_COMBINATION_H
#define GW_PLAN_COMBINATION_H

#include "plan/targets.h"

/* `op` is the caller's handle, and `targets` are as targets_list gives them. */
gw_status combination_make(struct call *plan, gw_op op, const struct targets *targets);

#endif
