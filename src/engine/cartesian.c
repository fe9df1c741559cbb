#include "engine/cartesian.h"

gw_status grid_of(struct communicator *communicator, struct grid *grid)
{
    TRY(mpi_check(mpi->cart_axes(communicator->native, &grid->axes)));
    if (grid->axes == GW_UNDEFINED)
        return fail(GW_ERR_ARGUMENT, "comm is not Cartesian; make one with gw_cart_create");
    if (grid->axes > GRID_AXES)
        return fail(GW_ERR_UNSUPPORTED, "the grid has %d axes; the limit is %d", grid->axes,
                    GRID_AXES);
    if (grid->axes == 0)
        return GW_OK;
    return mpi_check(
        mpi->cart_get(communicator->native, grid->axes, grid->dims, grid->periodic, grid->coords));
}

int32_t grid_rank(const struct grid *grid, const int64_t *coords)
{
    int64_t rank = 0;
    for (int32_t axis = 0; axis < grid->axes; axis++) {
        int64_t dim = grid->dims[axis];
        int64_t wrapped = (coords[axis] % dim + dim) % dim;
        if (wrapped != coords[axis] && !grid->periodic[axis])
            return GW_PROC_NULL;
        rank = rank * dim + wrapped;
    }
    return (int32_t)rank;
}

int32_t grid_neighbour(const struct grid *grid, const int64_t *steps)
{
    int64_t coords[GRID_AXES];
    for (int32_t axis = 0; axis < grid->axes; axis++)
        coords[axis] = grid->coords[axis] + steps[axis];
    return grid_rank(grid, coords);
}

/* Whether `count` factors of at most `factor` can come to `ranks`. */
static bool reaches(int64_t factor, int32_t count, int32_t ranks)
{
    int64_t product = 1;
    while (count-- > 0 && product < ranks)
        product *= factor;
    return product >= ranks;
}

static bool factor_within(int32_t ranks, int32_t count, int32_t largest, int32_t *factors)
{
    if (count <= 1) {
        if (count == 1)
            factors[0] = ranks;
        return ranks <= (count == 1 ? largest : 1);
    }
    for (int64_t factor = 1; factor <= MIN(largest, ranks); factor++) {
        factors[0] = (int32_t)factor;
        if (ranks % factors[0] == 0 && reaches(factor, count, ranks) &&
            factor_within(ranks / factors[0], count - 1, factors[0], factors + 1))
            return true;
    }
    return false;
}

void grid_factor(int32_t ranks, int32_t count, int32_t *factors)
{
    factor_within(ranks, count, ranks, factors);
}
