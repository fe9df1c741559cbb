/* The blocking driver: carry a call through the pipeline, and return when it is complete. */
#ifndef GW_ENGINE_BLOCKING_H
#define GW_ENGINE_BLOCKING_H

#include "engine/call.h"

gw_status blocking_messages(struct call *call, gw_stream stream, gw_envelope *envelope);
gw_status blocking_collective(struct call *call, gw_stream stream);

/* Just wait for `stream`, as a call with views on `device`, or GW_DEVICE_AUTO for none, would. */
gw_status blocking_follow(int32_t device, gw_stream stream);

/* Look for the message that `call` would receive, and take it if `matched` is given. */
gw_status blocking_probe(const struct call *call, bool wait, bool *found, mpi_handle *matched,
                         gw_envelope *envelope);

/*
 * What is due before a collective on `comm` may block in MPI: post the waiting requests and release
 * the held streams, or if the progress thread can do that meanwhile, just post those on `comm`.
 */
void blocking_flush(const struct communicator *comm);

#endif
