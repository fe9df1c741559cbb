/* Halos against the values that their global indices call for. */
#include "grid.h"

enum { MAX_FIELDS = 3, DRAWS = 4 };

/* One of `choices`, and the same on every rank. */
static int draw(uint64_t *chance, int choices)
{
    *chance = scramble(*chance);
    return (int)(*chance % (uint64_t)choices);
}

static field_shape draw_shape(uint64_t *chance, int axes)
{
    static const gw_type types[] = {GW_F64, GW_F32, GW_C64, GW_I16, GW_OPAQUE(3)};
    field_shape shape = {.type = types[draw(chance, LENGTH(types))], .seed = *chance};
    shape.leading = draw(chance, axes == 3 ? 2 : 3);
    shape.trailing = draw(chance, axes == 3 ? 2 : 3);
    shape.last_axis_fastest = draw(chance, 4) == 0;
    for (int axis = 0; axis < axes; axis++) {
        static const int widths[] = {0, 1, 1, 1, 2, 2, 3};
        shape.width[axis] = widths[draw(chance, LENGTH(widths))];
        /* The default, the same spelt out, a staggered array, and a wider overlap. */
        int extra = draw(chance, 4) - 1;
        shape.overlap[axis] = extra < 0 ? 0 : 2 * shape.width[axis] + extra;
    }
    return shape;
}

/* Two steps, one started and one enqueued, with the arrays swapped in between. */
static void check_plan(const grid *g, int32_t flags, uint64_t chance)
{
    int count = 1 + draw(&chance, MAX_FIELDS);
    bool mixes_memories = draw(&chance, 3) == 0;
    field_shape shapes[MAX_FIELDS];
    array arrays[2][MAX_FIELDS];
    gw_view views[2][MAX_FIELDS];
    gw_field fields[MAX_FIELDS];
    for (int f = 0; f < count; f++) {
        shapes[f] = draw_shape(&chance, g->axes);
        int kind = (draw(&chance, memory_count) + world_rank) % memory_count;
        for (int step = 0; step < 2; step++) {
            arrays[step][f] =
                field_new(g, &shapes[f], mixes_memories ? memories[kind] : usual_memory);
            views[step][f] = arrays[step][f].view;
        }
        fields[f] = field_describe(&shapes[f], &arrays[0][f]);
    }
    gw_request plan;
    MUST(gw_halo_init(count, fields, sizeof fields[0], flags, 4, g->comm, &plan));
    int enqueued_step = draw(&chance, 2);
    for (int step = 0; step < 2; step++) {
        for (int f = 0; f < count; f++) {
            field_write_before(g, &shapes[f], flags, step, &arrays[step][f]);
            array_upload_on(&arrays[step][f], NULL);
            field_write_after(g, &shapes[f], flags, step, &arrays[step][f]);
        }
        if (step == 1)
            MUST(gw_rebind(plan, count, views[0], views[1], sizeof(gw_view)));
        run_plan(plan, step == enqueued_step ? PERSISTENT_ENQUEUED : PERSISTENT, NULL);
    }
    MUST(gw_release(plan));
    /* A plan that moves nothing need not wait for the uploads. */
    if (sim.version)
        MUST(gw_stream_synchronize(NULL));
    for (int f = 0; f < count; f++) {
        FINISH(&arrays[0][f]);
        FINISH(&arrays[1][f]);
    }
}

/* On a periodic axis, one rank is its own neighbour, and two have the same one on both sides. */
static void check_grid(int32_t axes, int32_t x, int32_t y, int32_t z)
{
    for (int periodic = 0; periodic < 1 << axes; periodic++) {
        grid g = new_grid(axes, (int32_t[]){x, y, z}, periodic);
        for (int i = 0; i < DRAWS && g.comm; i++) {
            uint64_t chance =
                (uint64_t)((((axes * 8 + x) * 8 + y) * 8 + z) * 8 + periodic) * DRAWS + (uint64_t)i;
            int32_t flags = i < 2 ? GW_HALO_XYZ : 1 + draw(&chance, GW_HALO_XYZ);
            flags |= i % 2 ? GW_HALO_CORNERS : 0;
            check_step("%dx%dx%d ranks, periodic %d, flags %d, draw %d", x, y, z, periodic, flags,
                       i);
            check_plan(&g, flags, chance);
        }
        MUST(gw_release(g.comm));
    }
}

UNIT(one_split_axis)
{
    for (int32_t ranks = 1; ranks <= 4; ranks++)
        check_grid(1, ranks, 1, 1);
}

UNIT(two_split_axes)
{
    check_grid(2, 1, 1, 1);
    check_grid(2, 2, 1, 1);
    check_grid(2, 1, 3, 1);
    check_grid(2, 2, 2, 1);
}

UNIT(three_split_axes)
{
    if (world_size == 8) {
        check_grid(3, 2, 2, 2);
        return;
    }
    check_grid(3, 1, 1, 1);
    check_grid(3, 1, 3, 1);
    check_grid(3, 2, 1, 2);
}

static gw_status make_plan(gw_field field, gw_comm comm)
{
    gw_request plan = GW_NULL;
    gw_status status = gw_halo_init(1, &field, sizeof field, GW_HALO_XYZ, 0, comm, &plan);
    CHECK_EQ(plan, GW_NULL);
    return status;
}

UNIT(field_that_does_not_fit_is_an_error)
{
    grid g = new_grid(1, &world_size, 1);
    array a = blank(CONTIGUOUS, 8);
    gw_field field = {.size = sizeof field, .view = &a.view};
    static const struct {
        int64_t width, overlap;
        gw_status status;
        const char *word;
    } faults[] = {
        {9, 0, GW_ERR_BOUNDS, "width"},    {3, 0, GW_ERR_BOUNDS, "width"},
        {1, 8, GW_ERR_BOUNDS, "overlap"},  {2, 3, GW_ERR_ARGUMENT, "overlap"},
        {-1, 0, GW_ERR_ARGUMENT, "width"},
    };
    for (int i = 0; i < LENGTH(faults); i++) {
        check_step("width %d, overlap %d", (int)faults[i].width, (int)faults[i].overlap);
        field.width[0] = faults[i].width;
        field.overlap[0] = faults[i].overlap;
        CHECK_FAILS(make_plan(field, g.comm), faults[i].status, "gw_halo_init", faults[i].word);
    }
    check_step("other faults");
    field.width[0] = 1;
    CHECK_FAILS(make_plan(field, WORLD), GW_ERR_ARGUMENT, "gw_halo_init", "Cartesian");
    gw_request plan;
    CHECK_FAILS(gw_halo_init(1, &field, sizeof field, GW_HALO_CORNERS, 0, g.comm, &plan),
                GW_ERR_ARGUMENT, "flags");
    field.first_axis = 1;
    CHECK_FAILS(make_plan(field, g.comm), GW_ERR_ARGUMENT, "gw_halo_init", "fields[0]", "axes");
    FINISH(&a);
    MUST(gw_release(g.comm));
}

/* Two fields that are 6 wide. The first is 6 long, with a halo of 1. */
static gw_status plan_beside(const grid *g, int32_t flags, int64_t length, int64_t width,
                             int64_t overlap)
{
    static double cells[2][12 * 6];
    gw_view views[2];
    gw_request plan = GW_NULL;
    for (int f = 0; f < 2; f++) {
        MUST(gw_view_dense(cells[f], GW_F64, 2, (int64_t[]){f ? length : 6, 6}, &views[f]));
        MUST(gw_buffer_wrap(cells[f], sizeof cells[f], GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL,
                            &views[f].buffer));
    }
    gw_field fields[] = {
        {sizeof(gw_field), .view = &views[0], .width = {1, 1}},
        {sizeof(gw_field), .view = &views[1], .width = {width, 1}, .overlap = {overlap}}};
    gw_status status = gw_halo_init(2, fields, sizeof *fields, flags, 0, g->comm, &plan);
    gw_release(plan);
    gw_release(views[0].buffer);
    gw_release(views[1].buffer);
    return status;
}

UNIT(staggered_field_must_be_declared)
{
    grid ring = new_grid(2, (int32_t[]){world_size, 1}, 1);
    CHECK_FAILS(plan_beside(&ring, GW_HALO_XYZ, 7, 1, 0), GW_ERR_MISMATCH, "stagger",
                "fields[1] has one cell more than fields[0]", "axis 0");
    CHECK_FAILS(plan_beside(&ring, GW_HALO_XYZ, 7, 1, 2), GW_ERR_MISMATCH, "stagger");
    CHECK_FAILS(plan_beside(&ring, GW_HALO_XYZ, 9, 2, 0), GW_ERR_MISMATCH, "stagger");
    CHECK_FAILS(plan_beside(&ring, GW_HALO_XYZ, 5, 1, 0), GW_ERR_MISMATCH, "fields[0] has one");
    MUST(plan_beside(&ring, GW_HALO_XYZ, 7, 1, 3));
    MUST(plan_beside(&ring, GW_HALO_XYZ, 8, 2, 0));
    MUST(plan_beside(&ring, GW_HALO_XYZ, 10, 1, 0)); /* a finer grid */
    MUST(plan_beside(&ring, GW_HALO_Y, 7, 1, 0));
    MUST(gw_release(ring.comm));

    grid line = new_grid(2, (int32_t[]){world_size, 1}, 0);
    MUST(plan_beside(&line, GW_HALO_XYZ, world_rank == world_size - 1 ? 7 : 6, 1, 0));
    MUST(gw_release(line.comm));
}
