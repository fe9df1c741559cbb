#include "pmpi/topology.h"

#include "pmpi/operand.h"

static int of_grid(struct call *call, int *count, int **ranks)
{
    int axes = 0;
    int code = NATIVE(Cartdim_get)(call->comm, &axes);
    *ranks = call_array(call, *count = 2 * axes, sizeof **ranks, &code);
    for (int i = 0; code == MPI_SUCCESS && i < *count; i += 2)
        code = NATIVE(Cart_shift)(call->comm, i / 2, 1, *ranks + i, *ranks + i + 1);
    return code;
}

static int of_distributed_graph(struct call *call, enum side side, int *count, int **ranks)
{
    int in = 0;
    int out = 0;
    int code = NATIVE(Dist_graph_neighbors_count)(call->comm, &in, &out, &(int){0});
    int *sources = call_array(call, 2 * (in + out), sizeof *sources, &code);
    TRY(code);
    int *weights = sources + in + out;
    *count = side == RECV ? in : out;
    *ranks = side == RECV ? sources : sources + in;
    return NATIVE(Dist_graph_neighbors)(call->comm, in, sources, weights, out, sources + in,
                                        weights + in);
}

int topology_neighbours(struct call *call, enum side side, int *count, int **ranks)
{
    int kind = MPI_UNDEFINED;
    int rank = 0;
    *count = 0;
    TRY(NATIVE(Topo_test)(call->comm, &kind));
    if (kind == MPI_CART)
        return of_grid(call, count, ranks);
    if (kind == MPI_DIST_GRAPH)
        return of_distributed_graph(call, side, count, ranks);
    TRY(NATIVE(Comm_rank)(call->comm, &rank));
    return kind == MPI_GRAPH ? NATIVE(Graph_neighbors_count)(call->comm, rank, count) : MPI_SUCCESS;
}
