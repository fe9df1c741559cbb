/* Communicators, Cartesian grids and distributed graphs. */
#include "call.h"

void gwf_comm_rank(const Descriptor *comm, int32_t *rank, STAT)
{
    FORWARD_ON(comm, gw_comm_rank, call.comm, rank);
}

void gwf_comm_size(const Descriptor *comm, int32_t *size, STAT)
{
    FORWARD_ON(comm, gw_comm_size, call.comm, size);
}

void gwf_comm_dup(const Descriptor *comm, gw_comm *copy, STAT)
{
    FORWARD_ON(comm, gw_comm_dup, call.comm, copy);
}

void gwf_comm_split(const Descriptor *comm, int32_t color, int32_t key, gw_comm *part, STAT)
{
    FORWARD_ON(comm, gw_comm_split, call.comm, color, key, part);
}

void gwf_comm_split_node(const Descriptor *comm, int32_t key, gw_comm *node, STAT)
{
    FORWARD_ON(comm, gw_comm_split_node, call.comm, key, node);
}

void gwf_comm_set_reproducible(const Descriptor *comm, const Descriptor *enabled, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_set_reproducible", comm, NULL);
    const int32_t *flag = call_flags(&call, "enabled", enabled, 1);
    RUN(&call, gw_comm_set_reproducible(call.comm, *flag));
    call_end(&call, stat, errmsg);
}

void gwf_comm_reproducible(const Descriptor *comm, const Descriptor *enabled, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_reproducible", comm, NULL);
    int32_t *flag = call_flags(&call, "enabled", enabled, 1);
    RUN(&call, gw_comm_reproducible(call.comm, flag));
    assign_flags(enabled, flag, 1);
    call_end(&call, stat, errmsg);
}

void gwf_comm_set_protocol(const Descriptor *comm, gw_protocol protocol, STAT)
{
    FORWARD_ON(comm, gw_comm_set_protocol, call.comm, protocol);
}

void gwf_comm_compare(const Descriptor *a, const Descriptor *b, int32_t *relation, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_compare", NULL, NULL);
    const gw_comm first = call_comm(&call, "a", a);
    const gw_comm second = call_comm(&call, "b", b);
    RUN(&call, gw_comm_compare(first, second, relation));
    call_end(&call, stat, errmsg);
}

void gwf_comm_from_fortran(const Descriptor *handle, int32_t adoption, gw_comm *comm, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_from_fortran", NULL, NULL);
    const int32_t *value = call_mpi_handle(&call, "handle", handle);
    RUN(&call, gw_comm_from_fortran(*value, adoption, comm));
    call_end(&call, stat, errmsg);
}

void gwf_comm_to_fortran(const gw_comm *comm, const Descriptor *handle, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_to_fortran", NULL, NULL);
    int32_t *value = call_mpi_handle(&call, "handle", handle);
    RUN(&call, gw_comm_to_fortran(*comm, value));
    call_end(&call, stat, errmsg);
}

static int32_t length_of(const Descriptor *vector)
{
    return (int32_t)descriptor_length(vector);
}

void gwf_dims_create(int32_t ranks, const Descriptor *dims, STAT)
{
    FORWARD(gw_dims_create, ranks, length_of(dims), dims->base_addr);
}

void gwf_cart_create(const Descriptor *comm, const Descriptor *dims, const Descriptor *periodic,
                     const Descriptor *reorder, gw_comm *cart, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_create", comm, NULL);
    const int32_t *wraps = call_flags(&call, "periodic", periodic, length_of(dims));
    const int32_t *moves = call_flags(&call, "reorder", reorder, 1);
    RUN(&call, gw_cart_create(call.comm, length_of(dims), dims->base_addr, wraps, *moves, cart));
    call_end(&call, stat, errmsg);
}

void gwf_cart_axes(const Descriptor *comm, int32_t *axes, STAT)
{
    FORWARD_ON(comm, gw_cart_axes, call.comm, axes);
}

void gwf_cart_get(const Descriptor *cart, const Descriptor *dims, const Descriptor *periodic,
                  const Descriptor *coords, STAT)
{
    Call call;
    int32_t axes = 0;
    call_begin(&call, "gw_cart_get", cart, NULL);
    RUN(&call, gw_cart_axes(call.comm, &axes));
    if (axes == GW_UNDEFINED)
        axes = 0; /* gw_cart_get says what is wrong */
    int32_t *sizes = call_vector(&call, "dims", dims, axes);
    int32_t *wraps = call_flags(&call, "periodic", periodic, axes);
    int32_t *place = call_vector(&call, "coords", coords, axes);
    RUN(&call, gw_cart_get(call.comm, axes, sizes, wraps, place));
    assign_flags(periodic, wraps, axes);
    call_end(&call, stat, errmsg);
}

void gwf_cart_coords(const Descriptor *cart, int32_t rank, const Descriptor *coords, STAT)
{
    FORWARD_ON(cart, gw_cart_coords, call.comm, rank, length_of(coords), coords->base_addr);
}

void gwf_cart_rank(const Descriptor *cart, const Descriptor *coords, int32_t *rank, STAT)
{
    FORWARD_ON(cart, gw_cart_rank, call.comm, length_of(coords), coords->base_addr, rank);
}

void gwf_cart_shift(const Descriptor *cart, int32_t axis, int32_t step, int32_t *source,
                    int32_t *dest, STAT)
{
    FORWARD_ON(cart, gw_cart_shift, call.comm, axis, step, source, dest);
}

void gwf_cart_sub(const Descriptor *cart, const Descriptor *keep, gw_comm *sub, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_sub", cart, NULL);
    const int32_t *kept = call_flags(&call, "keep", keep, length_of(keep));
    RUN(&call, gw_cart_sub(call.comm, length_of(keep), kept, sub));
    call_end(&call, stat, errmsg);
}

void gwf_topo_test(const Descriptor *comm, int32_t *topology, STAT)
{
    FORWARD_ON(comm, gw_topo_test, call.comm, topology);
}

/* An empty array may have no address, but is not absent. */
static const int32_t *weights_for(Call *call, const char *name, const Descriptor *weights,
                                  const Descriptor *ranks)
{
    static const int32_t none;
    return weights && length_of(ranks) == 0 ? &none
                                            : call_vector(call, name, weights, length_of(ranks));
}

void gwf_dist_graph_create_adjacent(const Descriptor *comm, const Descriptor *sources,
                                    const Descriptor *dests, const Descriptor *reorder,
                                    gw_comm *graph, STAT, const Descriptor *source_weights,
                                    const Descriptor *dest_weights)
{
    Call call;
    call_begin(&call, "gw_dist_graph_create_adjacent", comm, NULL);
    const int32_t *in = weights_for(&call, "source_weights", source_weights, sources);
    const int32_t *out = weights_for(&call, "dest_weights", dest_weights, dests);
    const int32_t *moves = call_flags(&call, "reorder", reorder, 1);
    RUN(&call,
        gw_dist_graph_create_adjacent(call.comm, length_of(sources), sources->base_addr, in,
                                      length_of(dests), dests->base_addr, out, *moves, graph));
    call_end(&call, stat, errmsg);
}

void gwf_dist_graph_neighbors_count(const Descriptor *graph, int32_t *indegree, int32_t *outdegree,
                                    const Descriptor *weighted, STAT)
{
    Call call;
    int32_t has_weights = 0;
    call_begin(&call, "gw_dist_graph_neighbors_count", graph, NULL);
    const bool wanted = call_flags(&call, "weighted", weighted, 1);
    RUN(&call, gw_dist_graph_neighbors_count(call.comm, indegree, outdegree, &has_weights));
    assign_flags(weighted, wanted ? &has_weights : NULL, 1);
    call_end(&call, stat, errmsg);
}

void gwf_dist_graph_neighbors(const Descriptor *graph, const Descriptor *sources,
                              const Descriptor *dests, STAT, const Descriptor *source_weights,
                              const Descriptor *dest_weights)
{
    Call call;
    call_begin(&call, "gw_dist_graph_neighbors", graph, NULL);
    int32_t *in = call_vector(&call, "source_weights", source_weights, length_of(sources));
    int32_t *out = call_vector(&call, "dest_weights", dest_weights, length_of(dests));
    RUN(&call, gw_dist_graph_neighbors(call.comm, length_of(sources), sources->base_addr, in,
                                       length_of(dests), dests->base_addr, out));
    call_end(&call, stat, errmsg);
}
