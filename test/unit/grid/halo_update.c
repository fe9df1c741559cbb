/* The plans that gw_halo_update keeps, the mistakes that it finds, and plans on new arrays. */
#include "grid.h"
#include "mpispy.h"

enum { PLANS = 32, LONGEST = 64, FLAGS = GW_HALO_XYZ };

/* Rows of one cell of halo and `length - 2` others, in host memory. */
typedef struct strip {
    int32_t cells[2 * LONGEST];
    gw_view view;
    gw_field field;
} strip;

static void open_strip(strip *s, int64_t length, int64_t rows)
{
    for (int i = 0; i < LENGTH(s->cells); i++)
        s->cells[i] = i % length == 0 || i % length == length - 1 ? -1 : from_rank(world_rank);
    MUST(gw_view_dense(s->cells, GW_I32, 2, (int64_t[]){length, rows}, &s->view));
    s->field = (gw_field){sizeof s->field, .view = &s->view, .width = {1}};
}

static void wrap_strip(strip *s, uint64_t token)
{
    MUST(gw_buffer_wrap(s->cells, sizeof s->cells, GW_MEMORY_HOST, GW_DEVICE_AUTO, token, NULL,
                        &s->view.buffer));
}

static bool is_filled(const strip *s)
{
    int64_t end = s->view.extent[0] * s->view.extent[1] - 1;
    return s->cells[0] == from_rank((world_rank + world_size - 1) % world_size) &&
           s->cells[end] == from_rank((world_rank + 1) % world_size);
}

static gw_status update(const grid *g, int64_t count, const gw_field *fields, int32_t flags)
{
    return gw_halo_update(count, fields, sizeof *fields, flags, g->comm, READY);
}

/* Whether a plan had to be made, which takes more messages than one for each neighbour. */
static bool misses(const grid *g, int64_t length, int64_t rows)
{
    strip s;
    open_strip(&s, length, rows);
    mpi_spy.sends = 0;
    MUST(update(g, 1, &s.field, FLAGS));
    CHECK(is_filled(&s));
    return mpi_spy.sends > 2;
}

UNIT(ranks_hit_and_miss_together_though_only_one_has_another_size)
{
    grid ring = new_grid(1, &world_size, 1);
    for (int round = 0; round < 3; round++) {
        check_step("round %d", round);
        CHECK_EQ(misses(&ring, 6, 1), round == 0);
        CHECK_EQ(misses(&ring, world_rank == 1 ? 9 : 6, 1), round == 0);
        CHECK_EQ(misses(&ring, world_rank == 2 ? 9 : 6, 1), round == 0);
        CHECK_EQ(misses(&ring, 6, 2), round == 0);
    }
    MUST(gw_release(ring.comm));
}

UNIT(plan_that_has_lain_unused_longest_is_replaced)
{
    grid ring = new_grid(1, &world_size, 1);
    for (int i = 0; i < PLANS; i++)
        CHECK(misses(&ring, world_rank == 0 ? 4 + i : 4, 1));
    CHECK(!misses(&ring, 4, 1));
    CHECK(misses(&ring, LONGEST, 1));
    CHECK(!misses(&ring, 4, 1));
    CHECK(!misses(&ring, world_rank == 0 ? 6 : 4, 1));
    CHECK(misses(&ring, world_rank == 0 ? 5 : 4, 1));
    MUST(gw_release(ring.comm));
}

UNIT(one_call_on_a_new_grid_needs_no_mpi_within_a_node_once_it_has_its_plan)
{
    grid ring = new_grid(1, &world_size, 1);
    CHECK(misses(&ring, 6, 1));
    mpi_spy.collectives = 0;
    CHECK(!misses(&ring, 6, 1));
    CHECK_EQ(mpi_spy.sends + mpi_spy.collectives, 0);
    MUST(gw_release(ring.comm));
}

UNIT(one_call_keeps_no_array_alive)
{
    grid ring = new_grid(1, &world_size, 1);
    for (uint64_t token = 1; token <= 2; token++) {
        strip s;
        open_strip(&s, 6, 1);
        wrap_strip(&s, token);
        MUST(update(&ring, 1, &s.field, FLAGS));
        MUST(gw_release(s.view.buffer));
        CHECK_EQ(collect(), token);
    }
    MUST(gw_release(ring.comm));
}

/* MPICH has room for 2048 communicators. A plan without peers is the likeliest to keep its own. */
UNIT(plans_go_with_their_communicator)
{
    for (int i = 0; i < 2100 && world_rank == 0; i++) {
        grid alone = {.axes = 1};
        strip s;
        open_strip(&s, 6, 1);
        MUST(gw_cart_create(GW_COMM_SELF, 1, (int32_t[]){1}, (int32_t[]){0}, 0, &alone.comm));
        MUST(update(&alone, 1, &s.field, FLAGS));
        MUST(gw_release(alone.comm));
    }
    barrier();
}

UNIT(mistake_on_one_rank_is_an_error_on_all_though_they_have_a_plan)
{
    grid g = new_grid(2, (int32_t[]){2, world_size / 2}, 3);
    bool errs = world_rank == 1;
    strip s[3];
    for (int i = 0; i < LENGTH(s); i++) {
        open_strip(&s[i], 6, 6);
        s[i].field.width[1] = 1;
    }
    gw_field pair[] = {s[0].field, s[1].field};
    MUST(update(&g, 1, pair, FLAGS));
    MUST(update(&g, 2, pair, FLAGS));
    MUST(update(&g, 1, pair, FLAGS | GW_HALO_CORNERS));
    CHECK_FAILS(update(&g, errs ? 2 : 1, pair, FLAGS), GW_ERR_MISMATCH, "gw_halo_update", "bytes");
    CHECK_FAILS(update(&g, 1, pair, errs ? FLAGS | GW_HALO_CORNERS : FLAGS), GW_ERR_MISMATCH,
                "bytes");
    CHECK_FAILS(update(&g, 1, pair, errs ? GW_HALO_X : GW_HALO_Y), GW_ERR_MISMATCH, "bytes");
    CHECK_FAILS(update(&g, 1, errs ? NULL : pair, FLAGS), GW_ERR_ARGUMENT, "fields is null");
    pair[1] = s[errs ? 0 : 2].field;
    CHECK_FAILS(update(&g, 2, pair, FLAGS), GW_ERR_OVERLAP, "pass each array once");
    pair[0].overlap[0] = errs ? 3 : 0;
    CHECK_FAILS(update(&g, 1, pair, FLAGS), GW_ERR_MISMATCH, "overlap");
    s[2].view.bytes -= errs;
    CHECK_FAILS(update(&g, 1, &s[2].field, FLAGS), GW_ERR_BOUNDS, "fields[0]", "outside");
    CHECK_FAILS(errs ? gw_barrier(g.comm, READY) : update(&g, 1, &s[0].field, FLAGS),
                GW_ERR_MISMATCH, "operation");
    MUST(update(&g, 1, &s[0].field, FLAGS));
    MUST(gw_release(g.comm));
}

UNIT(field_that_makes_no_sense_is_an_error)
{
    grid g = new_grid(2, (int32_t[]){world_size, 1}, 1);
    strip s;
    open_strip(&s, 8, 1);
    const struct {
        gw_field field;
        const char *words;
    } faults[] = {
        {{.width = {1}, .layers = {2}}, "layers[0] is 2"},
        {{.width = {1}, .layers = {-1}}, "negative"},
        {{.width = {1}, .grid_size = {-8}}, "negative"},
        {{.width = {1}, .grid_size = {10}}, "no halo"},
        {{.width = {1}, .mapped = 1, .axis = {GW_UNDEFINED, 0}}, "no halo"},
        {{.width = {1}, .mapped = 1, .axis = {2, 0}}, "axis[0] is 2"},
        {{.width = {1}, .mapped = 1, .axis = {0, 0}}, "two axes"},
        {{.first_axis = 1, .width = {1}, .mapped = 1, .axis = {0, 1}}, "first_axis"},
    };
    for (int i = 0; i < LENGTH(faults); i++) {
        gw_field field = faults[i].field;
        field.view = &s.view;
        check_step("fault %d", i);
        CHECK_FAILS(update(&g, 1, &field, FLAGS), GW_ERR_ARGUMENT, "fields[0]", faults[i].words);
    }
    check_step("an axis that isn't split needs no room for a halo");
    s.field.width[1] = 1;
    MUST(update(&g, 1, &s.field, FLAGS));
    CHECK(is_filled(&s));
    MUST(gw_release(g.comm));
}

UNIT(fields_of_version_1_0_end_where_they_did)
{
    grid ring = new_grid(1, &world_size, 1);
    strip s;
    open_strip(&s, 6, 1);
    s.field.layers[0] = s.field.grid_size[0] = s.field.mapped = -1;
    MUST(gw_halo_update(1, &s.field, 64, FLAGS, ring.comm, READY));
    CHECK(is_filled(&s));
    MUST(gw_release(ring.comm));
}

/* The grid's last axis is the fastest among the ranks, so it is the one that splits x. */
UNIT(ranks_that_are_numbered_with_x_fastest_map_the_axes_in_reverse)
{
    grid g = new_grid(2, (int32_t[]){world_size / 2, 2}, 0);
    int32_t cells[3][3] = {[1][1] = world_rank + 1};
    int x = world_rank % 2;
    int y = world_rank / 2;
    gw_view view;
    MUST(gw_view_dense(cells, GW_I32, 2, (int64_t[]){3, 3}, &view));
    gw_field field = {sizeof field, .view = &view, .width = {1, 1}, .mapped = 1, .axis = {1, 0}};
    MUST(update(&g, 1, &field, FLAGS));
    CHECK_EQ(cells[1][x ? 0 : 2], 2 * y + (1 - x) + 1);
    CHECK_EQ(cells[0][1], y > 0 ? 2 * (y - 1) + x + 1 : 0);
    MUST(gw_release(g.comm));
}

UNIT(plan_is_pointed_at_new_arrays_only_if_they_fit)
{
    grid ring = new_grid(1, &world_size, 1);
    gw_request plan = GW_NULL;
    strip s[4];
    for (int i = 0; i < LENGTH(s); i++) {
        open_strip(&s[i], 6, 4);
        wrap_strip(&s[i], UINT64_C(1) << i);
    }
    MUST(gw_halo_init(2, (gw_field[]){s[0].field, s[1].field}, sizeof(gw_field), FLAGS, 0,
                      ring.comm, &plan));
    gw_view to[] = {s[2].view, s[2].view};
    CHECK_FAILS(gw_rebind(plan, 1, NULL, to, sizeof *to), GW_ERR_MISMATCH, "made with 2");
    CHECK_FAILS(gw_rebind(plan, 2, NULL, to, sizeof *to), GW_ERR_OVERLAP, "to[0] overlaps to[1]");
    MUST(gw_view_dense(NULL, GW_I32, 2, (int64_t[]){4, 6}, &to[1]));
    to[1].buffer = s[3].view.buffer;
    CHECK_FAILS(gw_rebind(plan, 2, NULL, to, sizeof *to), GW_ERR_MISMATCH, "to[1]", "extents");
    to[1] = s[3].view;
    MUST(gw_rebind(plan, 2, NULL, to, sizeof *to));
    MUST(gw_run(plan, READY, NULL));
    for (int i = 0; i < LENGTH(s); i++) {
        CHECK_EQ(is_filled(&s[i]), i >= 2);
        MUST(gw_release(s[i].view.buffer));
    }
    CHECK_EQ(collect(), 1 + 2);
    MUST(gw_release(plan));
    CHECK_EQ(await_tokens(), 4 + 8);
    MUST(gw_release(ring.comm));
}

UNIT(views_of_an_exchange_that_overlap_stay_together)
{
    array a[4];
    gw_request plan = GW_NULL;
    for (int i = 0; i < LENGTH(a); i++)
        a[i] = numbers_in(usual_memory, REVERSED, 5, from_rank(world_rank) + 10 * i);
    gw_link link = {sizeof link, PEER, .send = &a[0].view, .recv = &a[0].view};
    MUST(gw_exchange_init(1, &link, sizeof link, 0, WORLD, &plan));
    CHECK_FAILS(gw_rebind(plan, 2, NULL, (gw_view[]){a[1].view, a[2].view}, sizeof(gw_view)),
                GW_ERR_OVERLAP, "must overlap");
    MUST(gw_rebind(plan, 2, NULL, (gw_view[]){a[3].view, a[3].view}, sizeof(gw_view)));
    MUST(gw_run(plan, READY, NULL));
    MUST(gw_release(plan));

    MUST(gw_send_init(&a[0].view, PEER, 0, WORLD, &plan));
    CHECK_FAILS(gw_rebind(plan, 1, NULL, &a[1].view, sizeof(gw_view)), GW_ERR_ARGUMENT,
                "only a plan");
    MUST(gw_release(plan));
    for (int i = 0; i < LENGTH(a); i++)
        FINISH_WITH(&a[i], from_rank(i == 3 ? PEER : world_rank) + 10 * i);
}

UNIT(elements_in_parts_travel_whole)
{
    int16_t planes[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int16_t pairs[6] = {0};
    gw_view whole = host_view(pairs, GW_OPAQUE(4), 3);
    gw_view parted = host_view(planes, GW_OPAQUE(4), 3);
    parted.type = GW_IN_PARTS(4);
    parted.stride[0] = sizeof **planes;
    parted.extent[GW_MAX_AXES - 1] = 2;
    parted.stride[GW_MAX_AXES - 1] = sizeof *planes;
    MUST(gw_allgather(&parted, &whole, GW_COMM_SELF, READY));
    CHECK(memcmp(pairs, (int16_t[]){1, 4, 2, 5, 3, 6}, sizeof pairs) == 0);
    parted.stride[GW_MAX_AXES - 1]++;
    CHECK_FAILS(gw_allgather(&parted, &whole, GW_COMM_SELF, READY), GW_ERR_BOUNDS, "outside");
    parted.extent[GW_MAX_AXES - 1] = 3;
    CHECK_FAILS(gw_allgather(&parted, &whole, GW_COMM_SELF, READY), GW_ERR_ARGUMENT, "GW_IN_PARTS");
}

UNIT(ranks_that_give_a_halo_plan_different_tags_all_fail)
{
    static const int32_t tags[][2] = {{3, 7}, {GW_ANY_TAG, 0}};
    grid ring = new_grid(1, &world_size, 1);
    gw_request plan = GW_NULL;
    strip s;
    open_strip(&s, 6, 1);
    wrap_strip(&s, 0);
    for (int i = 0; i < LENGTH(tags); i++)
        CHECK_FAILS(gw_halo_init(1, &s.field, sizeof s.field, FLAGS, tags[i][world_rank == 1],
                                 ring.comm, &plan),
                    GW_ERR_MISMATCH, "differ in the tag");
    MUST(gw_release(s.view.buffer));
    MUST(gw_release(ring.comm));
}
