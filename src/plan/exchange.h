/* Exchange plans: from a list of links to one message for each peer. */
#ifndef GW_PLAN_EXCHANGE_H
#define GW_PLAN_EXCHANGE_H

#include "call/call.h"

/* As gw_exchange_init got them. */
struct links {
    const gw_link *items;
    int64_t count, size;
    int32_t tag;
    bool derived; /* the caller's views are in the links to GW_PROC_NULL, and the rest cut from them
                   */
    bool
        borrows; /* the views need no buffer handles, since the plan is pointed anew for each run */
};

/* Check a `struct links`, fill in a call whose communicator is set, and compare with the peers. */
gw_status exchange_describe(struct call *call, const void *given);

#endif
