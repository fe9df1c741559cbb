/* What an exchange costs once it has run before, by the simulated device's counters. */
#include "grid.h"
#include "mpispy.h"

enum { FIELDS = 2, STEPS = 8, FLAGS = GW_HALO_XYZ | GW_HALO_CORNERS };

static const field_shape shape = {.type = GW_F64, .width = {1, 2, 1}, .seed = 1};

/* Two fields that trade places in every step, as a solver's old and new values do. */
typedef struct solver {
    grid grid;
    gw_stream stream;
    array arrays[FIELDS];
    gw_request plan;
} solver;

static solver new_solver(void)
{
    solver s = {new_grid(3, (int32_t[]){2, 2, 1}, 7), new_stream(), {{.count = 0}}, GW_NULL};
    for (int i = 0; i < FIELDS; i++)
        s.arrays[i] = field_new(&s.grid, &shape, GW_MEMORY_DEVICE);
    gw_field field = field_describe(&shape, &s.arrays[0]);
    MUST(gw_halo_init(1, &field, sizeof field, FLAGS, 0, s.grid.comm, &s.plan));
    return s;
}

static void take_steps(solver *s, call_mode mode, int first)
{
    for (int step = first; step < first + STEPS; step++) {
        array *now = &s->arrays[step % FIELDS];
        field_write_before(&s->grid, &shape, FLAGS, step, now);
        array_upload_on(now, s->stream);
        field_write_after(&s->grid, &shape, FLAGS, step, now);
        if (mode == PERSISTENT)
            run_plan(s->plan, mode, s->stream);
        else
            MUST(gw_enqueue(s->plan, s->stream, NULL));
        MUST(gw_rebind(s->plan, 1, &now->view, &s->arrays[(step + 1) % FIELDS].view,
                       sizeof(gw_view)));
    }
}

static void check_cost_and_finish(solver *s)
{
    CHECK_EQ(sim.counter("allocations"), 0);
    CHECK_EQ(sim.counter("frees"), 0);
    CHECK_EQ(sim.counter("device_syncs"), 0);
    CHECK_EQ(sim.counter("launches"), 2 * STEPS);
    MUST(gw_release(s->plan));
    for (int i = 0; i < FIELDS; i++)
        FINISH(&s->arrays[i]);
    MUST(gw_stream_destroy(s->stream));
    MUST(gw_release(s->grid.comm));
}

UNIT(halo_step_allocates_nothing_and_never_synchronises_the_device)
{
    NEED_SIM();
    for (call_mode mode = PERSISTENT; in_mode(mode); mode = next_plan_mode(mode)) {
        solver s = new_solver();
        /* The host gets as far ahead while warming up as it ever can. */
        bool runs_ahead = mode_is_enqueued(mode) && mode_returns_at_once(mode);
        if (runs_ahead)
            sim.stream_hold(s.stream);
        take_steps(&s, mode, 0);
        if (runs_ahead)
            sim.stream_release(s.stream);
        MUST(gw_stream_synchronize(s.stream));
        sim.reset_counters();
        take_steps(&s, mode, STEPS);
        MUST(gw_stream_synchronize(s.stream));
        check_cost_and_finish(&s);
    }
}

UNIT(enqueued_halo_step_makes_no_host_wait)
{
    NEED_HELD_STREAMS();
    solver s = new_solver();
    for (int round = 0; round < 2; round++) {
        MUST(gw_stream_synchronize(s.stream));
        sim.reset_counters();
        sim.stream_hold(s.stream);
        take_steps(&s, PERSISTENT_ENQUEUED, round * STEPS);
        sim.stream_release(s.stream);
        watch_until_idle(s.stream);
    }
    CHECK_EQ(sim.counter("host_waits"), 0);
    check_cost_and_finish(&s);
}

/* Blocks that changed sides would put each receive into cache lines that the peer has just read. */
UNIT(each_side_of_a_sendrecv_keeps_its_scratch_block)
{
    NEED_SIM();
    array send = numbers_in(GW_MEMORY_DEVICE, REVERSED, 100, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, REVERSED, 100, 0);
    const void *block = NULL;
    for (int step = 0; step < STEPS; step++) {
        mpi_spy.count = 0;
        swap_with_peer(&send, &recv, NULL);
        CHECK_EQ(mpi_spy.count, 2);
        CHECK(step == 0 || mpi_spy.pointers[0] == block);
        block = mpi_spy.pointers[0];
    }
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}
