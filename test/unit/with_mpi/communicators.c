/* Communicators and Cartesian grids, held to MPI's own answers. */
#include "host.h"

static int32_t translated(int rank)
{
    return rank == MPI_PROC_NULL ? GW_PROC_NULL : rank;
}

/* Check that both have the same ranks in the same order, and that ours works; then free both. */
static void check_same_group(gw_comm ours, MPI_Comm theirs)
{
    if (!CHECK((ours == GW_NULL) == (theirs == MPI_COMM_NULL)) || ours == GW_NULL)
        return;
    int expected[3];
    int32_t actual[2];
    MPI_Comm_rank(theirs, &expected[0]);
    MPI_Comm_size(theirs, &expected[1]);
    MPI_Comm_compare(plain(ours), theirs, &expected[2]);
    MUST(gw_comm_rank(ours, &actual[0]));
    MUST(gw_comm_size(ours, &actual[1]));
    CHECK(actual[0] == expected[0] && actual[1] == expected[1] && expected[2] == MPI_CONGRUENT);

    int root = world_rank;
    MPI_Bcast(&root, 1, MPI_INT, 0, theirs);
    array a = my_numbers(STEPPED, 4);
    MUST(gw_bcast(&a.view, 0, ours, NULL));
    FINISH_WITH(&a, from_rank(root));
    MUST(gw_release(ours));
    MPI_Comm_free(&theirs);
}

UNIT(dup_and_splits_make_the_groups_that_mpi_makes)
{
    join();
    gw_comm ours;
    MPI_Comm theirs;
    MUST(gw_comm_dup(WORLD, &ours));
    MPI_Comm_dup(MPI_COMM_WORLD, &theirs);
    check_same_group(ours, theirs);

    MUST(gw_comm_split(WORLD, world_rank % 2, -world_rank, &ours));
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, -world_rank, &theirs);
    check_same_group(ours, theirs);

    MUST(gw_comm_split(WORLD, world_rank == 1 ? GW_UNDEFINED : 5, 0, &ours));
    MPI_Comm_split(MPI_COMM_WORLD, world_rank == 1 ? MPI_UNDEFINED : 5, 0, &theirs);
    check_same_group(ours, theirs);

    MUST(gw_comm_split_node(WORLD, -world_rank, &ours));
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -world_rank, MPI_INFO_NULL, &theirs);
    check_same_group(ours, theirs);
}

UNIT(compare_tells_all_four_relations)
{
    join();
    gw_comm others[] = {
        [GW_IDENT] = adopt(MPI_COMM_WORLD, GW_ADOPT_SHARE),
        [GW_CONGRUENT] = adopt(MPI_COMM_WORLD, GW_ADOPT_DUPLICATE),
        [GW_UNEQUAL] = GW_COMM_SELF,
    };
    MUST(gw_comm_split(WORLD, 0, -world_rank, &others[GW_SIMILAR]));
    for (int expected = 0; expected < LENGTH(others); expected++) {
        int32_t relation = -1;
        MUST(gw_comm_compare(WORLD, others[expected], &relation));
        CHECK_EQ(relation, expected);
        MUST(gw_release(others[expected]));
    }
}

UNIT(dims_are_as_even_as_can_be)
{
    /* Listed, because some MPIs answer 12 by 6 for 72. */
    static const struct {
        int32_t ranks, axes, given[3], expected[3];
    } cases[] = {
        {1, 3, {0}, {1, 1, 1}},
        {6, 2, {0}, {3, 2}},
        {7, 2, {0}, {7, 1}},
        {72, 2, {0}, {9, 8}},
        {16, 3, {0}, {4, 2, 2}},
        {360, 3, {0}, {9, 8, 5}},
        {24, 3, {0, 2, 0}, {4, 2, 3}},
        {6, 2, {2, 3}, {2, 3}},
        {INT32_MAX, 2, {0}, {INT32_MAX, 1}},
        {1 << 21, 3, {0}, {128, 128, 128}},
    };
    join();
    for (int i = 0; i < LENGTH(cases); i++) {
        int32_t dims[3];
        memcpy(dims, cases[i].given, sizeof dims);
        MUST(gw_dims_create(cases[i].ranks, cases[i].axes, dims));
        CHECKF(memcmp(dims, cases[i].expected, sizeof dims) == 0, "%d ranks give %d, %d, %d",
               cases[i].ranks, dims[0], dims[1], dims[2]);
    }
}

static void check_shifts(gw_comm ours, MPI_Comm theirs, int axis)
{
    for (int step = -5; step <= 5; step++) {
        int expected[2];
        int32_t actual[2];
        MPI_Cart_shift(theirs, axis, step, &expected[0], &expected[1]);
        MUST(gw_cart_shift(ours, axis, step, &actual[0], &actual[1]));
        CHECK_EQ(actual[0], translated(expected[0]));
        CHECK_EQ(actual[1], translated(expected[1]));
    }
}

static void check_same_grid(gw_comm ours, MPI_Comm theirs)
{
    int axes;
    int ranks;
    int32_t our_axes;
    MPI_Cartdim_get(theirs, &axes);
    MPI_Comm_size(theirs, &ranks);
    MUST(gw_cart_axes(ours, &our_axes));
    CHECK_EQ(our_axes, axes);

    int expected[3][3] = {{0}};
    int32_t actual[3][3] = {{0}};
    MPI_Cart_get(theirs, axes, expected[0], expected[1], expected[2]);
    MUST(gw_cart_get(ours, axes, actual[0], NULL, NULL));
    MUST(gw_cart_get(ours, axes, NULL, actual[1], actual[2]));
    CHECK(memcmp(actual, expected, sizeof actual) == 0);

    for (int rank = 0; rank < ranks; rank++) {
        MPI_Cart_coords(theirs, rank, axes, expected[2]);
        MUST(gw_cart_coords(ours, rank, axes, actual[2]));
        CHECK(memcmp(actual, expected, sizeof actual) == 0);
        for (int axis = 0; axis < axes; axis++)
            actual[2][axis] += expected[1][axis] * (2 * rank - 3) * expected[0][axis];
        int32_t found = -1;
        MUST(gw_cart_rank(ours, axes, actual[2], &found));
        CHECK_EQ(found, rank);
    }
    for (int axis = 0; axis < axes; axis++)
        check_shifts(ours, theirs, axis);
}

static void check_subgrids(gw_comm ours, MPI_Comm theirs, int axes)
{
    for (int kept = 1; kept < 1 << axes; kept++) {
        int keep[3] = {kept & 1, kept >> 1 & 1, kept >> 2};
        gw_comm our_sub;
        MPI_Comm their_sub;
        MUST(gw_cart_sub(ours, axes, (int32_t[]){kept & 1, kept & 2, kept & 4}, &our_sub));
        MPI_Cart_sub(theirs, keep, &their_sub);
        check_same_grid(our_sub, their_sub);
        check_same_group(our_sub, their_sub);
    }
}

UNIT(grids_answer_as_mpi_does)
{
    static const struct {
        int axes, dims[3], periodic[3];
    } grids[] = {{1, {4}, {0}},
                 {1, {4}, {1}},
                 {2, {2, 2}, {1, 0}},
                 {2, {1, 3}, {0, 1}},
                 {3, {2, 1, 2}, {0, 1, 1}}};
    join();
    for (int i = 0; i < LENGTH(grids); i++) {
        check_step("grid %d", i);
        gw_comm ours;
        MPI_Comm theirs;
        MUST(gw_cart_create(WORLD, grids[i].axes, grids[i].dims, grids[i].periodic, 0, &ours));
        MPI_Cart_create(MPI_COMM_WORLD, grids[i].axes, grids[i].dims, grids[i].periodic, 0,
                        &theirs);
        if (theirs != MPI_COMM_NULL) {
            gw_comm relatives[3] = {adopt(theirs, GW_ADOPT_SHARE),
                                    adopt(theirs, GW_ADOPT_DUPLICATE)};
            MUST(gw_comm_dup(ours, &relatives[2]));
            for (int r = 0; r < LENGTH(relatives); r++) {
                check_same_grid(relatives[r], theirs);
                MUST(gw_release(relatives[r]));
            }
            check_same_grid(ours, theirs);
            check_subgrids(ours, theirs, grids[i].axes);
        }
        check_same_group(ours, theirs);
    }
}

UNIT(bad_grid_arguments_are_refused)
{
    join();
    const int32_t open[2] = {0, 0};
    int32_t out[2];
    gw_comm cart;
    CHECK_FAILS(gw_dims_create(7, 2, (int32_t[]){2, 0}), GW_ERR_ARGUMENT, "gw_dims_create", "7");
    CHECK_FAILS(gw_dims_create(0, 2, (int32_t[]){0, 0}), GW_ERR_ARGUMENT, "ranks is 0");
    CHECK_FAILS(gw_dims_create(4, 2, (int32_t[]){-1, 0}), GW_ERR_ARGUMENT, "-1");
    CHECK_FAILS(gw_cart_create(WORLD, 2, (int32_t[]){3, 2}, open, 0, &cart), GW_ERR_ARGUMENT, "4");
    CHECK_FAILS(gw_cart_create(WORLD, 2, (int32_t[]){65536, 65536}, open, 0, &cart),
                GW_ERR_ARGUMENT, "4");
    CHECK_FAILS(gw_cart_create(WORLD, 2, (int32_t[]){2, 0}, open, 0, &cart), GW_ERR_ARGUMENT,
                "dims[1] is 0");
    MUST(gw_cart_axes(WORLD, out));
    CHECK_EQ(out[0], GW_UNDEFINED);
    CHECK_FAILS(gw_cart_shift(WORLD, 0, 1, out, out + 1), GW_ERR_ARGUMENT, "Cartesian");

    MUST(gw_cart_create(WORLD, 2, (int32_t[]){2, 2}, open, 1, &cart));
    CHECK_FAILS(gw_cart_shift(cart, 2, 1, out, out + 1), GW_ERR_ARGUMENT, "axis is 2");
    CHECK_FAILS(gw_cart_coords(cart, 4, 2, out), GW_ERR_RANK, "rank is 4");
    CHECK_FAILS(gw_cart_coords(cart, 0, 1, out), GW_ERR_ARGUMENT, "axes is 1");
    CHECK_FAILS(gw_cart_rank(cart, 2, (int32_t[]){0, 2}, out), GW_ERR_ARGUMENT, "coords[1] is 2");
    MUST(gw_release(cart));
}
