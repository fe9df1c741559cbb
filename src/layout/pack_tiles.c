#include "layout/pack_tiles.h"

/* Words. With shorter rows, neighbouring threads already meet neighbouring words of memory. */
#define LEAST_PITCH 8

bool pack_tiles_cut(const struct piece *piece, int shift, struct segment_tiles *tiles)
{
    const struct layout *layout = piece->layout;
    int32_t down = layout_permuted_axis(layout);
    int64_t run = layout->run >> shift;
    int64_t pitch = run;
    for (int32_t axis = 0; axis < down; axis++)
        pitch *= layout->axis[axis].extent;
    int64_t first = piece->first >> shift;
    int64_t words = piece->bytes >> shift;
    if (down == 0 || 2 * run > TILE_LINE || pitch < LEAST_PITCH || words < 2 * pitch)
        return false;

    /* A tile with few rows is the wider, so that it keeps as many threads busy. */
    int64_t rows = MIN(TILE_LINE / run, layout->axis[down].extent);
    int64_t group = TILE_LINE / (run * rows);
    unsigned doubled = 0;
    while (rows << (doubled + 1) <= TILE_LINE && TILE_LINE << doubled < pitch)
        doubled++;
    int64_t runs = (TILE_LINE << doubled) / run;
    int64_t start = -(first % (rows * pitch));
    int64_t band = (pitch - 1) / (runs * run) + 1;
    int64_t count = band * ((words - start - 1) / (rows * pitch) + 1);
    *tiles = (struct segment_tiles){.pitch = pitch,
                                    .start = start,
                                    .count = (unsigned)count,
                                    .band = (unsigned)band,
                                    .run = (unsigned)run,
                                    .rows = (unsigned)rows,
                                    .width = (unsigned)(runs * run),
                                    .shift = doubled,
                                    .group = (unsigned)group,
                                    .lines = (unsigned)((runs - 1) / group + 1)};
    return count <= INT32_MAX;
}

struct shortcut pack_tiles_order(const struct shortcut *copy, struct ordered *room)
{
    struct shortcut rest = *copy;
    struct box box;
    if (!layout_permuted_axis(copy->to.layout) || !layout_permuted_axis(copy->from.layout) ||
        !box_take(&rest, &box) || rest.to.bytes > 0)
        return *copy;
    room->to = room->from = (struct layout){.bytes = box.bytes, .run = box.run, .axes = box.axes};
    room->to.origin = box.to;
    room->to.axis = room->to_axes;
    room->from.origin = box.from;
    room->from.axis = room->from_axes;
    for (int32_t i = 0; box.axes > 0; i++) {
        struct box_axis axis = box_remove(&box, MAX(box_densest(&box, true), 0));
        room->to_axes[i] = (struct axis){axis.extent, axis.to};
        room->from_axes[i] = (struct axis){axis.extent, axis.from};
    }
    return (struct shortcut){{&room->to, 0, box.bytes, 0}, {&room->from, 0, box.bytes, 0}};
}
