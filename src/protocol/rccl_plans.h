/* Plans by the rccl protocol. */
#ifndef GW_PROTOCOL_RCCL_PLANS_H
#define GW_PROTOCOL_RCCL_PLANS_H

#include "call/call.h"

/* Whether GANGWAY_ROUTE has asked for it on `comm`, but no call has set it up. */
bool rccl_plans_need_set_up(const struct communicator *comm);

/* Whether a plan that is made on `comm` now takes the two steps below. Alike on all ranks. */
bool rccl_plans_are_asked(const struct communicator *comm);

/*
 * Give a plan its carrier, while it is still on the communicator that it was made on. Returns the
 * tag to tell each peer, or 0 if it will never use the protocol. `series` is alike on the peers;
 * with `shared`, other plans of that series match this one.
 */
int32_t rccl_plan_offer(struct call *plan, int32_t peers, uint64_t series, bool shared);

/* If that gave a tag: for each peer, in ascending order, its rank on the channel and its own tag.
 */
void rccl_plan_add_peer(struct call *plan, int32_t rank, int32_t on_channel, int32_t tag);

#endif
