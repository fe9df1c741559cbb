/*
 * Cutting a large collective into chunks, which bounds its scratch memory and its counts.
 * Chunk k holds the k-th stretch of every rank's block. All ranks must cut alike.
 */
#ifndef GW_ENGINE_CHUNK_H
#define GW_ENGINE_CHUNK_H

#include "engine/transfer.h"

struct chunks {
    int64_t count;
    int64_t width;                /* bytes of each block in a chunk */
    struct transfer transfers[2]; /* the second is open only if there are several chunks */
};

/* Start with the whole call as one chunk, in the first transfer. */
void chunks_open(struct chunks *chunks, struct call *call);

/* Collective. Decide how to cut, given the routes of the whole call, and settle the routes. */
gw_status chunks_plan(struct chunks *chunks);

/* The transfer whose turn it is, pointed at chunk `index`. */
struct transfer *chunk_select(struct chunks *chunks, int64_t index);

void chunks_close(struct chunks *chunks);

#endif
