/* Running a schedule: with the CPU if `scratch` is a host heap, and else with kernels. */
#ifndef GW_HEAP_COLLECTIVE_H
#define GW_HEAP_COLLECTIVE_H

#include "heap/schedule.h"
#include "heap/words.h"

/* Return when the call is complete. The hosts wait for each other, so no kernel does. */
gw_status heap_collective(struct heap *scratch, const struct heap_call *call,
                          const struct patience *patience);

/* Queue all of it. Matches only itself, and must follow the last one in the stream's order. */
gw_status heap_collective_queue(struct heap *scratch, const struct heap_call *call,
                                const struct patience *patience);

#endif
