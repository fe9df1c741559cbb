/* Seeded random decompositions, in each mode and each kind of memory. */
#include <stdlib.h>

#include "mpispy.h"
#include "scene.h"

static void play(purpose what)
{
    const uint64_t scenes = getenv("GANGWAY_TEST_THOROUGH") ? 400 : 12;
    gw_stream stream = gpu_count > 0 ? new_stream() : READY;
    for (uint64_t seed = 0; seed < scenes; seed++) {
        scene s;
        gw_request plan = GW_NULL;
        scene_open(&s, seed * 101 + 1000003 * (uint64_t)(what + PURPOSES * world_size), what);
        MUST(scene_plan(&s, &plan));
        for (int step = 0; step < 4; step++) {
            check_step("scene %d, step %d", (int)seed, step);
            if (step == 3)
                scene_rebind(&s, plan);
            scene_fill(&s, step, stream);
            run_in_turn(plan, step + (int)seed, stream);
            scene_check(&s);
        }
        MUST(gw_release(plan));
        scene_close(&s);
    }
    if (gpu_count > 0)
        MUST(gw_stream_destroy(stream));
}

UNIT(halos_of_any_width_on_uneven_blocks)
{
    play(HALO);
}

UNIT(pencils_along_any_axes_into_permuted_views)
{
    play(PENCILS);
}

UNIT(gathers)
{
    play(GATHER);
}

UNIT(scatters)
{
    play(SCATTER);
}

UNIT(changes_of_decomposition)
{
    play(RECUT);
}

UNIT(wanted_boxes_anywhere)
{
    play(ANYWHERE);
}

/* Each rank has 2 x 3 elements of a ring and wants all, twice over, in each of two fields. */
UNIT(a_run_takes_two_launches_and_at_most_one_message_for_each_peer)
{
    NEED_SIM();
    array arrays[2];
    gw_view inner[2];
    gw_box have[2];
    gw_box want[2];
    const int64_t period[] = {2, 3 * (int64_t)world_size};
    gw_request plan = GW_NULL;
    for (int i = 0; i < 2; i++) {
        gw_view shape = {
            .type = GW_I32, .axes = 2, .extent = {4, 2 * period[1]}, .stride = {4, 16}};
        shape.bytes = 16 * shape.extent[1];
        arrays[i] = array_new(GW_MEMORY_DEVICE, shape);
        array_wrap(&arrays[i]);
        inner[i] = arrays[i].view;
        MUST(gw_view_slice(&inner[i], 0, 1, 2, 1));
        MUST(gw_view_slice(&inner[i], 1, 3 * (int64_t)world_rank, 3, 1));
        have[i] = (gw_box){sizeof(gw_box), 2, &inner[i], {0, 3 * (int64_t)world_rank}};
        want[i] = (gw_box){sizeof(gw_box), 2, &arrays[i].view, {-1, 0}};
    }
    MUST(gw_redistribute_init(2, have, want, sizeof(gw_box), 2, period, 0, GW_ANY_TAG, WORLD,
                              &plan));
    for (int warming = 0; warming < 2; warming++)
        MUST(gw_run(plan, NULL, NULL));
    sim.reset_counters();
    mpi_spy.sends = 0;
    MUST(gw_run(plan, NULL, NULL));
    CHECK(sim.counter("launches") > 0 && sim.counter("launches") <= 2);
    CHECK_EQ(sim.counter("allocations"), 0);
    CHECK(mpi_spy.sends <= world_size);
    MUST(gw_release(plan));
    array_free(&arrays[0]);
    array_free(&arrays[1]);
}
