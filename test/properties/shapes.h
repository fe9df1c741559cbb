#ifndef TEST_SHAPES_H
#define TEST_SHAPES_H

#include "chance.h"

/**
 * Like layout_shape, but by chance: `count` elements that don't overlap, along up to 8 axes that
 * may be permuted, reversed, stepped and unaligned. One in three has no gaps.
 */
gw_view random_shape(chance *c, gw_type type, int64_t count);

#endif
