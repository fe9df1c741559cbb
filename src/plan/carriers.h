/* Giving a new plan its carrier (call/carrier.h), if its communicator asks for one. */
#ifndef GW_PLAN_CARRIERS_H
#define GW_PLAN_CARRIERS_H

#include "call/call.h"
#include "plan/trade.h"

/*
 * The end of the handshake, in which all `traders` take part even if their plan has failed or
 * will never be enqueued, and so `wants` none. `peers` are their ranks in the plan's communicator,
 * and `tags` room for two numbers for each. `series` and `shared` are as for rccl_plan_offer.
 */
gw_status carrier_settle(struct call *plan, bool wants, const struct traders *traders,
                         const int32_t *peers, int32_t *tags, uint64_t series, bool shared);

/*
 * Collective, once all ranks have made a plan on `comm`, this one with its views on `device`. If
 * only GANGWAY_ROUTE has asked for RCCL so far, set that up. Returns whether it has, in which case
 * the plan should be made again. If it can't be had, the plan does without.
 */
bool carrier_set_up(struct communicator *comm, int32_t device);

#endif
