/* What a step costs, where all ranks enqueue it. */
#include "grid/grid.h"
#include "ring.h"

enum { FIELDS = 2, STEPS = 6, FLAGS = GW_HALO_XYZ | GW_HALO_CORNERS };

static const field_shape shape = {.type = GW_F64, .width = {1, 2, 1}, .seed = 1};

/* Each rank is its own neighbour along the last axis. */
static grid grid_of_all(void)
{
    bool even = world_size % 2 == 0;
    return new_grid(3, (int32_t[]){even ? world_size / 2 : world_size, even ? 2 : 1, 1}, 5);
}

/* The stream is held while the steps are queued, so a host that waited for it would hang. */
static void step_behind_a_hold(const grid *g, gw_request plan, array *arrays, int first)
{
    gw_stream stream = new_stream();
    sim.stream_hold(stream);
    sim.reset_counters();
    for (int step = first; step < first + STEPS; step++) {
        array *now = &arrays[step % FIELDS];
        field_write_before(g, &shape, FLAGS, step, now);
        array_upload_on(now, stream);
        field_write_after(g, &shape, FLAGS, step, now);
        MUST(gw_enqueue(plan, stream, NULL));
        CHECK_TEXT(query("protocol"), protocol);
        MUST(gw_rebind(plan, 1, &now->view, &arrays[(step + 1) % FIELDS].view, sizeof(gw_view)));
    }
    sim.stream_release(stream);
    watch_until_idle(stream);
    CHECK_EQ(sim.counter("host_waits") + sim.counter("device_syncs"), 0);
    CHECK_EQ(sim.counter("launches"), (protocol_number() == GW_PROTOCOL_HEAP ? 3 : 2) * STEPS);
    for (int i = 0; i < FIELDS; i++)
        CHECK_ARRAY(&arrays[i]);
    MUST(gw_stream_synchronize(stream));
    MUST(gw_stream_destroy(stream));
}

static void check_halo_steps(grid g, int32_t tag)
{
    array arrays[FIELDS];
    gw_request plan;
    gw_route routes[2];
    for (int i = 0; i < FIELDS; i++)
        arrays[i] = field_new(&g, &shape, GW_MEMORY_DEVICE);
    gw_field field = field_describe(&shape, &arrays[0]);
    MUST(gw_halo_init(1, &field, sizeof field, FLAGS, tag, g.comm, &plan));
    MUST(gw_release(g.comm));
    MUST(gw_scratch_trim());
    step_behind_a_hold(&g, plan, arrays, 0);
    step_behind_a_hold(&g, plan, arrays, STEPS);
    CHECK_EQ(sim.counter("copies"), 0);
    CHECK_EQ(sim.counter("allocations"), 0);
    MUST(gw_route_last(&routes[0], &routes[1]));
    CHECK(routes[0] == GW_ROUTE_PACKED && routes[1] == GW_ROUTE_PACKED);
    MUST(gw_release(plan));
    for (int i = 0; i < FIELDS; i++)
        array_free(&arrays[i]);
}

UNIT(halo_step_has_no_copy_and_no_wait_even_after_its_communicator_is_gone)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++) {
        grid g = grid_of_all();
        MUST(gw_comm_set_protocol(g.comm, protocol_number()));
        check_halo_steps(g, GW_ANY_TAG);
    }
}

UNIT(the_setting_does_the_same_and_so_does_a_plan_with_a_tag)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++) {
        MUST(gw_configure("route", protocol));
        check_halo_steps(grid_of_all(), 7);
        MUST(gw_configure("route", NULL));
    }
}

UNIT(it_is_never_used_unasked_nor_by_a_run_that_is_not_enqueued)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++) {
        ring usual = ring_new(WORLD, BOTH_WAYS, GW_MEMORY_DEVICE, GW_ANY_TAG);
        ring asked = ring_new(asking(), BOTH_WAYS, GW_MEMORY_DEVICE, GW_ANY_TAG);
        CHECK(!ring_step(&usual, ENQUEUED, NULL));
        CHECK(!ring_step(&asked, BLOCKING, NULL));
        CHECK(!ring_step(&asked, PERSISTENT, NULL));
        CHECK(ring_step(&asked, ENQUEUED, NULL));
        ring_free(&usual);
        ring_free(&asked);
    }
}

/* Each step's arrival is saved on the stream, since the next one overwrites it. */
UNIT(sender_on_a_one_way_link_overwrites_no_step_that_its_late_receiver_needs)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++) {
        ring r = ring_new(asking(), UPWARDS, GW_MEMORY_DEVICE, GW_ANY_TAG);
        gw_stream stream = new_stream();
        array saved[STEPS];
        for (int i = 0; i < STEPS; i++)
            saved[i] = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, r.recv[BELOW].count, 0);
        for (int i = 0; i < STEPS; i++) {
            ring_fill(&r, stream);
            sim.stream_delay(stream, world_rank == 1 ? LATE_MS : 0);
            MUST(gw_enqueue(r.plan, stream, NULL));
            CHECK_TEXT(query("protocol"), protocol);
            sim.stream_copy(stream, saved[i].data + saved[i].places[0],
                            r.recv[BELOW].data + r.recv[BELOW].places[0],
                            (size_t)saved[i].count * sizeof(int32_t));
        }
        MUST(gw_stream_synchronize(stream));
        for (int i = 0; i < STEPS; i++)
            FINISH_WITH(&saved[i], world_rank ? ring_number(world_rank - 1, ABOVE, i + 1) : 0);
        ring_free(&r);
        MUST(gw_stream_destroy(stream));
    }
}

UNIT(heap_step_waits_for_no_other_host)
{
    NEED_SIM();
    with_protocol(0);
    ring r = ring_new(asking(), BOTH_WAYS, GW_MEMORY_DEVICE, GW_ANY_TAG);
    gw_stream stream = new_stream();
    int32_t token = 0;
    gw_view view = host_view(&token, GW_I32, 1);
    if (world_rank > 0)
        MUST(gw_recv(&view, world_rank - 1, 0, WORLD, READY, NULL));
    for (int i = 0; i < STEPS; i++) {
        ring_fill(&r, stream);
        MUST(gw_enqueue(r.plan, stream, NULL));
        CHECK_TEXT(query("protocol"), "heap");
    }
    if (world_rank + 1 < world_size)
        MUST(gw_send(&view, world_rank + 1, 0, WORLD, READY));
    watch_until_idle(stream);
    ring_check(&r);
    MUST(gw_stream_synchronize(stream));
    ring_free(&r);
    MUST(gw_stream_destroy(stream));
}

UNIT(ranks_without_links_take_no_part_and_collectives_may_come_between)
{
    NEED_THREE_RANKS();
    for (int p = 0; with_protocol(p); p++) {
        gw_comm comm = asking();
        gw_request plan;
        array a = numbers_in(GW_MEMORY_DEVICE, STEPPED, 100, from_rank(world_rank));
        gw_link swap = {sizeof swap, 2 - world_rank, .send = &a.view, .recv = &a.view};
        bool takes_part = world_rank == 0 || world_rank == 2;
        if (takes_part)
            MUST(gw_exchange_init(1, &swap, sizeof swap, GW_ANY_TAG, comm, &plan));
        for (int i = 0; i < 3; i++) {
            sample s = sample_new(AN_ALLTOALL, comm, 6, GW_MEMORY_DEVICE, CONTIGUOUS);
            if (takes_part) {
                MUST(gw_enqueue(plan, NULL, NULL));
                CHECK_TEXT(query("protocol"), protocol);
            }
            sample_run(&s, ENQUEUED, NULL, protocol);
            sample_free(&s);
        }
        MUST(gw_stream_synchronize(NULL));
        FINISH_WITH(&a, from_rank(takes_part ? 2 - world_rank : world_rank));
        if (takes_part)
            MUST(gw_release(plan));
    }
}
