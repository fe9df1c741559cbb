/* Memory that a GPU can reach, and that lasts as long as a plan. */
#ifndef GW_PLAN_KEEP_H
#define GW_PLAN_KEEP_H

#include "call/call.h"

/* `memory` is GW_MEMORY_PINNED, or GW_MEMORY_DEVICE for the plan's device. */
gw_status keep_room(struct call *plan, gw_memory memory, int64_t bytes, char **room);

/* A copy of `count` numbers on the plan's device, which is there when this returns. */
gw_status keep_on_device(struct call *plan, const int64_t *numbers, int64_t count,
                         const int64_t **copy);

#endif
