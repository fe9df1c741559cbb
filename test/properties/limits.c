/* The limits in docs/transfers.md. A call beyond one is refused, where trying would take hours. */
#include "unit.h"

enum { GRID_AXES = 32, LIST_ITEMS = 1 << 20 };

/* One element, over and over. */
static gw_view repeated(const array *a, int64_t count)
{
    gw_view view = a->view;
    view.axes = 1;
    view.extent[0] = count;
    view.stride[0] = 0;
    return view;
}

UNIT(message_larger_than_any_memory_is_refused)
{
    static const int64_t counts[] = {INT64_C(1) << 46, INT64_C(1) << 59, INT64_MAX / 4};
    for (int kind = 0; kind < memory_count; kind++) {
        array one = numbers_in(memories[kind], CONTIGUOUS, 1, 0);
        for (int i = 0; i < LENGTH(counts); i++)
            for (call_mode mode = 0; in_mode(mode); mode++) {
                gw_view view = repeated(&one, counts[i]);
                driver d = new_driver(mode, NULL);
                CHECK_FAILS(DRIVE(&d, send, &view, 0, 0, GW_COMM_SELF), GW_ERR_NO_MEMORY,
                            "scratch");
                if (mode != BLOCKING)
                    CHECK_FAILS(DRIVE(&d, bcast, &view, 0, GW_COMM_SELF), GW_ERR_NO_MEMORY,
                                "scratch");
            }
        FINISH(&one);
    }
}

UNIT(plan_whose_views_add_up_beyond_64_bits_is_refused)
{
    array one = my_numbers(CONTIGUOUS, 1);
    gw_view view = repeated(&one, INT64_C(1) << 60);
    gw_link link = {.peer = 0, .send = &view};
    gw_request plan = GW_NULL;
    CHECK_FAILS(gw_exchange_init(4, (gw_link[]){link, link, link, link}, sizeof link, 0,
                                 GW_COMM_SELF, &plan),
                GW_ERR_BOUNDS, "overflows");
    FINISH(&one);
}

UNIT(buffer_is_smaller_than_2_to_the_60_bytes)
{
    static char byte;
    const int64_t limit = INT64_C(1) << 60;
    gw_buffer buffer = GW_NULL;
    MUST(gw_buffer_wrap(&byte, limit - 1, GW_MEMORY_HOST, 0, 0, NULL, &buffer));
    MUST(gw_release(buffer));
    CHECK_FAILS(gw_buffer_wrap(&byte, limit, GW_MEMORY_HOST, 0, 0, NULL, &buffer), GW_ERR_BOUNDS,
                "address space");
}

UNIT(largest_allocation_is_refused_for_every_kind)
{
    void *pointer = NULL;
    for (int kind = 0; kind < memory_count; kind++)
        CHECK_FAILS(gw_malloc(memories[kind], INT64_MAX, &pointer), GW_ERR_NO_MEMORY, "bytes");
}

UNIT(grid_has_at_most_32_axes)
{
    int32_t dims[GRID_AXES + 1] = {0}, periodic[GRID_AXES + 1] = {0}, axes = 0;
    gw_comm grid = GW_NULL;
    CHECK_FAILS(gw_dims_create(world_size, GRID_AXES + 1, dims), GW_ERR_ARGUMENT, "32");
    MUST(gw_dims_create(world_size, GRID_AXES, dims));
    CHECK_FAILS(gw_cart_create(WORLD, GRID_AXES + 1, dims, periodic, 0, &grid), GW_ERR_ARGUMENT,
                "32");
    MUST(gw_cart_create(WORLD, GRID_AXES, dims, periodic, 0, &grid));
    MUST(gw_cart_axes(grid, &axes));
    CHECK_EQ(axes, GRID_AXES);
    MUST(gw_release(grid));
}

UNIT(hardest_numbers_of_ranks_are_factored)
{
    /* A prime, the most divisors, the most factors, and the square of a large prime. */
    static const int32_t hard[] = {INT32_MAX, 2095133040, 1 << 30, 46337 * 46337};
    for (int i = 0; i < LENGTH(hard); i++)
        for (int32_t axes = 1; axes <= GRID_AXES; axes++) {
            int32_t dims[GRID_AXES] = {0};
            int64_t product = 1;
            check_step("%d ranks on %d axes", hard[i], axes);
            MUST(gw_dims_create(hard[i], axes, dims));
            for (int axis = 0; axis < axes; axis++)
                product *= dims[axis];
            CHECK_EQ(product, hard[i]);
        }
}

static int32_t keep_the_second(const void *in, void *inout, int64_t count, void *context)
{
    (void)in, (void)inout, (void)count, (void)context;
    return 0;
}

UNIT(operator_for_huge_elements_is_refused)
{
    gw_op op = GW_NULL;
    CHECK_FAILS(gw_op_create(keep_the_second, NULL, GW_OPAQUE(INT64_C(1) << 31), 0, 0, NULL, &op),
                GW_ERR_UNSUPPORTED, "at most");
}

UNIT(halo_has_at_most_3_axes)
{
    array a = my_numbers(EIGHT_AXES, 256);
    gw_field field = {sizeof field, .view = &a.view};
    gw_comm grid = GW_NULL;
    gw_request plan = GW_NULL;
    MUST(gw_cart_create(GW_COMM_SELF, 4, (int32_t[]){1, 1, 1, 1}, (int32_t[4]){0}, 0, &grid));
    CHECK_FAILS(gw_halo_init(1, &field, sizeof field, GW_HALO_XYZ, 0, grid, &plan),
                GW_ERR_UNSUPPORTED, "at most 3");
    MUST(gw_release(grid));
    FINISH(&a);
}

UNIT(list_that_is_too_long_is_refused_unread)
{
    gw_link link = {.peer = GW_PROC_NULL};
    gw_request plan = GW_NULL;
    CHECK_FAILS(gw_exchange_init(LIST_ITEMS + 1, &link, sizeof link, 0, GW_COMM_SELF, &plan),
                GW_ERR_ARGUMENT, "1048576");
}
