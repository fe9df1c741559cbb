/* What lies at the start of each rank's part of a heap. Compiled as C and as HIP. */
#ifndef GW_HEAP_HEADER_H
#define GW_HEAP_HEADER_H

#define HEAP_LINE_WORDS    16 /* processors fetch 64-byte cache lines in pairs */
#define HEAP_VALUES        7  /* with the epoch, one cache line */
#define HEAP_KEY_WORDS     3
#define HEAP_SCRATCH_BYTES 16384

struct heap_post {
    unsigned long epoch;
    long values[HEAP_LINE_WORDS - 1];
};

struct heap_header {
    /* In host memory. A meeting uses the post that the last one didn't. */
    struct heap_post posts[2];
    unsigned long unmapped[HEAP_LINE_WORDS]; /* by how many peers, of the device memory */

    /* In device memory, for Gangway's own barrier. */
    unsigned long arrivals[HEAP_LINE_WORDS];
    long key[HEAP_LINE_WORDS - 1];
    long keys_agree;

    /* For gangway_device.h. The table of peers follows. */
    unsigned long user_arrivals[HEAP_LINE_WORDS];
    unsigned long user_barriers[HEAP_LINE_WORDS];
    char scratch[HEAP_SCRATCH_BYTES];
};

#endif
