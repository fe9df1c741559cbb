/*
 * How the pack kernel cuts a permuted layout into tiles. Compiled as C and as HIP.
 *
 * In travelling order the layout's words form a matrix, in which a step down is a step along the
 * axis that is densest in memory. A block fills a tile of it in shared memory in one order, and
 * empties it in the other. Either way it goes by lines of 32 threads, one for each bank.
 */
#ifndef GW_LAYOUT_SEGMENT_TILES_H
#define GW_LAYOUT_SEGMENT_TILES_H

#ifdef __cplusplus
#define TILE_FUNCTION __device__ __forceinline__
#else
#define TILE_FUNCTION static inline
#endif

#define TILE_LINE 32
#define TILE_CELLS                                                                                 \
    (TILE_LINE * (TILE_LINE + 1)) /* of 4 bytes. A word of 8 has one in two planes                 \
                                   */
#define TILE_WORD 8               /* the widest */

struct segment_tiles {
    long long pitch;       /* words in a row of the matrix */
    long long start;       /* of the first tile, in words from the segment's first; not above 0 */
    unsigned count, band;  /* tiles in all, and side by side */
    unsigned run;          /* words that lie together in memory */
    unsigned rows, width;  /* of a tile, in words */
    unsigned shift;        /* a row of a tile has 2^shift lines */
    unsigned group, lines; /* down the tile: runs side by side in a line, and how many lines */
};

/* A word of a tile. A thread that has none gets a column beyond the tile's width. */
struct tile_place {
    unsigned row, column;
};

TILE_FUNCTION unsigned tile_lines(const struct segment_tiles *tiles, int down)
{
    return down ? tiles->lines : tiles->rows << tiles->shift;
}

TILE_FUNCTION struct tile_place tile_place_of(const struct segment_tiles *tiles, int down,
                                              unsigned line, unsigned lane)
{
    struct tile_place place;
    if (down) {
        unsigned beside = lane / tiles->run / tiles->rows;
        place.row = lane / tiles->run % tiles->rows;
        place.column = beside < tiles->group
                           ? (line * tiles->group + beside) * tiles->run + lane % tiles->run
                           : tiles->width;
    } else {
        place.row = line >> tiles->shift;
        place.column = (line - (place.row << tiles->shift)) * TILE_LINE + lane;
    }
    return place;
}

/* Each row is padded by the words that a line takes from it on the way down. */
TILE_FUNCTION unsigned tile_cell(const struct segment_tiles *tiles, struct tile_place place)
{
    return place.row * ((TILE_LINE << tiles->shift) + tiles->group * tiles->run) + place.column;
}

#endif
