/* Random small views, and the plainest possible account of the bytes that they name. */
#ifndef TEST_INTERNAL_SAMPLE_H
#define TEST_INTERNAL_SAMPLE_H

#include "layout/layout.h"

/* No random sample spans or names more bytes. Half of it is well above what packs as a twin. */
enum { SAMPLE_ROOM = 12288 };

struct sample {
    gw_view view;
    int64_t element;
};

/** Start a case, which depends on `seed` alone. False after `count` cases, or one that failed. */
bool random_case(int seed, int count);

/** A number from `least` to `most`. */
int64_t random_in(int64_t least, int64_t most);

/** Any strides: negative, zero, interleaved or overlapping. It may be empty. */
struct sample sample_wild(void);

/** A dense array of elements of some random size. */
struct sample sample_array(void);

/** A part of `array`, with its axes stepped, reversed and permuted. */
struct sample sample_slice(struct sample array);

/** A wild view or a slice, within the first SAMPLE_ROOM bytes of its buffer. */
struct sample sample_any(void);

int64_t sample_bytes(const struct sample *sample);

/** Where in the buffer the byte lies that travels at `position`. */
int64_t sample_offset(const struct sample *sample, int64_t position);

enum { SAMPLE_LAYOUTS = 1024 };

/** The layout of a sample that fits in SAMPLE_ROOM bytes at `base`. The last SAMPLE_LAYOUTS hold.
 */
struct layout sample_layout(const struct sample *sample, char *base, gw_memory memory);

#endif
