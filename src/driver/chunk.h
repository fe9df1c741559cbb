/*
 * Cutting a large blocking collective into chunks, which bounds its scratch memory and its counts.
 * Chunk k holds the k-th stretch of every rank's block. All ranks must cut alike.
 */
#ifndef GW_DRIVER_CHUNK_H
#define GW_DRIVER_CHUNK_H

#include "pipeline/transfer.h"

/* Collective, within MPI. The bytes of each block that go into a chunk, by the whole's routes. */
gw_status chunks_choose_width(const struct transfer *whole, int64_t *width);

/* Run the call of `whole`, whose outcome takes the chunks' failures. */
gw_status chunks_run(struct transfer *whole, int64_t width, gw_stream stream);

#endif
