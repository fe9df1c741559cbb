/* Entry points for distributed graphs. */
#include "api/comm.h"

#include <string.h>

static gw_status read_kind(struct communicator *on, int32_t *topology)
{
    struct mpi_graph graph;
    NEED(topology);
    TRY(mpi_check(mpi->graph_shape(on->native, &graph)));
    *topology = graph.kind;
    return GW_OK;
}

gw_status gw_topo_test(gw_comm comm, int32_t *topology)
{
    RETURN_ON(comm, read_kind(on, topology));
}

/* `end` is "source" or "dest". MPIs refuse null arrays even where they are empty. */
static gw_status check_edges(const struct communicator *on, const char *degree, const char *end,
                             bool weighted, struct mpi_edges *edges)
{
    static int32_t none;
    if (edges->count < 0)
        return fail(GW_ERR_ARGUMENT, "%s is %d; it can't be negative", degree, edges->count);
    if (edges->count == 0)
        edges->ranks = &none;
    else if (!edges->ranks)
        return fail(GW_ERR_ARGUMENT, "%ss is null", end);
    else if (weighted && !edges->weights)
        return fail(GW_ERR_ARGUMENT,
                    "there are no %s_weights; give weights for both ends or neither", end);
    for (int32_t i = 0; i < edges->count; i++) {
        if (edges->ranks[i] < 0 || edges->ranks[i] >= on->size)
            return fail(GW_ERR_RANK, "%ss[%d] is %d, but the communicator has ranks 0 to %d", end,
                        i, edges->ranks[i], on->size - 1);
        if (weighted && edges->weights[i] < 0)
            return fail(GW_ERR_ARGUMENT, "%s_weights[%d] is %d; it can't be negative", end, i,
                        edges->weights[i]);
    }
    return GW_OK;
}

static gw_status create(struct communicator *on, struct mpi_graph *given, int32_t reorder,
                        gw_comm *graph)
{
    mpi_handle native = 0;
    gw_status checked = check_edges(on, "indegree", "source", given->weighted, &given->in);
    if (checked == GW_OK)
        checked = check_edges(on, "outdegree", "dest", given->weighted, &given->out);
    TRY(comm_prepare(on, checked, graph));
    return comm_finish(on, mpi->graph_create(on->native, given, reorder != 0, &native), &native,
                       graph);
}

gw_status gw_dist_graph_create_adjacent(gw_comm comm, int32_t indegree, const int32_t *sources,
                                        const int32_t *source_weights, int32_t outdegree,
                                        const int32_t *dests, const int32_t *dest_weights,
                                        int32_t reorder, gw_comm *graph)
{
    struct mpi_graph given = {GW_DIST_GRAPH,
                              source_weights || dest_weights,
                              {indegree, (int32_t *)sources, (int32_t *)source_weights},
                              {outdegree, (int32_t *)dests, (int32_t *)dest_weights}};
    RETURN_ON(comm, create(on, &given, reorder, graph));
}

static gw_status count(struct communicator *on, int32_t *indegree, int32_t *outdegree,
                       int32_t *weighted)
{
    NEED(indegree);
    NEED(outdegree);
    NEED(weighted);
    TRY(communicator_need_topology(on));
    const struct mpi_graph *graph = &on->topology->graph;
    *indegree = graph->in.count;
    *outdegree = graph->out.count;
    *weighted = graph->weighted;
    return GW_OK;
}

gw_status gw_dist_graph_neighbors_count(gw_comm graph, int32_t *indegree, int32_t *outdegree,
                                        int32_t *weighted)
{
    RETURN_ON(graph, count(on, indegree, outdegree, weighted));
}

static gw_status copy_edges(const char *limit, struct mpi_edges to, struct mpi_edges from,
                            bool weighted)
{
    if (to.count < 0)
        return fail(GW_ERR_ARGUMENT, "%s is %d; it can't be negative", limit, to.count);
    size_t bytes = (size_t)MIN(to.count, from.count) * sizeof(int32_t);
    if (to.ranks)
        memcpy(to.ranks, from.ranks, bytes);
    if (to.weights && weighted)
        memcpy(to.weights, from.weights, bytes);
    return GW_OK;
}

static gw_status list(struct communicator *on, struct mpi_edges in, struct mpi_edges out)
{
    TRY(communicator_need_topology(on));
    const struct mpi_graph *graph = &on->topology->graph;
    TRY(copy_edges("max_sources", in, graph->in, graph->weighted));
    return copy_edges("max_dests", out, graph->out, graph->weighted);
}

gw_status gw_dist_graph_neighbors(gw_comm graph, int32_t max_sources, int32_t *sources,
                                  int32_t *source_weights, int32_t max_dests, int32_t *dests,
                                  int32_t *dest_weights)
{
    RETURN_ON(graph, list(on, (struct mpi_edges){max_sources, sources, source_weights},
                          (struct mpi_edges){max_dests, dests, dest_weights}));
}
