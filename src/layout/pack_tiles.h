/* The host's side of segment_tiles.h. */
#ifndef GW_LAYOUT_PACK_TILES_H
#define GW_LAYOUT_PACK_TILES_H

#include "layout/box.h"
#include "layout/segment_tiles.h"

/* Cut a piece, in words of 2^shift bytes, into tiles. False if it is as well off without. */
bool pack_tiles_cut(const struct piece *piece, int shift, struct segment_tiles *tiles);

struct ordered {
    struct layout to, from;
    struct axis to_axes[BOX_AXES], from_axes[BOX_AXES];
};

/*
 * Tiles suit only one permuted end. So if both are, and their shapes fit, this returns the same
 * copy in the order in which `to` lies in memory, with layouts in `room`. Otherwise it returns
 * `copy`.
 */
struct shortcut pack_tiles_order(const struct shortcut *copy, struct ordered *room);

#endif
