/* Arrays that are split over a grid of ranks, with values that follow from global indices. */
#ifndef TEST_GRID_H
#define TEST_GRID_H

#include "unit.h"

typedef struct grid {
    int32_t axes;
    int32_t dims[GW_HALO_AXES];
    int32_t periodic[GW_HALO_AXES];
    int32_t coords[GW_HALO_AXES];
    gw_comm comm; /* GW_NULL on ranks beyond the grid */
} grid;

/** Collective over the world. Bit g of `periodic` stands for axis g. */
grid new_grid(int32_t axes, const int32_t *dims, int periodic);

/** How one global array is split. It is the same on every rank. */
typedef struct field_shape {
    gw_type type;
    int leading, trailing; /* further axes, before and after the split ones */
    bool last_axis_fastest;
    int64_t width[GW_HALO_AXES];
    int64_t overlap[GW_HALO_AXES]; /* as in gw_field */
    uint64_t seed;                 /* decides the extents, which differ from rank to rank */
} field_shape;

/** This rank's part, with a buffer handle. */
array field_new(const grid *g, const field_shape *shape, gw_memory memory);

gw_field field_describe(const field_shape *shape, const array *a);

/** Write the image as it is before a step: global values, and nonsense in the halos of `flags`. */
void field_write_before(const grid *g, const field_shape *shape, int32_t flags, int step, array *a);

/** Write the global values into the halos that an exchange with `flags` fills. */
void field_write_after(const grid *g, const field_shape *shape, int32_t flags, int step, array *a);

/** Start or enqueue a plan, and wait for it. */
void run_plan(gw_request plan, call_mode mode, gw_stream stream);

/** For a loop from PERSISTENT over the modes that a plan has. */
static inline call_mode next_plan_mode(call_mode mode)
{
    return mode == PERSISTENT ? PERSISTENT_ENQUEUED : MODES;
}

#endif
