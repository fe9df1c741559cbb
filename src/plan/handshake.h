/* Checking once, when a plan is made, that each pair of ranks agrees on its messages. */
#ifndef GW_PLAN_HANDSHAKE_H
#define GW_PLAN_HANDSHAKE_H

#include "plan/exchange.h"

/*
 * Trade sizes and tags with `peers`, which ascend, and then move the plan to its communicator's
 * channel. If `described` is a failure, they are told that and its message instead, and it is
 * returned. A plan whose links borrow only blocks, and gets no carrier.
 */
gw_status handshake(struct call *plan, gw_status described, const int32_t *peers, int32_t count,
                    const struct links *links);

#endif
