/* The grids and graphs of the neighbourhood collectives, as the MPI standard defines their edges.
 */
#ifndef MATRIX_TOPOLOGIES_H
#define MATRIX_TOPOLOGIES_H

#include "cases.h"

enum { GRID_AXES = 3, MAX_EDGES = 4 * 2 * GRID_AXES };

typedef struct edge {
    int ranks[SIDES];
    int blocks[SIDES]; /* of the sender's view, and of the receiver's */
} edge;

typedef struct topology {
    int32_t axes; /* 0 for a graph */
    int32_t dims[GRID_AXES], periodic[GRID_AXES];
    int degrees[MAX_RANKS][SIDES]; /* a block beyond the edge of a grid has no edge */
    edge edges[MAX_EDGES];
    int edge_count;
} topology;

/** One of the values of the TOPOLOGY axis, on up to four ranks. Calls no library. */
topology topology_of(int kind, int rank_count);

#endif
