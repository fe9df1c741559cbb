/* Reading a gw_field: which of its axes a grid splits, and where their halos lie. */
#ifndef GW_PLAN_FIELD_H
#define GW_PLAN_FIELD_H

#include "base/arguments.h"
#include "object/cartesian.h"

#include <string.h>

/* As gw_halo_init or gw_halo_update got them. */
struct fields {
    const gw_field *items;
    int64_t count, size;
    int32_t flags, tag;
    bool borrows; /* as in struct links */
};

gw_status fields_check(const struct fields *fields);

/* Fails, and says that they do. */
gw_status fields_overlap(void);

/* One of checked fields, with 0 for what its program didn't know of. */
static inline gw_field field_at(const struct fields *fields, int64_t i)
{
    gw_field field = {0};
    memcpy(&field, argument_element(fields->items, i, fields->size),
           MIN((size_t)fields->size, sizeof field));
    return field;
}

/* One axis of the grid, in one field. The width is 0 if it is not exchanged. */
struct split {
    int32_t in_view;
    int64_t extent, width, overlap, layers;
};

/* Check a field whose view is sound. `flags` are those of gw_halo_init. */
gw_status field_split(const gw_field *field, const struct grid *grid, int32_t flags,
                      struct split axes[GW_HALO_AXES]);

#endif
