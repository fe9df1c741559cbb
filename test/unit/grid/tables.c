/* Plans with more views than the pack kernel's arguments can describe. */
#include <stdlib.h>

#include "grid.h"

enum { FIELDS = 4, FLAGS = GW_HALO_XYZ | GW_HALO_CORNERS, WARM_UP = 3, STEPS = 4 };

static const field_shape shape = {.type = GW_F64, .width = {1, 2, 1}, .seed = 1};

/* Each step is followed by a swap with the other set of arrays. Counts after the warm-up. */
static int64_t copies_in_steps(const grid *g, int fields, call_mode mode)
{
    array arrays[2][FIELDS];
    gw_view views[2][FIELDS];
    gw_field described[FIELDS];
    gw_request plan = GW_NULL;
    gw_stream stream = new_stream();
    for (int i = 0; i < 2 * fields; i++) {
        arrays[i % 2][i / 2] = field_new(g, &shape, GW_MEMORY_DEVICE);
        views[i % 2][i / 2] = arrays[i % 2][i / 2].view;
        described[i / 2] = field_describe(&shape, &arrays[0][i / 2]);
    }
    MUST(gw_halo_init(fields, described, sizeof *described, FLAGS, 0, g->comm, &plan));

    int64_t copies = 0;
    for (int step = 0; step < WARM_UP + STEPS; step++) {
        array *now = arrays[step % 2];
        for (int i = 0; i < fields; i++) {
            field_write_before(g, &shape, FLAGS, step * FIELDS + i, &now[i]);
            array_upload(&now[i]);
            field_write_after(g, &shape, FLAGS, step * FIELDS + i, &now[i]);
        }
        sim.reset_counters();
        if (mode == BLOCKING)
            MUST(gw_run(plan, stream, NULL));
        else
            run_plan(plan, mode, stream);
        MUST(gw_stream_synchronize(stream));
        MUST(gw_rebind(plan, fields, views[step % 2], views[1 - step % 2], sizeof(gw_view)));
        CHECK_EQ(sim.counter("launches"), 2);
        if (step >= WARM_UP) {
            copies += sim.counter("copies");
            CHECK_EQ(sim.counter("allocations"), 0);
        }
        for (int i = 0; i < fields; i++)
            CHECK_ARRAY(&now[i]);
    }

    MUST(gw_release(plan));
    for (int i = 0; i < 2 * fields; i++)
        array_free(&arrays[i % 2][i / 2]);
    MUST(gw_stream_destroy(stream));
    return copies;
}

static int64_t scratch_in_use(void)
{
    MUST(gw_progress()); /* which closes the plans that were released */
    MUST(gw_scratch_trim());
    return strtoll(query("scratch.bytes"), NULL, 10);
}

UNIT(step_of_many_fields_has_the_copies_of_one_and_a_trim_frees_all)
{
    NEED_SIM();
    static const call_mode modes[] = {BLOCKING, PERSISTENT, PERSISTENT_ENQUEUED};
    grid g = new_grid(3, (int32_t[]){2, 2, 1}, 7);
    int64_t before = scratch_in_use();
    for (int i = 0; i < LENGTH(modes) && in_mode(modes[i]); i++) {
        int64_t of_one = copies_in_steps(&g, 1, modes[i]);
        CHECK_EQ(copies_in_steps(&g, FIELDS, modes[i]), of_one);
    }
    CHECK_EQ(scratch_in_use(), before);
    MUST(gw_release(g.comm));
}
