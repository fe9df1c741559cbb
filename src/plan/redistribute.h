/* Redistribution: the ranks compare their arguments and trade their boxes, to make a plan. */
#ifndef GW_PLAN_REDISTRIBUTE_H
#define GW_PLAN_REDISTRIBUTE_H

#include "plan/box_links.h"

/* exchange_describe, for a `struct boxes`. Collective. */
gw_status redistribute_describe(struct call *call, const void *given);

#endif
