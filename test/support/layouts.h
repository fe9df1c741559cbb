/* Ways to lay any number of elements out in memory. */
#ifndef TEST_LAYOUTS_H
#define TEST_LAYOUTS_H

#include <gangway.h>
#include <stdbool.h>

typedef enum layout_kind {
    CONTIGUOUS,
    DENSE_3D,
    OFFSET,
    STEPPED,
    REVERSED,
    FLIPPED,
    TRANSPOSED,
    PERMUTED,
    BLOCK,
    UNALIGNED,
    PADDED,
    EIGHT_AXES,
    RECV_LAYOUTS, /* the rest show one element several times, so they can only be sent */
    REPEATED = RECV_LAYOUTS,
    CONSTANT,
    SEND_LAYOUTS
} layout_kind;

const char *layout_name(layout_kind which);

/** A view of `count` elements without its memory, whose `bytes` end with the last element. */
gw_view layout_shape(layout_kind which, gw_type type, int64_t count);

/** After how many elements a shape shows the same ones again; its count, if never. */
int64_t shape_period(const gw_view *shape);

int64_t type_size(gw_type type);

#endif
