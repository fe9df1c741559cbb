/*
 * The pack kernel's table. Compiled as C for the host and as HIP for the GPU.
 *
 * A table is an entry for each piece, and then the pieces' segments, each followed by its axes.
 * After those come its tiles if it is tiled, and then the other end's segment and axes if it has
 * one.
 */
#ifndef GW_LAYOUT_SEGMENT_H
#define GW_LAYOUT_SEGMENT_H

#define PACK_THREADS 256

struct segment_entry {
    unsigned first_block; /* of the grid; it rises from entry to entry */
    unsigned offset;      /* of the segment, in bytes from the start of the table */
};

struct segment {
    char *origin;           /* of the layout */
    long long at;           /* where the first word goes, in bytes from the start of the wire */
    long long first, words; /* in words */
    int word;               /* bytes that one thread moves at a time: 1, 2, 4, 8 or 16 */
    int axes;
    unsigned blocks;
    int form;
};

enum {
    SEGMENT_WIDE = 1,    /* the layout has 2^31 words or more */
    SEGMENT_TILED = 2,   /* see segment_tiles.h */
    SEGMENT_ACROSS = 4,  /* its other end is a second layout, and not the wire */
    SEGMENT_WRITTEN = 8, /* by that other end */
    SEGMENT_LISTED =
        16 /* its one axis has no stride, and is followed by the address of its places */
};

/*
 * A word's number, divided by the divisors so far, is how many steps along this axis lie before it.
 * Each of them adds `jump` to the address that the word would have if the axis had no gaps.
 */
struct segment_axis {
    union {
        unsigned long long divisor; /* in a wide segment */
        struct {
            unsigned factor, shift;
        } inverse; /* in others, because a GPU has no instruction to divide */
    };
    unsigned long long jump; /* in bytes, modulo 2^64 */
};

/*
 * A table that is passed by value. It has room for the 26 neighbours of a block with 4 axes, and
 * leaves the other arguments theirs within the 4 KiB that every runtime allows.
 */
struct small_table {
    long long cells[384];
};

#endif
