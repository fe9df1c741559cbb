/* The peers of a neighbourhood collective. */
#ifndef GW_PMPI_TOPOLOGY_H
#define GW_PMPI_TOPOLOGY_H

#include "pmpi/call.h"

/* `ranks` may stay null, if none can be MPI_PROC_NULL. Without a topology there are none. */
int topology_neighbours(struct call *call, enum side side, int *count, int **ranks);

#endif
