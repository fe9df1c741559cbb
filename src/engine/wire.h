/* The pipeline's communicate step: handing a transfer's wires to MPI. The caller holds a shield. */
#ifndef GW_ENGINE_WIRE_H
#define GW_ENGINE_WIRE_H

#include "engine/transfer.h"

/* Run a collective: to its end for a blocking call, and for the others until it is posted. */
gw_status wire_collective(struct transfer *transfer);

/* The same, by the exchange protocol; wire_collective calls it where that was chosen. */
gw_status wire_exchange(struct transfer *transfer);
gw_status wire_exchange_prepare(struct transfer *transfer);

/* The same, by the heap protocol. */
gw_status wire_heap(struct transfer *transfer);

/* The communicate steps that are work on a stream, whose device is current. They need no shield. */
gw_status wire_heap_queue(struct transfer *transfer, gw_stream stream);
gw_status wire_rccl_queue(struct transfer *transfer, gw_stream stream);
bool wire_rccl_serves(const struct call *call);

/* The status for the code with which a collective ended. */
gw_status wire_collective_check(int code);

/* Send, receive or both, and block in MPI until that is done. A receive is guarded as below. */
gw_status wire_messages_now(struct communicator *comm, const struct mpi_message *send,
                            const struct mpi_message *recv, gw_envelope *envelope);

/* Post the messages of one side. */
gw_status wire_post(struct transfer *transfer, enum side side);

/*
 * Post the call's one receive only after a matched probe has shown that the message fits, which
 * stops an MPI from writing past its end. A message that is too long is consumed, and is an error.
 */
gw_status wire_post_guarded(struct transfer *transfer, bool wait, bool *posted,
                            gw_envelope *envelope);

/*
 * Test the posted messages or collective, or wait for them, and describe what was received in
 * `envelope`. After a failure the others may still be in flight: go on until `done`.
 */
gw_status wire_complete(struct transfer *transfer, bool wait, bool *done, gw_envelope *envelope);

/* Ask MPI to withdraw the posted receives. */
gw_status wire_cancel(struct transfer *transfer);

#endif
