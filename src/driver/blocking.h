/* The blocking driver: carry a call through the pipeline, and return when it is complete. */
#ifndef GW_DRIVER_BLOCKING_H
#define GW_DRIVER_BLOCKING_H

#include "call/signature.h"
#include "pipeline/transfer.h"

/*
 * Open, run and close the transfer of a call. `described` is how its description went: the other
 * ranks of a collective are told of a failure. `envelope` is checked, or null.
 */
gw_status blocking_run(struct transfer *transfer, gw_status described, gw_stream stream,
                       gw_envelope *envelope);

/* Begin a collective that is no operation: compare with the other ranks, and share `status`. */
gw_status blocking_meet(struct communicator *comm, enum meeting meeting, gw_status status);

/* A meeting that also reduces `word` over the ranks, and so takes place whatever GANGWAY_CHECK
 * says. */
gw_status blocking_combine(struct communicator *comm, enum meeting meeting, gw_status status,
                           enum builtin op, uint64_t *word);

/* Just wait for `stream`, as a call with views on `device`, or GW_DEVICE_AUTO for none, would. */
gw_status blocking_follow(int32_t device, gw_stream stream);

/* Look for the message that `call` would receive, and take it if `matched` is given. */
gw_status blocking_probe(const struct call *call, bool wait, bool *found, mpi_handle *matched,
                         gw_envelope *envelope);

#endif
