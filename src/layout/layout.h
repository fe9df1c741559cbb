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

struct axis {
    int64_t extent, stride;
};

struct run_list;

struct layout {
    char *base;    /* of the region */
    char *origin;  /* of the first run */
    int64_t bytes; /* of all runs together */
    int64_t run;
    char *low, *high; /* every byte lies in [low, high) */
    const struct axis *axis;
    int32_t axes;           /* 0 if contiguous. No extent is 1, and no two axes could be one */
    int16_t memory, device; /* of the region */
    /*
     * Null, or the only parts of it that travel: see list.h. All else still describes the whole
     * array, though with at least one axis, whose extent may be 1.
     */
    const struct run_list *list;
};

static inline gw_status layout_check_axes(int32_t axes)
{
    if (axes < 0 || axes > GW_MAX_AXES)
        return fail(GW_ERR_ARGUMENT, "axes is %d; a view has 0 to %d axes", axes, GW_MAX_AXES);
    return GW_OK;
}

/* The slot of a view that describes the parts of its elements, if they have any. */
#define PARTS_AXIS (GW_MAX_AXES - 1)

static inline bool view_is_in_parts(const gw_view *view)
{
    return UNLIKELY(view->type > GW_IN_PARTS(0)) && view->type < GW_IN_PARTS(GW_IN_PARTS(0));
}

/* The type as which its elements travel. */
static inline gw_type view_type(const gw_view *view)
{
    return view_is_in_parts(view) ? GW_OPAQUE(view->type - GW_IN_PARTS(0)) : view->type;
}

/* Check `view`, whose elements have `element` bytes, against `region`. Its axes go into `room`. */
gw_status layout_make(const gw_view *view, int64_t element, const struct region *region,
                      struct axis room[GW_MAX_AXES], struct layout *layout);

/* The layout of `bytes` that lie together from `offset` on, within `region`. */
static inline struct layout layout_of_run(const struct region *region, int64_t offset,
                                          int64_t bytes)
{
    char *origin = region->base + offset;
    return (struct layout){region->base,
                           origin,
                           bytes,
                           bytes,
                           origin,
                           origin + bytes,
                           NULL,
                           0,
                           (int16_t)region->memory,
                           (int16_t)region->device,
                           NULL};
}

/* The first thing that layout_make tries. False unless `view` is one dense axis within `region`. */
ALWAYS_INLINE bool layout_make_run(const gw_view *view, int64_t element,
                                   const struct region *region, struct layout *layout)
{
    int64_t bytes = 0;
    if (UNLIKELY(view->axes != 1 || view->stride[0] != element ||
                 __builtin_mul_overflow(view->extent[0], element, &bytes) || bytes <= 0 ||
                 view->offset < 0 || bytes > region->bytes - view->offset))
        return false;
    *layout = layout_of_run(region, view->offset, bytes);
    return true;
}

/* Whether one is the other, moved. */
bool layout_congruent(const struct layout *a, const struct layout *b);

/* Whether both name the same bytes in the same order. */
static inline bool layout_equal(const struct layout *a, const struct layout *b)
{
    return a->origin == b->origin && layout_congruent(a, b);
}

/* Whether no byte of one lies between two of the other. */
static inline bool layouts_lie_apart(const struct layout *a, const struct layout *b)
{
    return (uintptr_t)a->high <= (uintptr_t)b->low || (uintptr_t)b->high <= (uintptr_t)a->low;
}

/* The address of run number `run`, and its index on each axis. */
char *layout_seek(const struct layout *layout, int64_t run, int64_t index[GW_MAX_AXES]);

/*
 * Whether some byte is certainly named twice. The answer is exact for views that slice one array,
 * however they interleave; for contrived strides the search gives up, with "no", within about 1 ms.
 */
bool layout_overlaps_itself(const struct layout *layout);
bool layouts_overlap(const struct layout *a, const struct layout *b);

#endif
