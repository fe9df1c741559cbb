/* Communicators, Cartesian grids and distributed graphs. */
#include "constants.h"

void gwf2_comm_rank(const Descriptor *comm, const Descriptor *rank, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_rank", comm, NULL);
    int32_t *result = call_result(&call, "rank", rank);
    RUN(&call, gw_comm_rank(call.comm, result));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_size(const Descriptor *comm, const Descriptor *size, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_size", comm, NULL);
    int32_t *result = call_result(&call, "size", size);
    RUN(&call, gw_comm_size(call.comm, result));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_dup(const Descriptor *comm, gw_comm *copy, STAT)
{
    FORWARD_ON(comm, gw_comm_dup, call.comm, copy);
}

void gwf2_comm_split(const Descriptor *comm, const Descriptor *color, const Descriptor *key,
                     gw_comm *part, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_split", comm, NULL);
    int32_t group = call_int(&call, "color", color);
    const int32_t order = call_int(&call, "key", key);
    if (group == FORTRAN_UNDEFINED)
        group = GW_UNDEFINED;
    else if (group < 0)
        call_fail(&call, GW_ERR_ARGUMENT, "color is %d; it must be at least 0, or GW_UNDEFINED",
                  group);
    *part = GW_NULL;
    RUN_TOGETHER(&call, gw_comm_split(call.comm, group, order, part),
                 gw_comm_split(call.comm, 0, 0, NULL));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_split_node(const Descriptor *comm, const Descriptor *key, gw_comm *node, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_split_node", comm, NULL);
    const int32_t order = call_int(&call, "key", key);
    *node = GW_NULL;
    RUN_TOGETHER(&call, gw_comm_split_node(call.comm, order, node),
                 gw_comm_split_node(call.comm, 0, NULL));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_set_reproducible(const Descriptor *comm, const Descriptor *enabled, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_set_reproducible", comm, NULL);
    const int32_t *flag = call_flags(&call, "enabled", enabled, 1);
    RUN(&call, gw_comm_set_reproducible(call.comm, *flag));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_reproducible(const Descriptor *comm, const Descriptor *enabled, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_reproducible", comm, NULL);
    int32_t *flag = call_flags(&call, "enabled", enabled, 1);
    RUN(&call, gw_comm_reproducible(call.comm, flag));
    assign_flags(enabled, flag, 1);
    call_end(&call, stat, errmsg);
}

void gwf2_comm_set_protocol(const Descriptor *comm, const Descriptor *protocol, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_set_protocol", comm, NULL);
    const int32_t wanted = call_int(&call, "protocol", protocol);
    RUN_TOGETHER(&call, gw_comm_set_protocol(call.comm, wanted),
                 gw_comm_set_protocol(call.comm, -1));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_compare(const Descriptor *a, const Descriptor *b, const Descriptor *relation, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_compare", NULL, NULL);
    const gw_comm first = call_comm(&call, "a", a);
    const gw_comm second = call_comm(&call, "b", b);
    int32_t *result = call_result(&call, "relation", relation);
    RUN(&call, gw_comm_compare(first, second, result));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_from_fortran(const Descriptor *handle, const Descriptor *adoption, gw_comm *comm,
                            STAT)
{
    Call call;
    call_begin(&call, "gw_comm_from_fortran", NULL, NULL);
    const int32_t value = call_mpi_comm(&call, "handle", handle);
    const int32_t way = call_int(&call, "adoption", adoption);
    RUN(&call, gw_comm_from_fortran(value, way, comm));
    call_end(&call, stat, errmsg);
}

void gwf2_comm_to_fortran(const gw_comm *comm, const Descriptor *handle, STAT)
{
    Call call;
    call_begin(&call, "gw_comm_to_fortran", NULL, NULL);
    int32_t *value =
        descriptor_is_mpi_type(handle) ? handle->base_addr : call_result(&call, "handle", handle);
    RUN(&call, gw_comm_to_fortran(*comm, value));
    call_end(&call, stat, errmsg);
}

static int32_t length_of(const Descriptor *vector)
{
    return (int32_t)descriptor_length(vector);
}

void gwf2_dims_create(const Descriptor *ranks, const Descriptor *dims, STAT)
{
    Call call;
    call_begin(&call, "gw_dims_create", NULL, NULL);
    const int32_t axes = length_of(dims);
    const int32_t total = call_int(&call, "ranks", ranks);
    int32_t *sizes = call_ints(&call, "dims", dims, axes);
    int32_t *results = call_results(&call, "dims", dims, axes);
    RUN(&call, gw_dims_create(total, axes, sizes));
    for (int32_t axis = 0; axis < axes && call.status == GW_OK; axis++)
        results[axis] = sizes[axis];
    call_end(&call, stat, errmsg);
}

void gwf2_cart_create(const Descriptor *comm, const Descriptor *dims, const Descriptor *periodic,
                      const Descriptor *reorder, gw_comm *cart, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_create", comm, NULL);
    const int32_t axes = length_of(dims);
    const int32_t *sizes = call_ints(&call, "dims", dims, axes);
    const int32_t *wraps = call_flags(&call, "periodic", periodic, axes);
    const int32_t *moves = call_flags(&call, "reorder", reorder, 1);
    *cart = GW_NULL;
    RUN_TOGETHER(&call, gw_cart_create(call.comm, axes, sizes, wraps, *moves, cart),
                 gw_cart_create(call.comm, -1, NULL, NULL, 0, NULL));
    call_end(&call, stat, errmsg);
}

void gwf2_cart_axes(const Descriptor *comm, const Descriptor *axes, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_axes", comm, NULL);
    int32_t *result = call_result(&call, "axes", axes);
    RUN(&call, gw_cart_axes(call.comm, result));
    undefined_to_fortran(result);
    call_end(&call, stat, errmsg);
}

void gwf2_cart_get(const Descriptor *cart, const Descriptor *dims, const Descriptor *periodic,
                   const Descriptor *coords, STAT)
{
    Call call;
    int32_t axes = 0;
    call_begin(&call, "gw_cart_get", cart, NULL);
    RUN(&call, gw_cart_axes(call.comm, &axes));
    if (axes == GW_UNDEFINED)
        axes = 0; /* gw_cart_get says what is wrong */
    int32_t *sizes = call_results(&call, "dims", dims, axes);
    int32_t *wraps = call_flags(&call, "periodic", periodic, axes);
    int32_t *place = call_results(&call, "coords", coords, axes);
    RUN(&call, gw_cart_get(call.comm, axes, sizes, wraps, place));
    assign_flags(periodic, wraps, axes);
    call_end(&call, stat, errmsg);
}

void gwf2_cart_coords(const Descriptor *cart, const Descriptor *rank, const Descriptor *coords,
                      STAT)
{
    Call call;
    call_begin(&call, "gw_cart_coords", cart, NULL);
    const int32_t whose = call_int(&call, "rank", rank);
    int32_t *place = call_results(&call, "coords", coords, length_of(coords));
    RUN(&call, gw_cart_coords(call.comm, whose, length_of(coords), place));
    call_end(&call, stat, errmsg);
}

void gwf2_cart_rank(const Descriptor *cart, const Descriptor *coords, const Descriptor *rank, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_rank", cart, NULL);
    const int32_t *place = call_ints(&call, "coords", coords, length_of(coords));
    int32_t *result = call_result(&call, "rank", rank);
    RUN(&call, gw_cart_rank(call.comm, length_of(coords), place, result));
    call_end(&call, stat, errmsg);
}

void gwf2_cart_shift(const Descriptor *cart, const Descriptor *axis, const Descriptor *step,
                     const Descriptor *source, const Descriptor *dest, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_shift", cart, NULL);
    const int32_t along = call_int(&call, "axis", axis);
    const int32_t places = call_int(&call, "step", step);
    int32_t *before = call_result(&call, "source", source);
    int32_t *after = call_result(&call, "dest", dest);
    RUN(&call, gw_cart_shift(call.comm, along, places, before, after));
    peer_to_fortran(before);
    peer_to_fortran(after);
    call_end(&call, stat, errmsg);
}

void gwf2_cart_sub(const Descriptor *cart, const Descriptor *keep, gw_comm *sub, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_sub", cart, NULL);
    const int32_t *kept = call_flags(&call, "keep", keep, length_of(keep));
    *sub = GW_NULL;
    RUN_TOGETHER(&call, gw_cart_sub(call.comm, length_of(keep), kept, sub),
                 gw_cart_sub(call.comm, -1, NULL, NULL));
    call_end(&call, stat, errmsg);
}

void gwf2_topo_test(const Descriptor *comm, const Descriptor *topology, STAT)
{
    Call call;
    call_begin(&call, "gw_topo_test", comm, NULL);
    int32_t *result = call_result(&call, "topology", topology);
    RUN(&call, gw_topo_test(call.comm, result));
    undefined_to_fortran(result);
    call_end(&call, stat, errmsg);
}

void gwf2_dist_graph_create_adjacent(const Descriptor *comm, const Descriptor *sources,
                                     const Descriptor *dests, const Descriptor *reorder,
                                     gw_comm *graph, STAT, const Descriptor *source_weights,
                                     const Descriptor *dest_weights)
{
    Call call;
    call_begin(&call, "gw_dist_graph_create_adjacent", comm, NULL);
    const int32_t in = length_of(sources);
    const int32_t out = length_of(dests);
    const int32_t *from = call_ints(&call, "sources", sources, in);
    const int32_t *to = call_ints(&call, "dests", dests, out);
    const int32_t *in_weights = call_ints(&call, "source_weights", source_weights, in);
    const int32_t *out_weights = call_ints(&call, "dest_weights", dest_weights, out);
    const int32_t *moves = call_flags(&call, "reorder", reorder, 1);
    *graph = GW_NULL;
    RUN_TOGETHER(
        &call,
        gw_dist_graph_create_adjacent(call.comm, in, from, in_weights, out, to, out_weights, *moves,
                                      graph),
        gw_dist_graph_create_adjacent(call.comm, -1, NULL, NULL, -1, NULL, NULL, 0, graph));
    call_end(&call, stat, errmsg);
}

void gwf2_dist_graph_neighbors_count(const Descriptor *graph, const Descriptor *indegree,
                                     const Descriptor *outdegree, const Descriptor *weighted, STAT)
{
    Call call;
    call_begin(&call, "gw_dist_graph_neighbors_count", graph, NULL);
    int32_t has_weights = 0;
    int32_t *in = call_result(&call, "indegree", indegree);
    int32_t *out = call_result(&call, "outdegree", outdegree);
    const bool wanted = call_flags(&call, "weighted", weighted, 1);
    RUN(&call, gw_dist_graph_neighbors_count(call.comm, in, out, &has_weights));
    assign_flags(weighted, wanted ? &has_weights : NULL, 1);
    call_end(&call, stat, errmsg);
}

void gwf2_dist_graph_neighbors(const Descriptor *graph, const Descriptor *sources,
                               const Descriptor *dests, STAT, const Descriptor *source_weights,
                               const Descriptor *dest_weights)
{
    Call call;
    call_begin(&call, "gw_dist_graph_neighbors", graph, NULL);
    const int32_t in = length_of(sources);
    const int32_t out = length_of(dests);
    int32_t *from = call_results(&call, "sources", sources, in);
    int32_t *to = call_results(&call, "dests", dests, out);
    int32_t *in_weights = call_results(&call, "source_weights", source_weights, in);
    int32_t *out_weights = call_results(&call, "dest_weights", dest_weights, out);
    RUN(&call, gw_dist_graph_neighbors(call.comm, in, from, in_weights, out, to, out_weights));
    for (int32_t i = 0; from && i < in; i++)
        peer_to_fortran(&from[i]);
    for (int32_t i = 0; to && i < out; i++)
        peer_to_fortran(&to[i]);
    call_end(&call, stat, errmsg);
}
