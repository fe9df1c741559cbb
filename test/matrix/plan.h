/* What every rank holds in one case, and what it should hold afterwards. Calls no library. */
#ifndef MATRIX_PLAN_H
#define MATRIX_PLAN_H

#include "array.h"
#include "cases.h"
#include "elements.h"
#include "topologies.h"

enum { CHUNK_SIZES = 5 };
extern const int chunk_sizes[CHUNK_SIZES];

typedef struct side_plan {
    bool counts_here; /* false for the root's view on another rank */
    gw_memory memory;
    int heap_shift; /* in cache lines, from its usual place; UNUSED outside a heap */
    int view_count;
    gw_view shapes[MAX_RANKS];
    int64_t
        counts[MAX_RANKS]; /* of the block that goes to, or comes from, each rank or neighbour */
    int64_t starts[MAX_RANKS];
} side_plan;

typedef struct rank_plan {
    side_plan sides[SIDES];
    bool in_place;
    int route;
} rank_plan;

typedef struct plan {
    const matrix_case *c;
    const element_type *type;
    const reduction *reduction; /* null if data only moves */
    gw_op op;                   /* GW_NULL then, and for a user operator */
    uint64_t seed;              /* from the name of the case, which therefore decides everything */
    int round;                  /* a persistent request runs again, with other data */
    int rank_count, root;
    int chunk;    /* an index into chunk_sizes */
    int64_t unit; /* the elements in a block, unless the blocks are uneven */
    topology topology;
    rank_plan ranks[MAX_RANKS];
} plan;

plan plan_case(const matrix_case *c);

/** The number of elements that travel from one rank to another. */
int64_t plan_traffic(const plan *p, int from, int to);

/** Write what `rank` sends into the images of its send arrays. */
void plan_write_inputs(const plan *p, int rank, array *send);

/** Write what `rank` should receive into the images of its receive arrays. */
void plan_write_results(const plan *p, int rank, array *recv);

#endif
