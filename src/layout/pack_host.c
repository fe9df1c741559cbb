#include "layout/walk.h"

#include <string.h>

/* With a constant width each memcpy is one load and one store, at any alignment. */
ALWAYS_INLINE void copy_runs(char *restrict to, int64_t to_stride, const char *restrict from,
                             int64_t from_stride, size_t width, int64_t runs)
{
    int64_t i = 0;
    for (; i + 4 <= runs; i += 4) {
        memcpy(to + i * to_stride, from + i * from_stride, width);
        memcpy(to + (i + 1) * to_stride, from + (i + 1) * from_stride, width);
        memcpy(to + (i + 2) * to_stride, from + (i + 2) * from_stride, width);
        memcpy(to + (i + 3) * to_stride, from + (i + 3) * from_stride, width);
    }
    for (; i < runs; i++)
        memcpy(to + i * to_stride, from + i * from_stride, width);
}

ALWAYS_INLINE void move_row(const struct row *row, char *wire, size_t width,
                            enum direction direction)
{
    if (direction == PACK)
        copy_runs(wire + row->at, (int64_t)width, row->memory, row->stride, width, row->runs);
    else
        copy_runs(row->memory, row->stride, wire + row->at, (int64_t)width, width, row->runs);
}

ALWAYS_INLINE void move_piece(const struct piece *piece, char *wire, enum direction direction)
{
    struct walk walk;
    struct row row;
    walk_start(&walk, piece);
    while (walk_next(&walk, &row)) {
        switch (row.width) {
#define WIDTH(bytes)                                                                               \
    case bytes:                                                                                    \
        move_row(&row, wire, bytes, direction);                                                    \
        break
            /* Every element size, and halos of up to four f32 or f64. */
            WIDTH(1);
            WIDTH(2);
            WIDTH(4);
            WIDTH(8);
            WIDTH(12);
            WIDTH(16);
            WIDTH(24);
            WIDTH(32);
#undef WIDTH
        default:
            move_row(&row, wire, (size_t)row.width, direction);
        }
    }
}

void pack_host(const struct pieces *pieces, char *wire, enum direction direction)
{
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(pieces, false, &cursor, &piece);) {
        if (direction == PACK)
            move_piece(&piece, wire, PACK);
        else
            move_piece(&piece, wire, UNPACK);
    }
}
