#include "fields.h"

#include <stdlib.h>

const int grid_dims[AXES] = {2, 1, 1};
const int grid_periodic[AXES] = {1, 1, 1};

fields fields_new(const char *edge)
{
    fields f = {.n = (int)parse_size(edge), .coords = {rank}};
    for (int i = 0; i < FIELDS; i++)
        f.cells[i] = zeroed_pages((int64_t)sizeof(double) * f.n * f.n * f.n);
    return f;
}

void fields_free(fields *f)
{
    for (int i = 0; i < FIELDS; i++)
        free(f->cells[i]);
}

/* A cell holds its place in the whole grid. */
static double cell_value(const fields *f, int field, int cell, bool *in_halo)
{
    int64_t place = field;
    *in_halo = false;
    for (int a = 0; a < AXES; a++, cell /= f->n) {
        int index = cell % f->n;
        int length = grid_dims[a] * (f->n - 2);
        *in_halo |= index == 0 || index == f->n - 1;
        place = place * length + (f->coords[a] * (f->n - 2) + index - 1 + length) % length;
    }
    return (double)place;
}

void spoil_halos(void *work)
{
    fields *f = work;
    bool in_halo = false;
    for (int field = 0; field < FIELDS; field++)
        for (int cell = 0; cell < f->n * f->n * f->n; cell++) {
            double value = cell_value(f, field, cell, &in_halo);
            f->cells[field][cell] = in_halo ? SPOILT : value;
        }
}

bool halos_are_filled(void *work)
{
    const fields *f = work;
    bool in_halo = false;
    for (int field = 0; field < FIELDS; field++)
        for (int cell = 0; cell < f->n * f->n * f->n; cell++)
            if (f->cells[field][cell] != cell_value(f, field, cell, &in_halo))
                return false;
    return true;
}

gw_request fields_plan(const fields *f, double *const *arrays, gw_memory memory)
{
    gw_request plan = GW_NULL;
    gw_comm grid = GW_NULL;
    gw_view views[FIELDS];
    gw_field list[FIELDS];
    MUST(gw_cart_create(GW_COMM_WORLD, AXES, grid_dims, grid_periodic, 0, &grid));
    for (int i = 0; i < FIELDS; i++) {
        gw_view *view = &views[i];
        MUST(gw_view_dense(arrays[i], GW_F64, AXES, (int64_t[]){f->n, f->n, f->n}, view));
        MUST(gw_buffer_wrap(view->base, view->bytes, memory, GW_DEVICE_AUTO, 0, NULL,
                            &view->buffer));
        list[i] = (gw_field){.size = sizeof *list, .view = view, .width = {1, 1, 1}};
    }
    MUST(gw_halo_init(FIELDS, list, sizeof *list, GW_HALO_XYZ | GW_HALO_CORNERS, 0, grid, &plan));
    for (int i = 0; i < FIELDS; i++)
        MUST(gw_release(views[i].buffer));
    MUST(gw_release(grid));
    return plan;
}
