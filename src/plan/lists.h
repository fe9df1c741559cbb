/* Checking the receives of a plan that has lists of indices or an operator. */
#ifndef GW_PLAN_LISTS_H
#define GW_PLAN_LISTS_H

#include "plan/exchange.h"
#include "plan/indices.h"

static inline struct selection lists_selection(const gw_link *link, enum side side, int32_t index)
{
    return side == SEND ? (struct selection){link->send, link->send_indices, side, index}
                        : (struct selection){link->recv, link->recv_indices, side, index};
}

/* Whether the plan is one of those. */
bool lists_are_used(const struct links *links);

/*
 * In place of aliasing_check. The sends may overlap the receives, and with an operator the receives
 * each other; then this gives the plan its combination.
 */
gw_status lists_check(struct call *plan, const struct links *links);

#endif
