/* Plans by the heap protocol. */
#ifndef GW_PROTOCOL_HEAP_PLANS_H
#define GW_PROTOCOL_HEAP_PLANS_H

#include "call/call.h"

bool heap_plans_are_asked(const struct communicator *comm);

/* Local. Give a plan that has its mailboxes a carrier, unless kernels can't run it. */
void heap_plan_open(struct call *plan);

#endif
