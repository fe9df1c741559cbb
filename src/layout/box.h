/* Cutting a copy between two pieces into boxes, along whose axes both ends step evenly. */
#ifndef GW_LAYOUT_BOX_H
#define GW_LAYOUT_BOX_H

#include "layout/pack.h"

/* Each axis of a box ends an axis of one of the layouts, but for the last. */
#define BOX_AXES (2 * GW_MAX_AXES + 2)

/* Bytes. Longer runs use whole cache lines, and fill a GPU's transactions, as they are. */
#define LONGEST_TILED_RUN 64

struct box_axis {
    int64_t extent, to, from; /* the last two are strides */
};

struct box {
    char *to, *from;
    int64_t run, bytes;
    int32_t axes; /* in travelling order. No extent is 1 */
    struct box_axis axis[BOX_AXES];
};

/*
 * The largest box at the start of what is left of `copy`, which loses it. False if nothing is left.
 * Whole views whose extents divide each other make one box.
 */
bool box_take(struct shortcut *copy, struct box *box);

/* Remove an axis, and return it. For -1, that is an axis of one step. */
static inline struct box_axis box_remove(struct box *box, int32_t axis)
{
    if (axis < 0)
        return (struct box_axis){1, 0, 0};
    struct box_axis removed = box->axis[axis];
    for (box->axes--; axis < box->axes; axis++)
        box->axis[axis] = box->axis[axis + 1];
    return removed;
}

/* Make one of its axes `extent` steps long, from `first` steps after where it starts now. */
static inline void box_cut(struct box *box, struct box_axis *axis, int64_t first, int64_t extent)
{
    box->bytes = box->bytes / axis->extent * extent;
    box->to += first * axis->to;
    box->from += first * axis->from;
    axis->extent = extent;
}

/* Move `to` and `from` to the next run. After the last they, and `index`, are back at the first. */
static inline bool box_step(struct box *box, int64_t index[BOX_AXES])
{
    for (int32_t i = 0; i < box->axes; i++) {
        const struct box_axis *axis = &box->axis[i];
        bool carries = ++index[i] == axis->extent;
        int64_t steps = carries ? 1 - axis->extent : 1;
        box->to += steps * axis->to;
        box->from += steps * axis->from;
        if (!carries)
            return true;
        index[i] = 0;
    }
    return false;
}

static inline void box_start(const struct box *box, int64_t index[BOX_AXES])
{
    for (int32_t i = 0; i < box->axes; i++)
        index[i] = 0;
}

/* The axis with the shortest steps at one end, or -1 if none moves. */
int32_t box_densest(const struct box *box, bool at_to);

/*
 * The axis with the shortest steps if that is not the first, and the runs are short enough to gain
 * from tiles. Otherwise 0.
 */
int32_t layout_permuted_axis(const struct layout *layout);

#endif
