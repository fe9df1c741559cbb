/* Plans from lists and boxes, and those that gw_halo_update keeps, against serial references. */
#include "grid/grid.h"
#include "ring.h"

enum { CELLS = 50, LISTED = 30, ARRAYS = 2, STEPS = 4 };

typedef struct world {
    int32_t cells[MAX_RANKS][CELLS];
} world;

static world first_world(int which)
{
    world w;
    for (int32_t rank = 0; rank < world_size; rank++)
        for (int i = 0; i < CELLS; i++)
            w.cells[rank][i] = from_rank(rank) + which * CELLS + i;
    return w;
}

/* A plan on `arrays[0]`, and what one run of it does to the arrays of all ranks. */
typedef struct subject {
    gw_request (*make)(const gw_view *view);
    void (*serial)(world *after, const world *before);
} subject;

/* The runs follow each other with no wait, and take the arrays in turn. */
static void check_steps(subject s, layout_kind layout, bool expects_protocol)
{
    gw_stream stream = new_stream();
    array arrays[ARRAYS];
    world worlds[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        worlds[i] = first_world(i);
        arrays[i] = numbers_in(GW_MEMORY_DEVICE, layout, CELLS, worlds[i].cells[world_rank][0]);
    }
    gw_request plan = s.make(&arrays[0].view);
    sim.stream_delay(stream, world_rank == 1 ? LATE_MS : 0);
    for (int step = 0; step < STEPS; step++) {
        const world before = worlds[step % ARRAYS];
        s.serial(&worlds[step % ARRAYS], &before);
        MUST(gw_enqueue(plan, stream, NULL));
        if (expects_protocol || world_rank == 0)
            CHECK_EQ(strcmp(query("protocol"), protocol) == 0, expects_protocol);
        MUST(gw_rebind(plan, 1, &arrays[step % ARRAYS].view, &arrays[(step + 1) % ARRAYS].view,
                       sizeof(gw_view)));
    }
    MUST(gw_release(plan));
    MUST(gw_stream_synchronize(stream));
    for (int i = 0; i < ARRAYS; i++) {
        for (int cell = 0; cell < CELLS; cell++)
            write_numbers(&arrays[i], cell, 1, worlds[i].cells[world_rank][cell]);
        FINISH(&arrays[i]);
    }
    MUST(gw_stream_destroy(stream));
}

/* Link n leads n - 1 ranks up. Its receives repeat, and overlap what is sent. */
enum { LINKS = 3 };

static int32_t sent_cell(int link, int i)
{
    return (7 * i + link) % CELLS;
}

static int32_t summed_cell(int link, int i)
{
    return (i * i + link) % CELLS;
}

static int32_t peer_of(int32_t rank, int link)
{
    return (rank + link - 1 + world_size) % world_size;
}

static gw_request make_sums(const gw_view *view)
{
    int32_t cells[LINKS][2][LISTED];
    gw_view lists[LINKS][2];
    gw_indices indices[LINKS][2];
    gw_link links[LINKS];
    gw_request plan;
    for (int n = 0; n < LINKS; n++) {
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < LISTED; i++)
                cells[n][side][i] = side ? summed_cell(n, i) : sent_cell(n, i);
            lists[n][side] = host_view(cells[n][side], GW_I32, LISTED);
            indices[n][side] = (gw_indices){sizeof(gw_indices), .list = &lists[n][side]};
        }
        links[n] = (gw_link){sizeof(gw_link), peer_of(world_rank, n), view,          view, n,
                             LINKS - 1 - n,   &indices[n][0],         &indices[n][1]};
    }
    MUST(gw_combine_init(LINKS, links, sizeof *links, GW_SUM, GW_ANY_TAG, asking(), &plan));
    return plan;
}

static void sum_serially(world *after, const world *before)
{
    for (int32_t rank = 0; rank < world_size; rank++)
        for (int n = 0; n < LINKS; n++)
            for (int i = 0; i < LISTED; i++)
                after->cells[rank][summed_cell(n, i)] +=
                    before->cells[peer_of(rank, n)][sent_cell(LINKS - 1 - n, i)];
}

UNIT(lists_are_summed_on_the_stream)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++)
        check_steps((subject){make_sums, sum_serially}, CONTIGUOUS, true);
}

UNIT(rank_whose_host_must_do_the_sums_takes_the_usual_path)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++) {
        asking();
        MUST(gw_configure("kernels", world_rank == 0 ? "off" : NULL));
        check_steps((subject){make_sums, sum_serially}, CONTIGUOUS, false);
        MUST(gw_configure("kernels", NULL));
    }
}

static int64_t shift;

static gw_request make_shift(const gw_view *view)
{
    gw_box have = {sizeof have, 1, view, {(int64_t)world_rank * CELLS}};
    gw_box want = {sizeof want, 1, view, {have.first[0] + shift}};
    gw_request plan;
    MUST(gw_redistribute_init(1, &have, &want, sizeof have, 1,
                              &(int64_t){(int64_t)world_size * CELLS}, 0, GW_ANY_TAG, asking(),
                              &plan));
    return plan;
}

static void shift_serially(world *after, const world *before)
{
    for (int64_t at = 0; at < (int64_t)world_size * CELLS; at++)
        after->cells[at / CELLS][at % CELLS] =
            before->cells[(at + shift) / CELLS % world_size][(at + shift) % CELLS];
}

/* By a whole block, RCCL receives straight into the array. */
UNIT(boxes_shift_in_place)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++)
        for (shift = CELLS / 2; shift < (int64_t)2 * CELLS; shift += CELLS / 2) {
            check_steps((subject){make_shift, shift_serially}, CONTIGUOUS, true);
            check_steps((subject){make_shift, shift_serially}, STEPPED, true);
        }
}

static const field_shape shape = {.type = GW_F64, .width = {1, 2}, .seed = 2};
enum { FLAGS = GW_HALO_X | GW_HALO_Y | GW_HALO_CORNERS };

static void fill_halo(const grid *g, array *a, int step, gw_request plan, gw_stream stream)
{
    gw_field field = field_describe(&shape, a);
    field_write_before(g, &shape, FLAGS, step, a);
    array_upload_on(a, stream);
    field_write_after(g, &shape, FLAGS, step, a);
    MUST(plan ? gw_enqueue(plan, stream, NULL)
              : gw_halo_update(1, &field, sizeof field, FLAGS, g->comm, stream));
    CHECK_EQ(strcmp(query("protocol"), protocol) == 0, plan != GW_NULL);
}

UNIT(halo_update_follows_its_arrays_between_enqueued_steps_and_sets_nothing_up)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int p = 0; with_protocol(p); p++) {
        MUST(gw_configure("route", protocol));
        grid g = new_grid(2, (int32_t[]){world_size, 1}, 3);
        array arrays[ARRAYS + 1];
        gw_request plan;
        for (int i = 0; i <= ARRAYS; i++)
            arrays[i] = field_new(&g, &shape, GW_MEMORY_DEVICE);
        sim.reset_counters();
        fill_halo(&g, &arrays[1], 0, GW_NULL, stream);
        CHECK_EQ(sim.counter("calls.ncclCommInitRank"), 0);
        gw_field field = field_describe(&shape, &arrays[ARRAYS]);
        MUST(gw_halo_init(1, &field, sizeof field, FLAGS, GW_ANY_TAG, g.comm, &plan));
        CHECK_EQ(sim.counter("calls.ncclCommInitRank"), protocol_number() == GW_PROTOCOL_RCCL);
        for (int step = 1; step <= STEPS; step++) {
            fill_halo(&g, &arrays[ARRAYS], step, plan, stream);
            fill_halo(&g, &arrays[step % ARRAYS], step, GW_NULL, stream);
            CHECK_ARRAY(&arrays[step % ARRAYS]);
            CHECK_ARRAY(&arrays[ARRAYS]);
        }
        MUST(gw_release(plan));
        MUST(gw_release(g.comm));
        MUST(gw_configure("route", NULL));
        for (int i = 0; i <= ARRAYS; i++)
            array_free(&arrays[i]);
    }
    MUST(gw_stream_destroy(stream));
}
