/* A rank's neighbours on a grid or in a graph, and how this MPI must be told of their blocks. */
#ifndef GW_MPI_TOPOLOGY_H
#define GW_MPI_TOPOLOGY_H

#include "mpi/library.h"

struct topology {
    struct mpi_graph graph;
    /*
     * The receive block to list in each place of MPI_Neighbor_alltoallv, and of its nonblocking
     * form. That is the place's own, unless its source is repeated.
     */
    int32_t *blocks[2];
    int32_t values[]; /* of all the arrays */
};

/*
 * Local, and one thread at a time. MPI's errors must return, on MPI_COMM_SELF too. Fails if `comm`
 * has no topology. Give the result to `free`.
 */
gw_status topology_read(mpi_handle comm, struct topology **topology);

#endif
