/* A view once it has been checked and simplified: runs of bytes, repeated along axes. */
#ifndef GW_LAYOUT_LAYOUT_H
#define GW_LAYOUT_LAYOUT_H

#include "base/memory.h"

/* The memory that a view must stay within. */
struct region {
    char *base;
    int64_t bytes;
    gw_memory memory;
    int32_t device;
};

struct layout {
    char *base;    /* of the region */
    char *origin;  /* of the first run */
    int64_t bytes; /* of all runs together */
    int64_t run;
    char *low, *high; /* every byte lies in [low, high) */
    gw_memory memory;
    int32_t device;
    int32_t axes; /* 0 if contiguous. No extent is 1, and no two axes could be one */
    int64_t extent[GW_MAX_AXES];
    int64_t stride[GW_MAX_AXES];
};

static inline gw_status layout_check_axes(int32_t axes)
{
    if (axes < 0 || axes > GW_MAX_AXES)
        return fail(GW_ERR_ARGUMENT, "axes is %d; a view has 0 to %d axes", axes, GW_MAX_AXES);
    return GW_OK;
}

/* Check `view`, whose elements have `element` bytes, against `region`. */
gw_status layout_make(const gw_view *view, int64_t element, const struct region *region,
                      struct layout *layout);

/* Whether both name the same bytes in the same order. */
bool layout_equal(const struct layout *a, const struct layout *b);

/* Whether their runs have the same length and extents, wherever they lie. */
bool layout_same_shape(const struct layout *a, const struct layout *b);

/* The address of run number `run`, and its index on each axis. */
char *layout_seek(const struct layout *layout, int64_t run, int64_t index[GW_MAX_AXES]);

/*
 * Whether some byte is certainly named twice. The answer is exact for views that slice one array,
 * however they interleave; for contrived strides the search gives up, with "no", within about 1 ms.
 */
bool layout_overlaps_itself(const struct layout *layout);
bool layouts_overlap(const struct layout *a, const struct layout *b);

#endif
