#include "plan/carriers.h"

#include "base/log.h"
#include "driver/blocking.h"
#include "driver/waiting.h"
#include "protocol/choose.h"
#include "protocol/heap_plans.h"
#include "protocol/rccl_plans.h"

gw_status carrier_settle(struct call *plan, bool wants, const struct traders *traders,
                         const int32_t *peers, int32_t *tags, uint64_t series, bool shared)
{
    if (wants && heap_plans_are_asked(plan->comm))
        heap_plan_open(plan);
    if (!rccl_plans_are_asked(plan->comm))
        return GW_OK;
    int32_t *theirs = tags + traders->count;
    int32_t tag = wants ? rccl_plan_offer(plan, traders->count, series, shared) : 0;
    for (int32_t i = 0; i < traders->count; i++)
        tags[i] = tag;
    TRY(trade(traders, tags, theirs, sizeof *tags));
    for (int32_t i = 0; i < traders->count && tag != 0; i++)
        rccl_plan_add_peer(plan, peers[i], traders->ranks[i], theirs[i]);
    return GW_OK;
}

bool carrier_set_up(struct communicator *comm, int32_t device)
{
    gw_protocol asked = protocol_asked(comm);
    uint64_t on_gpu = device != GW_DEVICE_AUTO;
    if (!rccl_plans_need_set_up(comm) ||
        blocking_combine(comm, MEETING_PLAN, GW_OK, OP_MAX, &on_gpu) != GW_OK || !on_gpu)
        return false;
    waiting_flush(comm);
    if (protocol_set_up(&(struct call){.comm = comm, .device = device}, &asked) != GW_OK)
        LOG(LOG_ROUTE | LOG_INIT, "a plan takes its usual path, because %s", status_message());
    return rccl_plans_are_asked(comm);
}
