/* The host's side of segment.h. */
#ifndef GW_LAYOUT_PACK_TABLE_H
#define GW_LAYOUT_PACK_TABLE_H

#include "layout/pack.h"
#include "layout/segment.h"

/* The most bytes that a piece of `layout`, or a shortcut, adds to a table. */
int64_t pack_table_room(const struct layout *layout);
int64_t pack_table_shortcut_room(const struct shortcut *copy);

/*
 * Describe the `count` pieces and shortcuts that are on the GPU, and return how many blocks the
 * grid has. Each gets its part of `most_blocks`, rounded up, but no block that would have nothing
 * to move.
 */
uint32_t pack_table_write(const struct pack_job *job, int count, int64_t most_blocks, char *table);

#endif
