/*
 * A small blocking collective whose data lies beside the signatures, so that the ranks' comparison
 * is its only exchange. Each rank prepares it for MPI, and offers a parcel if its wires are on the
 * host. If all have, each takes what it needs from the others' parcels instead of calling MPI.
 *
 * Among several nodes, the leaders combine the parcels as they compare. That is only for sizes at
 * which latency decides, since one leader can't fill a node's network cards.
 */
#ifndef GW_PROTOCOL_PARCEL_H
#define GW_PROTOCOL_PARCEL_H

#include "call/signature.h"
#include "object/board.h"
#include "pipeline/transfer.h"

#define PARCEL_ACROSS_NODES 2048

/* Whether a call can go in parcels. The same on all ranks. */
bool parcel_suits(const struct call *call);

/* Whether this rank's started transfer can, given that. */
static inline bool parcel_possible(const struct transfer *transfer)
{
    return !route_wire_on_gpu(&transfer->routes[SEND]) &&
           !route_wire_on_gpu(&transfer->routes[RECV]);
}

/* Fill this rank's parcel, once the stream has caught up. */
void parcel_offer(const struct transfer *transfer);

/* Once all ranks have, make reading them the transfer's communicate step. */
void parcel_accept(struct transfer *transfer);

/* For a leader, with a signature that has parcels and no objection. */
void parcel_total_of_node(const struct board *board, const struct signature *signature,
                          char *total);
void parcel_combine(const struct signature *signature, char *total, const char *next);

#endif
