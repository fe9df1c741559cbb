/* Packing on a device that has no kernel: as few 2D copies as the strides allow. */
#include "device/device.h"
#include "layout/box.h"
#include "layout/list.h"

gw_status pack_copy(char *memory, char *wire, int64_t bytes, enum direction direction,
                    gw_stream stream)
{
    return direction == PACK ? gpu->copy(wire, memory, bytes, stream)
                             : gpu->copy(memory, wire, bytes, stream);
}

/* A 2D copy can only go forwards, and its rows can't overlap. */
static bool can_follow(int64_t stride, int64_t width)
{
    return stride >= width;
}

/* Copy the runs of `row`, which lie `pitch` apart on the wire. */
static gw_status copy_row(const struct row *row, char *wire, int64_t pitch,
                          enum direction direction, gw_stream stream)
{
    wire += row->at;
    if (row->runs > 1 && can_follow(row->stride, row->width))
        return direction == PACK ? gpu->copy_2d(wire, pitch, row->memory, row->stride, row->width,
                                                row->runs, stream)
                                 : gpu->copy_2d(row->memory, row->stride, wire, pitch, row->width,
                                                row->runs, stream);
    for (int64_t i = 0; i < row->runs; i++)
        TRY(pack_copy(row->memory + i * row->stride, wire + i * pitch, row->width, direction,
                      stream));
    return GW_OK;
}

/* How many whole rows lie ahead along the second axis, if copying across them takes fewer calls. */
static int64_t rows_across(const struct walk *walk)
{
    const struct layout *layout = walk->layout;
    if (layout->axes < 2 || walk->into != 0 || walk->index[0] != 0 ||
        !can_follow(layout->axis[1].stride, layout->run))
        return 0;
    int64_t rows = MIN(layout->axis[1].extent - walk->index[1],
                       walk->left / (layout->run * layout->axis[0].extent));
    return rows > layout->axis[0].extent || !can_follow(layout->axis[0].stride, layout->run) ? rows
                                                                                             : 0;
}

/* A copy for each stretch of runs that are neighbours in memory too. */
static gw_status copy_listed(const struct piece *piece, char *wire, enum direction direction,
                             gw_stream stream)
{
    struct piece rest = *piece;
    for (struct batch batch; list_next(&rest, &batch);)
        for (int64_t first = 0, end = 1; first < batch.runs; first = end++) {
            while (end < batch.runs && batch.places[end] == batch.places[end - 1] + batch.width)
                end++;
            TRY(pack_copy(batch.origin + batch.places[first], wire + batch.at + first * batch.width,
                          (end - first) * batch.width, direction, stream));
        }
    return GW_OK;
}

gw_status pack_by_copies(const struct piece *piece, char *wire, enum direction direction,
                         gw_stream stream)
{
    const struct layout *layout = piece->layout;
    struct walk walk;
    struct row row;
    if (layout->list)
        return copy_listed(piece, wire, direction, stream);
    walk_start(&walk, piece);
    for (;;) {
        int64_t rows = rows_across(&walk);
        if (rows == 0) {
            if (!walk_next(&walk, &row))
                return GW_OK;
            TRY(copy_row(&row, wire, row.width, direction, stream));
            continue;
        }
        int64_t pitch = layout->run * layout->axis[0].extent;
        for (int64_t i = 0; i < layout->axis[0].extent; i++) {
            row = (struct row){walk.address + i * layout->axis[0].stride, walk.at + i * layout->run,
                               layout->run, rows, layout->axis[1].stride};
            TRY(copy_row(&row, wire, pitch, direction, stream));
        }
        walk.at += rows * pitch;
        walk.left -= rows * pitch;
        walk_step(&walk, 1, rows);
    }
}

/* The longest axis that a 2D copy can follow at both ends, or -1. */
static int32_t best_to_follow(const struct box *box)
{
    int32_t best = -1;
    for (int32_t i = 0; i < box->axes; i++)
        if (can_follow(box->axis[i].to, box->run) && can_follow(box->axis[i].from, box->run) &&
            (best < 0 || box->axis[i].extent > box->axis[best].extent))
            best = i;
    return best;
}

gw_status pack_shortcut_by_copies(struct shortcut copy, gw_stream stream)
{
    int64_t index[BOX_AXES];
    for (struct box box; box_take(&copy, &box);) {
        struct box_axis row = box_remove(&box, best_to_follow(&box));
        box_start(&box, index);
        do
            TRY(row.extent > 1
                    ? gpu->copy_2d(box.to, row.to, box.from, row.from, box.run, row.extent, stream)
                    : gpu->copy(box.to, box.from, box.run, stream));
        while (box_step(&box, index));
    }
    return GW_OK;
}
