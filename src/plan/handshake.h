/* Checking once, when a plan is made, that each pair of ranks agrees on its messages. */
#ifndef GW_PLAN_HANDSHAKE_H
#define GW_PLAN_HANDSHAKE_H

#include "call/call.h"

/*
 * `peers` is ascending, as the plan's messages are. Each of them must make the same call. For
 * GW_ANY_TAG, each pair also settles on a tag that none of its other plans has.
 */
gw_status handshake(struct call *plan, const int32_t *peers, int32_t count, int32_t tag);

#endif
