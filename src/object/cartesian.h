/* The arithmetic of Cartesian grids. MPI fixes the numbering, so only the shape is asked of it. */
#ifndef GW_OBJECT_CARTESIAN_H
#define GW_OBJECT_CARTESIAN_H

#include "object/communicator.h"

#define GRID_AXES 32

struct grid {
    int32_t axes;
    int32_t dims[GRID_AXES], periodic[GRID_AXES], coords[GRID_AXES];
};

/* Fails if `communicator` is not Cartesian. */
gw_status grid_of(struct communicator *communicator, struct grid *grid);

/* The rank at `coords`, which wrap on periodic axes; GW_PROC_NULL beyond the others. */
int32_t grid_rank(const struct grid *grid, const int64_t *coords);

/* The rank at `steps` from this one on each axis. */
int32_t grid_neighbour(const struct grid *grid, const int64_t *steps);

/* Split `ranks` into `count` descending factors, the largest as small as can be, and so on. */
void grid_factor(int32_t ranks, int32_t count, int32_t *factors);

#endif
