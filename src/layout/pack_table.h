/* The host's side of segment.h. */
#ifndef GW_LAYOUT_PACK_TABLE_H
#define GW_LAYOUT_PACK_TABLE_H

#include "layout/pack.h"
#include "layout/segment.h"

/* The bytes that a piece of `layout` adds to a table. */
int64_t pack_table_room(const struct layout *layout);

/*
 * Describe the `count` pieces that are on the GPU, and return how many blocks the grid has. Each
 * piece gets its part of `most_blocks`, rounded up, but no block that would have nothing to move.
 */
uint32_t pack_table_write(const struct pieces *pieces, int count, const char *wire,
                          int64_t most_blocks, char *table);

#endif
