/* Communicators and Cartesian grids. */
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

static int32_t axes_in(const Descriptor *vector)
{
    return (int32_t)descriptor_length(vector);
}

void gwf_dims_create(int32_t ranks, const Descriptor *dims, STAT)
{
    FORWARD(gw_dims_create, ranks, axes_in(dims), dims->base_addr);
}

void gwf_cart_create(const Descriptor *comm, const Descriptor *dims, const Descriptor *periodic,
                     const Descriptor *reorder, gw_comm *cart, STAT)
{
    Call call;
    call_begin(&call, "gw_cart_create", comm, NULL);
    const int32_t *wraps = call_flags(&call, "periodic", periodic, axes_in(dims));
    const int32_t *moves = call_flags(&call, "reorder", reorder, 1);
    RUN(&call, gw_cart_create(call.comm, axes_in(dims), dims->base_addr, wraps, *moves, cart));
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
    FORWARD_ON(cart, gw_cart_coords, call.comm, rank, axes_in(coords), coords->base_addr);
}

void gwf_cart_rank(const Descriptor *cart, const Descriptor *coords, int32_t *rank, STAT)
{
    FORWARD_ON(cart, gw_cart_rank, call.comm, axes_in(coords), coords->base_addr, rank);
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
    const int32_t *kept = call_flags(&call, "keep", keep, axes_in(keep));
    RUN(&call, gw_cart_sub(call.comm, axes_in(keep), kept, sub));
    call_end(&call, stat, errmsg);
}
