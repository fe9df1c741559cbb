/* Where the bytes of one element of an MPI datatype lie, in the order in which they travel. */
#ifndef GW_MPI_TYPEMAP_H
#define GW_MPI_TYPEMAP_H

#include <gangway.h>

#include <stdbool.h>

/* A displacement this large is an address, or the distance from one allocation to another. */
#define TYPEMAP_FAR (INT64_C(1) << 32)

/* Runs of bytes, repeated along axes as in a view. */
struct strip {
    int64_t offset, run;
    int32_t axes;
    int64_t extent[GW_MAX_AXES], stride[GW_MAX_AXES];
};

struct typemap {
    int64_t bytes, extent;
    uintptr_t dense; /* a datatype with its type signature, and with no gaps */
    bool is_dense;   /* it is that datatype itself */
    bool scattered; /* its displacements are so large that strips may be in different allocations */
    int64_t count;
    struct strip *strips;
};

struct typemap_room {
    struct typemap map;
    struct strip strip;
};

/* Make a strip stand for `count` of itself, `stride` bytes apart. False if it has no axis left. */
static inline bool strip_repeat(struct strip *strip, int64_t count, int64_t stride)
{
    int32_t last = strip->axes - 1;
    if (count == 1)
        return true;
    if (last < 0 && stride == strip->run) {
        strip->run *= count;
    } else if (last >= 0 && stride == strip->extent[last] * strip->stride[last]) {
        strip->extent[last] *= count;
    } else if (strip->axes < GW_MAX_AXES) {
        strip->extent[strip->axes] = count;
        strip->stride[strip->axes++] = stride;
    } else {
        return false;
    }
    return true;
}

#endif
