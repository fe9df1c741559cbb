/* The shared memory of Gangway's that this process has mapped, as /proc shows it. */
#ifndef TEST_SEGMENTS_H
#define TEST_SEGMENTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct segment {
    char *low, *high;
    unsigned long long inode;
    bool has_name;
} segment;

enum { MAX_SEGMENTS = 256 };

typedef struct segments {
    int count;
    segment items[MAX_SEGMENTS];
} segments;

/** The shared mappings of files in /dev/shm or in memory, MPI's too, that `earlier` lacks. */
segments segments_since(const segments *earlier);

static inline segments segments_now(void)
{
    return segments_since(&(segments){0});
}

int open_files(void);

#endif
