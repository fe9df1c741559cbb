/* Entry points for Cartesian grids. */
#include "api/comm.h"
#include "object/cartesian.h"

#include <string.h>

static gw_status check_axes(int32_t axes, const void *array, const char *argument)
{
    if (axes < 0 || axes > GRID_AXES)
        return fail(GW_ERR_ARGUMENT, "axes is %d; a grid has 0 to %d", axes, GRID_AXES);
    return axes > 0 && !array ? fail(GW_ERR_ARGUMENT, "%s is null", argument) : GW_OK;
}

/* The product of the dims that are not 0; anything above INT32_MAX stands for "too many". */
static gw_status count_ranks(int32_t axes, const int32_t *dims, int32_t least, int64_t *ranks)
{
    *ranks = 1;
    for (int32_t axis = 0; axis < axes; axis++) {
        if (dims[axis] < least)
            return fail(GW_ERR_ARGUMENT, "dims[%d] is %d; it must be at least %d", axis, dims[axis],
                        least);
        if (*ranks <= INT32_MAX)
            *ranks *= MAX(dims[axis], 1);
    }
    return GW_OK;
}

gw_status gw_dims_create(int32_t ranks, int32_t axes, int32_t *dims)
{
    int64_t fixed = 0;
    int32_t open = 0;
    int32_t factors[GRID_AXES] = {0};
    if (ranks < 1)
        return RESULT(fail(GW_ERR_ARGUMENT, "ranks is %d; it must be at least 1", ranks));
    ENTRY_TRY(check_axes(axes, dims, "dims"));
    ENTRY_TRY(count_ranks(axes, dims, 0, &fixed));
    for (int32_t axis = 0; axis < axes; axis++)
        open += dims[axis] == 0;
    if (ranks % fixed != 0 || (open == 0 && fixed != ranks))
        return RESULT(fail(GW_ERR_ARGUMENT,
                           "the dims that are given multiply to %" PRId64
                           ", which can't make %d ranks",
                           fixed, ranks));
    grid_factor((int32_t)(ranks / fixed), open, factors);
    for (int32_t axis = 0, next = 0; axis < axes; axis++)
        if (dims[axis] == 0)
            dims[axis] = factors[next++];
    return GW_OK;
}

/* Fortran's .true. may be -1, and MPICH compares flags with 1. */
static void read_flags(int32_t axes, const int32_t *given, int32_t flags[GRID_AXES])
{
    for (int32_t axis = 0; axis < axes; axis++)
        flags[axis] = given[axis] != 0;
}

static gw_status check_grid(const struct communicator *on, int32_t axes, const int32_t *dims,
                            const int32_t *periodic, int32_t wraps[GRID_AXES])
{
    int64_t ranks = 0;
    TRY(check_axes(axes, dims, "dims"));
    TRY(check_axes(axes, periodic, "periodic"));
    TRY(count_ranks(axes, dims, 1, &ranks));
    if (ranks > on->size)
        return fail(GW_ERR_ARGUMENT,
                    "the grid needs %" PRId64 " ranks, but the communicator has %d", ranks,
                    on->size);
    read_flags(axes, periodic, wraps);
    return GW_OK;
}

static gw_status create(struct communicator *on, int32_t axes, const int32_t *dims,
                        const int32_t *periodic, int32_t reorder, gw_comm *cart)
{
    int32_t wraps[GRID_AXES] = {0};
    mpi_handle native = 0;
    TRY(comm_prepare(on, check_grid(on, axes, dims, periodic, wraps), cart));
    return comm_finish(on, mpi->cart_create(on->native, axes, dims, wraps, reorder != 0, &native),
                       &native, cart);
}

gw_status gw_cart_create(gw_comm comm, int32_t axes, const int32_t *dims, const int32_t *periodic,
                         int32_t reorder, gw_comm *cart)
{
    RETURN_ON(comm, create(on, axes, dims, periodic, reorder, cart));
}

static gw_status count_axes(struct communicator *on, int32_t *axes)
{
    NEED(axes);
    return mpi_check(mpi->cart_axes(on->native, axes));
}

gw_status gw_cart_axes(gw_comm comm, int32_t *axes)
{
    RETURN_ON(comm, count_axes(on, axes));
}

/* The grid, for a caller whose arrays hold `axes` values. */
static gw_status read_grid(struct communicator *on, int32_t axes, struct grid *grid)
{
    TRY(grid_of(on, grid));
    if (axes != grid->axes)
        return fail(GW_ERR_ARGUMENT, "axes is %d, but the grid has %d", axes, grid->axes);
    return GW_OK;
}

static gw_status get(struct communicator *on, int32_t axes, int32_t *dims, int32_t *periodic,
                     int32_t *coords)
{
    struct grid grid;
    TRY(read_grid(on, axes, &grid));
    int32_t *to[] = {dims, periodic, coords};
    const int32_t *from[] = {grid.dims, grid.periodic, grid.coords};
    for (size_t i = 0; i < COUNT_OF(to); i++)
        if (to[i])
            memcpy(to[i], from[i], (size_t)axes * sizeof(int32_t));
    return GW_OK;
}

gw_status gw_cart_get(gw_comm cart, int32_t axes, int32_t *dims, int32_t *periodic, int32_t *coords)
{
    RETURN_ON(cart, get(on, axes, dims, periodic, coords));
}

static gw_status coords_of(struct communicator *on, int32_t rank, int32_t axes, int32_t *coords)
{
    struct grid grid;
    TRY(read_grid(on, axes, &grid));
    TRY(check_axes(axes, coords, "coords"));
    if (rank < 0 || rank >= on->size)
        return fail(GW_ERR_RANK, "rank is %d, but the grid has ranks 0 to %d", rank, on->size - 1);
    for (int32_t axis = axes - 1; axis >= 0; axis--) {
        coords[axis] = rank % grid.dims[axis];
        rank /= grid.dims[axis];
    }
    return GW_OK;
}

gw_status gw_cart_coords(gw_comm cart, int32_t rank, int32_t axes, int32_t *coords)
{
    RETURN_ON(cart, coords_of(on, rank, axes, coords));
}

static gw_status rank_at(struct communicator *on, int32_t axes, const int32_t *coords,
                         int32_t *rank)
{
    struct grid grid;
    int64_t place[GRID_AXES];
    NEED(rank);
    TRY(read_grid(on, axes, &grid));
    TRY(check_axes(axes, coords, "coords"));
    for (int32_t axis = 0; axis < axes; axis++) {
        place[axis] = coords[axis];
        if (!grid.periodic[axis] && (coords[axis] < 0 || coords[axis] >= grid.dims[axis]))
            return fail(GW_ERR_ARGUMENT,
                        "coords[%d] is %d, but that axis runs from 0 to %d and is not periodic",
                        axis, coords[axis], grid.dims[axis] - 1);
    }
    *rank = grid_rank(&grid, place);
    return GW_OK;
}

gw_status gw_cart_rank(gw_comm cart, int32_t axes, const int32_t *coords, int32_t *rank)
{
    RETURN_ON(cart, rank_at(on, axes, coords, rank));
}

static gw_status shift(struct communicator *on, int32_t axis, int32_t step, int32_t *source,
                       int32_t *dest)
{
    struct grid grid;
    int64_t steps[GRID_AXES] = {0};
    NEED(source);
    NEED(dest);
    TRY(grid_of(on, &grid));
    if (axis < 0 || axis >= grid.axes)
        return fail(GW_ERR_ARGUMENT, "axis is %d, but the grid has %d axes", axis, grid.axes);
    steps[axis] = step;
    *dest = grid_neighbour(&grid, steps);
    steps[axis] = -steps[axis];
    *source = grid_neighbour(&grid, steps);
    return GW_OK;
}

gw_status gw_cart_shift(gw_comm cart, int32_t axis, int32_t step, int32_t *source, int32_t *dest)
{
    RETURN_ON(cart, shift(on, axis, step, source, dest));
}

static gw_status subgrid(struct communicator *on, int32_t axes, const int32_t *keep, gw_comm *sub)
{
    struct grid grid;
    int32_t kept[GRID_AXES] = {0};
    mpi_handle native = 0;
    gw_status checked = read_grid(on, axes, &grid);
    if (checked == GW_OK && (checked = check_axes(axes, keep, "keep")) == GW_OK)
        read_flags(axes, keep, kept);
    TRY(comm_prepare(on, checked, sub));
    return comm_finish(on, mpi->cart_sub(on->native, kept, &native), &native, sub);
}

gw_status gw_cart_sub(gw_comm cart, int32_t axes, const int32_t *keep, gw_comm *sub)
{
    RETURN_ON(cart, subgrid(on, axes, keep, sub));
}
