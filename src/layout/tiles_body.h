/*
 * Transposing a plane. The file that includes this names the function as TILES, and defines
 * `vector`, which has LANES lanes of 16 bytes, and these:
 *
 *     load(from, apart)        each lane from an address of its own
 *     stream(to, value)        to an aligned address, past the caches if possible
 *     zip(a, b, size, high)    in each lane, the elements of one half of a and of b in turn
 */
#include "layout/tiles.h"

#include <string.h>

#define LANE 16

/* A square for each lane. Shuffling n rows perfectly, log n times, transposes them. */
ALWAYS_INLINE void transpose_squares(char *to, int64_t to_pitch, const char *from,
                                     int64_t from_pitch, int size, bool streams)
{
    const int n = LANE / size;
    vector rows[LANE];
    vector next[LANE];
#pragma GCC unroll 16
    for (int i = 0; i < n; i++)
        rows[i] = load(from + i * from_pitch, n * from_pitch);
#pragma GCC unroll 4
    for (int round = 1; round < n; round *= 2) {
#pragma GCC unroll 16
        for (int i = 0; i < n; i++)
            next[i] = zip(rows[i / 2], rows[(i + n) / 2], size, i % 2);
#pragma GCC unroll 16
        for (int i = 0; i < n; i++)
            rows[i] = next[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < n; i++)
        if (streams)
            stream(to + i * to_pitch, rows[i]);
        else
            memcpy(to + i * to_pitch, &rows[i], sizeof(vector));
}

/* With a constant size each memcpy is a load and a store. The longer axis is the inner loop. */
ALWAYS_INLINE void copy_singly(char *to, const char *from, struct box_axis out, struct box_axis in,
                               size_t size)
{
    bool swaps = out.extent < 8 && in.extent > out.extent;
    const struct box_axis inner = swaps ? in : out;
    const struct box_axis outer = swaps ? out : in;
    for (int64_t j = 0; j < outer.extent; j++)
#pragma GCC unroll 4
        for (int64_t i = 0; i < inner.extent; i++)
            memcpy(to + j * outer.to + i * inner.to, from + j * outer.from + i * inner.from, size);
}

/* A block of a cache line by a cache line. */
ALWAYS_INLINE void transpose_block(char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                                   int size, bool streams)
{
    const int64_t n = LANE / size;
    const int64_t line = CACHE_LINE / size;
#pragma GCC unroll 1
    for (int step = 0; step < CACHE_LINE / LANE; step++, to += n * to_pitch, from += LANE)
#pragma GCC unroll 4
        for (int64_t k = 0; k < line; k += LANES * n)
            transpose_squares(to + k * size, to_pitch, from + k * from_pitch, from_pitch, size,
                              streams);
}

/* The rows of the plane that will be read next. They need not exist. */
struct forecast {
    uintptr_t row;
    int64_t at, width, pitch;
};

/* A processor can't foresee diagonals, so each block asks for as many lines as it reads, in order.
 */
ALWAYS_INLINE void fetch_next(struct forecast *next, int64_t lines)
{
    for (int64_t i = 0; i < lines; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        __builtin_prefetch((const void *)(next->row + (uintptr_t)next->at), 0, 2);
        if ((next->at += CACHE_LINE) >= next->width) {
            next->at = 0;
            next->row += (uintptr_t)next->pitch;
        }
    }
}

/*
 * Blocks are taken along diagonals: where the pitches are powers of two, those of one row or column
 * share one set of the cache. Memory itself would rather be written in order.
 */
ALWAYS_INLINE void transpose_lines(char *to, const char *from, struct box_axis out,
                                   struct box_axis in, int64_t to_next, int size, bool streams)
{
    const int64_t line = CACHE_LINE / size;
    struct forecast next = {(uintptr_t)from + (uintptr_t)to_next, 0, in.extent * size, out.from};
    for (int64_t start = 0; start < in.extent; start += line)
        for (int64_t i = 0, j = start; i < out.extent; i += line) {
            if (to_next != 0)
                fetch_next(&next, line);
            transpose_block(to + j * in.to + i * size, in.to, from + i * out.from + j * size,
                            out.from, size, streams);
            if (!streams)
                j = j + line < in.extent ? j + line : 0;
        }
}

/* From (first_out, first_in) on. The last squares move back, and so copy some elements again. */
ALWAYS_INLINE void transpose_edge(char *to, const char *from, struct box_axis out,
                                  struct box_axis in, int64_t first_out, int64_t first_in, int size)
{
    const int64_t n = LANE / size;
    for (int64_t next_in = first_in; next_in < in.extent; next_in += n)
        for (int64_t next_out = first_out; next_out < out.extent; next_out += LANES * n) {
            int64_t i = MIN(next_out, out.extent - LANES * n);
            int64_t j = MIN(next_in, in.extent - n);
            transpose_squares(to + j * in.to + i * size, in.to, from + i * out.from + j * size,
                              out.from, size, false);
        }
}

ALWAYS_INLINE void transpose(const struct plane *plane, int size)
{
    const struct box_axis out = plane->out;
    const struct box_axis in = plane->in;
    const int64_t line = CACHE_LINE / size;
    if (out.to != size || in.from != size || out.extent < LANES * LANE / size ||
        in.extent < LANE / size) {
        copy_singly(plane->to, plane->from, out, in, (size_t)size);
        return;
    }
    struct box_axis lines_out = {out.extent / line * line, out.to, out.from};
    struct box_axis lines_in = {in.extent / line * line, in.to, in.from};
    /* With smaller elements, more lines are open at once than a processor can gather for that. */
    if (size >= 4 && plane->streams && ((uintptr_t)plane->to | (uintptr_t)in.to) % CACHE_LINE == 0)
        transpose_lines(plane->to, plane->from, lines_out, lines_in, plane->next, size, true);
    else
        transpose_lines(plane->to, plane->from, lines_out, lines_in, plane->next, size, false);
    if (lines_out.extent < out.extent)
        transpose_edge(plane->to, plane->from, out, lines_in, lines_out.extent, 0, size);
    transpose_edge(plane->to, plane->from, out, in, 0, lines_in.extent, size);
}

void TILES(const struct plane *plane)
{
    switch (plane->run) {
#define IN_VECTORS(bytes)                                                                          \
    case bytes:                                                                                    \
        transpose(plane, bytes);                                                                   \
        break
#define SINGLY(bytes)                                                                              \
    case bytes:                                                                                    \
        copy_singly(plane->to, plane->from, plane->out, plane->in, bytes);                         \
        break
        IN_VECTORS(1);
        IN_VECTORS(2);
        IN_VECTORS(4);
        IN_VECTORS(8);
        IN_VECTORS(16);
        SINGLY(3);
        SINGLY(6);
        SINGLY(12);
        SINGLY(24);
        SINGLY(32);
    default:
        copy_singly(plane->to, plane->from, plane->out, plane->in, (size_t)plane->run);
    }
}
