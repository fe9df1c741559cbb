/*
 * Calls whose communicate step is GPU work too, so that the whole pipeline goes onto a stream and
 * no host need come back to it: the rccl protocol, the enqueued heap protocol, and puts and gets.
 */
#ifndef GW_ENGINE_QUEUED_H
#define GW_ENGINE_QUEUED_H

#include "engine/hold.h"

/*
 * Queue every step up to the unpacking on the GPU, and then the event. Views on the host are packed
 * here, after waiting for `stream`. `lane`, which may be null, is moved up to the end of that work.
 */
gw_status queued_begin(struct transfer *transfer, gw_stream stream, struct lane *lane);

/* Just the communicate step, for the blocking driver, which does the others. Waits for it. */
gw_status queued_communicate(struct transfer *transfer, gw_stream stream);

#endif
