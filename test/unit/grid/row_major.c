/* Halos of host arrays in C's order, large enough for their thin faces to be packed in pairs. */
#include "grid.h"

#include <stdlib.h>

enum { N = 34, INNER = N - 2, CELLS = N * N * N };

static double value_at(const grid *g, int cell, bool *in_halo)
{
    const int index[] = {cell / (N * N), cell / N % N, cell % N};
    double value = 0;
    *in_halo = false;
    for (int axis = 0; axis < 3; axis++) {
        int length = g->dims[axis] * INNER;
        *in_halo |= index[axis] == 0 || index[axis] == N - 1;
        value = value * length + (g->coords[axis] * INNER + index[axis] - 1 + length) % length;
    }
    return value;
}

static void check_grid(const grid *g, double *cells, call_mode mode)
{
    bool in_halo = false;
    for (int cell = 0; cell < CELLS; cell++) {
        cells[cell] = value_at(g, cell, &in_halo);
        cells[cell] = in_halo ? -1 : cells[cell];
    }
    gw_view view = host_view(cells, GW_F64, CELLS);
    view.axes = 3;
    for (int axis = 0, step = N * N; axis < 3; axis++, step /= N) {
        view.extent[axis] = N;
        view.stride[axis] = step * (int64_t)sizeof *cells;
    }
    MUST(gw_buffer_wrap(cells, view.bytes, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL, &view.buffer));
    gw_field field = {sizeof field, .view = &view, .width = {1, 1, 1}};
    gw_request plan = GW_NULL;
    MUST(gw_halo_init(1, &field, sizeof field, GW_HALO_XYZ | GW_HALO_CORNERS | GW_HALO_ROW_MAJOR,
                      GW_ANY_TAG, g->comm, &plan));
    if (mode == BLOCKING)
        MUST(gw_run(plan, READY, NULL));
    else
        run_plan(plan, mode, READY);
    int wrong = 0;
    for (int cell = 0; cell < CELLS; cell++)
        wrong += cells[cell] != value_at(g, cell, &in_halo);
    CHECK_EQ(wrong, 0);
    MUST(gw_release(plan));
    MUST(gw_release(view.buffer));
}

UNIT(halos_are_filled_whichever_axes_are_split)
{
    static const int32_t dims[][3] = {{1, 1, 1}, {2, 1, 1}, {1, 1, 2}, {1, 1, 3}, {2, 1, 2}};
    static const call_mode modes[] = {BLOCKING, PERSISTENT, PERSISTENT_ENQUEUED};
    double *cells = allocate(CELLS * sizeof *cells);
    for (int i = 0; i < LENGTH(dims); i++) {
        grid g = new_grid(3, dims[i], 7);
        for (int m = 0; g.comm != GW_NULL && m < LENGTH(modes); m++) {
            check_step("grid %d, mode %d", i, m);
            check_grid(&g, cells, modes[m]);
        }
        MUST(gw_release(g.comm));
    }
    free(cells);
}
