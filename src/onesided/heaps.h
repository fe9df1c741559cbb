/* Making a symmetric heap, allocating in it, and freeing what has been released. */
#ifndef GW_ONESIDED_HEAPS_H
#define GW_ONESIDED_HEAPS_H

#include "object/symmetric.h"

/* Both are collective. `ready` is how this rank's arguments checked out; a failure is shared. */
gw_status symmetric_create(struct communicator *comm, gw_status ready, gw_memory memory,
                           int64_t bytes, gw_heap *handle);
gw_status symmetric_allocate(struct symmetric *symmetric, gw_status ready, int64_t bytes,
                             void **base, gw_buffer *buffer);

/* Free the released heaps and communicators. It may wait for the device. */
void symmetric_sweep(void);

#endif
