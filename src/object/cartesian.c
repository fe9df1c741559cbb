#include "object/cartesian.h"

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

#define MOST_DIVISORS 1600 /* of any 32-bit integer */

struct divisors {
    int32_t count;
    int32_t ascending[MOST_DIVISORS];
};

/* Whether `count` factors of at most `factor` can come to `ranks`. */
static bool reaches(int64_t factor, int32_t count, int32_t ranks)
{
    int64_t product = 1;
    while (count-- > 0 && product < ranks)
        product *= factor;
    return product >= ranks;
}

static bool factor_within(const struct divisors *divisors, int32_t ranks, int32_t count,
                          int32_t largest, int32_t *factors)
{
    if (count == 0)
        return ranks == 1;
    for (int32_t i = 0; i < divisors->count && divisors->ascending[i] <= largest; i++) {
        int32_t factor = factors[0] = divisors->ascending[i];
        if (ranks % factor == 0 && reaches(factor, count, ranks) &&
            factor_within(divisors, ranks / factor, count - 1, factor, factors + 1))
            return true;
    }
    return false;
}

void grid_factor(int32_t ranks, int32_t count, int32_t *factors)
{
    struct divisors divisors = {0};
    for (int32_t small = 1; small <= ranks / small; small++)
        if (ranks % small == 0)
            divisors.ascending[divisors.count++] = small;
    for (int32_t i = divisors.count - 1; i >= 0; i--)
        if (ranks / divisors.ascending[i] != divisors.ascending[i])
            divisors.ascending[divisors.count++] = ranks / divisors.ascending[i];
    factor_within(&divisors, ranks, count, ranks, factors);
}
