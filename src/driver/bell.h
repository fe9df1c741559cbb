/* How the progress thread is put to sleep, woken, and kept out of MPI. */
#ifndef GW_DRIVER_BELL_H
#define GW_DRIVER_BELL_H

#include <stdbool.h>

/* How often it has rung. */
unsigned bell_rings(void);
void bell_ring(void);

/* Sleep for `nanoseconds`, or for good if that is 0, unless it has rung since `heard`. */
void bell_nap(long nanoseconds, unsigned heard);

/*
 * Any MPI call may run the operator of any nonblocking reduction. So while one is in flight whose
 * operator must stay on the host's threads, the progress thread makes none. These nest.
 */
void bell_bar(void);
void bell_unbar(void);
bool bell_is_barred(void);

#endif
