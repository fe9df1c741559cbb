/*
 * A plan on a communicator that asks for the heap or the rccl protocol has a carrier, which sees
 * each of its runs, and gives that protocol to the enqueued ones that can have it.
 */
#ifndef GW_CALL_CARRIER_H
#define GW_CALL_CARRIER_H

#include "base/log.h"
#include "call/call.h"
#include "call/combination.h"

/* A protocol's own record starts with this. */
struct carrier {
    /*
     * Before a run in any mode. If it is `enqueued` on a stream, its call is a copy, whose protocol
     * this may replace.
     */
    gw_status (*begin)(struct call *run, bool enqueued);
    /* After the start, unless `begin` has failed. The run's call is given only if that has. */
    void (*end)(struct carrier *carrier, struct call *failed);
    void (*close)(struct carrier *carrier);
};

/* Whether the GPU can pack and unpack all of a plan, with no help from the host. */
static inline bool plan_stays_on_gpu(const struct call *plan)
{
    for (const struct call_side *side = plan->sides; side < plan->sides + SIDES; side++)
        for (int32_t i = 0; i < side->pieces.count; i++)
            if (!memory_on_gpu(side->pieces.items[i].layout->memory))
                return false;
    return plan->device != GW_DEVICE_AUTO && !(plan->shortcuts && plan->shortcuts->on_host) &&
           !(plan->combination && plan->combination->mirror);
}

static inline void carrier_decline(const struct call *run, const char *protocol, const char *reason)
{
    LOG(LOG_ROUTE, "%s: not by the %s protocol, because %s", run->name, protocol, reason);
}

#endif
