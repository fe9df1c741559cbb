/* Ending the requests that are still in flight at shutdown. */
#ifndef GW_DRIVER_DRAIN_H
#define GW_DRIVER_DRAIN_H

#include <stdbool.h>

/*
 * Finish the sends and collectives, and cancel the receives that nothing will match. With
 * `all_ranks`, every rank makes this call, so that can be known; otherwise a timer decides.
 */
void drain(bool all_ranks);

#endif
