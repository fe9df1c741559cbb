/* The pack kernel's description of one piece. Compiled as C for the host and as HIP for the GPU. */
#ifndef GW_LAYOUT_SEGMENT_H
#define GW_LAYOUT_SEGMENT_H

#define SEGMENT_AXES 8
#define PACK_THREADS 256

struct segment {
    char *origin;                /* of the layout */
    char *wire;                  /* where the piece's first word goes */
    long long first, words, run; /* in words */
    int word;                    /* bytes that one thread moves at a time: 1, 2, 4, 8 or 16 */
    int axes;
    long long extent[SEGMENT_AXES];
    long long stride[SEGMENT_AXES]; /* in bytes */
};

#endif
