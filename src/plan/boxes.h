/*
 * The geometry of one field's boxes, with no memory and no MPI. Each rank looks at every other's
 * boxes a fixed number of times, so nothing here grows faster than the number of ranks.
 */
#ifndef GW_PLAN_BOXES_H
#define GW_PLAN_BOXES_H

#include "call/operation.h"

/* No index, extent or period goes beyond this, so that a sum of a few can't overflow. */
#define FARTHEST_INDEX (INT64_C(1) << 60)

#define INDICES_TEXT (GW_MAX_AXES * 22 + 2)

struct interval {
    int64_t first, count;
};

/*
 * The boxes of all ranks. A rank's entry is the order of its axes, then the intervals that it has,
 * and those that it wants. A box that is absent has only empty intervals.
 */
struct atlas {
    int64_t *entries;
    const int64_t *period; /* for each axis; 0 if it has none */
    int32_t ranks;
    int32_t axes; /* 1 or more */
};

static inline int64_t atlas_entry_words(int32_t axes)
{
    return 1 + 2 * SIDES * (int64_t)axes;
}

/* The box that a rank has is its SEND side. A null box is absent. */
void atlas_make_entry(const gw_box *const boxes[SIDES], int32_t axes, int64_t *entry);

/* Fail if `rank` has an element that another has too, or has one twice. */
gw_status atlas_check_owners(const struct atlas *atlas, int32_t rank);

/* Fail if no rank has some element within the edges. No element may have two owners. */
gw_status atlas_check_holes(const struct atlas *atlas);

/* A box of elements that one rank sends to another. */
struct part {
    enum side side;
    int32_t peer;
    int64_t offset[SIDES][GW_MAX_AXES]; /* into the sender's and the receiver's box */
    int64_t count[GW_MAX_AXES];
    int32_t order[GW_MAX_AXES]; /* of the axes on the wire: that of the sender's memory */
};

/*
 * Visit what `rank` sends and receives, until `visit` fails. The two ranks of a pair see their
 * parts in the same order. A part that a rank sends to itself is visited for both sides.
 */
gw_status atlas_visit_parts(const struct atlas *atlas, int32_t rank,
                            gw_status (*visit)(void *context, const struct part *part),
                            void *context);

/* Such as "(3, -1)". */
const char *indices_text(const int64_t *indices, int32_t count, char text[INDICES_TEXT]);

#endif
