/*
 * Transposing a plane. The file that includes this names the function as TILES, and defines
 * `vector`, which has LANES lanes of 16 bytes, and these:
 *
 *     load(from, apart)        each lane from an address of its own
 *     zip(a, b, size, high)    in each lane, the elements of one half of a and of b in turn
 */
#include "layout/tiles.h"

#include <string.h>

#define LANE 16

/* A square for each lane. Shuffling n rows perfectly, log n times, transposes them. */
ALWAYS_INLINE void transpose_squares(char *to, int64_t to_pitch, const char *from,
                                     int64_t from_pitch, int size)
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

ALWAYS_INLINE void transpose(const struct plane *plane, int size)
{
    const struct box_axis out = plane->out;
    const struct box_axis in = plane->in;
    const int64_t n = LANE / size;
    const int64_t wide = LANES * n;
    const int64_t line = CACHE_LINE / size;
    char *to = plane->to;
    const char *from = plane->from;
    if (out.to != size || in.from != size || out.extent < wide || in.extent < n) {
        copy_singly(to, from, out, in, (size_t)size);
        return;
    }
    /* At an edge the last squares move back, and so copy some elements again. */
    int64_t i = 0;
    for (; i + line <= out.extent; i += line)
        for (int64_t next = 0; next < in.extent; next += n) {
            int64_t j = MIN(next, in.extent - n);
#pragma GCC unroll 4
            for (int64_t k = i; k < i + line; k += wide)
                transpose_squares(to + j * in.to + k * size, in.to, from + k * out.from + j * size,
                                  out.from, size);
        }
    for (; i < out.extent; i += wide)
        for (int64_t next = 0; next < in.extent; next += n) {
            int64_t j = MIN(next, in.extent - n);
            int64_t k = MIN(i, out.extent - wide);
            transpose_squares(to + j * in.to + k * size, in.to, from + k * out.from + j * size,
                              out.from, size);
        }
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
