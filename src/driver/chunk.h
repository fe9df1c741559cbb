/* Cutting a large blocking collective into chunks, so that its scratch is bounded. */
#ifndef GW_DRIVER_CHUNK_H
#define GW_DRIVER_CHUNK_H

#include "pipeline/transfer.h"
#include "protocol/cut.h"

struct chunks {
    bool are_cut; /* if not, the rest means nothing */
    struct cut cut;
    struct route routes[2][SIDES]; /* of each part, for the sides that a chunk uses */
    struct transfer parts[2];
    int64_t rooms[2][ROOM_ON_STACK];
};

/*
 * Vote on whether to cut `whole`, and if so take the scratch for that. `routed` is how the choice
 * of its routes went; a rank votes even if that failed, and then returns the failure.
 */
gw_status chunks_open(struct chunks *chunks, struct transfer *whole, gw_status routed);

gw_status chunks_run(struct chunks *chunks, struct transfer *whole, gw_stream stream);

/* Failures are noted in the outcome of `whole`. */
void chunks_close(struct chunks *chunks, struct transfer *whole);

#endif
