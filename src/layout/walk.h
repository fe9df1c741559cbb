/* Cutting a piece of a layout into rows: runs of one width at one stride. */
#ifndef GW_LAYOUT_WALK_H
#define GW_LAYOUT_WALK_H

#include "layout/pack.h"

struct row {
    char *memory;
    int64_t at; /* on the wire, where the runs follow each other */
    int64_t width, runs, stride;
};

struct walk {
    const struct layout *layout;
    char *address; /* of the current run */
    int64_t into;  /* how much of that run is behind us */
    int64_t at, left;
    int64_t index[GW_MAX_AXES];
};

static inline void walk_start(struct walk *walk, const struct piece *piece)
{
    const struct layout *layout = piece->layout;
    int64_t run = piece->first ? piece->first / layout->run : 0;
    walk->layout = layout;
    walk->address = layout_seek(layout, run, walk->index);
    walk->into = piece->first - run * layout->run;
    walk->at = piece->at;
    walk->left = piece->bytes;
}

/* Move `steps` along `axis`, at most to its end, and carry from there into the later axes. */
static inline void walk_step(struct walk *walk, int32_t axis, int64_t steps)
{
    const struct layout *layout = walk->layout;
    for (; axis < layout->axes; axis++, steps = 1) {
        if (walk->index[axis] + steps < layout->axis[axis].extent) {
            walk->index[axis] += steps;
            walk->address += steps * layout->axis[axis].stride;
            return;
        }
        walk->address -= walk->index[axis] * layout->axis[axis].stride;
        walk->index[axis] = 0;
    }
}

/* The next row: the rest of the first axis, or part of a run where the piece cuts through it. */
static inline bool walk_next(struct walk *walk, struct row *row)
{
    const struct layout *layout = walk->layout;
    if (walk->left == 0)
        return false;
    *row = (struct row){walk->address + walk->into, walk->at,
                        MIN(layout->run - walk->into, walk->left), 1, 0};
    if (row->width == layout->run && layout->axes > 0) {
        row->stride = layout->axis[0].stride;
        row->runs = layout->axis[0].extent - walk->index[0];
        if (row->runs * row->width > walk->left)
            row->runs = walk->left / row->width;
    }
    walk->into = 0;
    walk->at += row->runs * row->width;
    walk->left -= row->runs * row->width;
    walk_step(walk, 0, row->runs);
    return true;
}

#endif
