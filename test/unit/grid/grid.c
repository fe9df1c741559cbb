#include "grid.h"

grid new_grid(int32_t axes, const int32_t *dims, int periodic)
{
    grid g = {.axes = axes};
    int32_t rest = world_rank;
    for (int axis = axes - 1; axis >= 0; axis--) {
        g.dims[axis] = dims[axis];
        g.periodic[axis] = periodic >> axis & 1;
        g.coords[axis] = rest % dims[axis];
        rest /= dims[axis];
    }
    MUST(gw_cart_create(WORLD, axes, g.dims, g.periodic, 0, &g.comm));
    return g;
}

static int64_t overlap_of(const field_shape *shape, int axis)
{
    return shape->overlap[axis] ? shape->overlap[axis] : 2 * shape->width[axis];
}

/*
 * How far the global index moves on across the rank at `coord`. It can be as little as the width.
 * It is odd, so that no two fields look like one grid with an undeclared stagger.
 */
static int64_t advance(const field_shape *shape, int axis, int coord)
{
    return (shape->width[axis] +
            (int64_t)(scramble(shape->seed + (uint64_t)(16 * axis + coord)) % 3)) |
           1;
}

static int64_t global_index(const grid *g, const field_shape *shape, int axis, int64_t local)
{
    int64_t period = 0;
    for (int coord = 0; coord < g->dims[axis]; coord++) {
        local += coord < g->coords[axis] ? advance(shape, axis, coord) : 0;
        period += advance(shape, axis, coord);
    }
    return g->periodic[axis] && period > 0 ? local % period : local;
}

array field_new(const grid *g, const field_shape *shape, gw_memory memory)
{
    gw_view view = {.type = shape->type, .axes = shape->leading + g->axes + shape->trailing};
    view.bytes = type_size(shape->type);
    for (int turn = 0; turn < view.axes; turn++) {
        int k = shape->last_axis_fastest ? view.axes - 1 - turn : turn;
        int axis = k - shape->leading;
        bool is_split = axis >= 0 && axis < g->axes;
        view.extent[k] =
            is_split ? advance(shape, axis, g->coords[axis]) + overlap_of(shape, axis) : 2 + k % 2;
        view.stride[k] = view.bytes;
        view.bytes *= view.extent[k];
    }
    array a = array_new(memory, view);
    array_wrap(&a);
    return a;
}

gw_field field_describe(const field_shape *shape, const array *a)
{
    gw_field field = {.size = sizeof field, .first_axis = shape->leading, .view = &a->view};
    memcpy(field.width, shape->width, sizeof field.width);
    memcpy(field.overlap, shape->overlap, sizeof field.overlap);
    return field;
}

typedef struct cell {
    uint64_t key; /* of its global indices */
    int halos;    /* along how many exchanged axes it belongs to a neighbour */
} cell;

static cell locate(const grid *g, const field_shape *shape, int32_t flags, const gw_view *view,
                   int64_t element)
{
    cell c = {shape->seed, 0};
    for (int k = 0; k < view->axes; element /= view->extent[k++]) {
        int64_t index = element % view->extent[k];
        int axis = k - shape->leading;
        if (axis >= 0 && axis < g->axes) {
            bool below = index < shape->width[axis] && (g->periodic[axis] || g->coords[axis] > 0);
            bool above = index >= view->extent[k] - shape->width[axis] &&
                         (g->periodic[axis] || g->coords[axis] < g->dims[axis] - 1);
            c.halos += (flags >> axis & 1) && (below || above);
            index = global_index(g, shape, axis, index);
        }
        c.key = scramble(c.key + (uint64_t)index);
    }
    return c;
}

static void write_cell(array *a, int64_t element, uint64_t key, int step)
{
    const uint64_t bits[2] = {scramble(key + (uint64_t)step), key};
    memcpy(array_at(a, element), bits, (size_t)type_size(a->view.type));
}

void field_write_before(const grid *g, const field_shape *shape, int32_t flags, int step, array *a)
{
    for (int64_t i = 0; i < a->count; i++) {
        cell c = locate(g, shape, flags, &a->view, i);
        write_cell(a, i, c.halos ? scramble((uint64_t)(i * MAX_RANKS + world_rank)) : c.key, step);
    }
}

void field_write_after(const grid *g, const field_shape *shape, int32_t flags, int step, array *a)
{
    for (int64_t i = 0; i < a->count; i++) {
        cell c = locate(g, shape, flags, &a->view, i);
        if (c.halos == 1 || (c.halos > 1 && (flags & GW_HALO_CORNERS)))
            write_cell(a, i, c.key, step);
    }
}

void run_plan(gw_request plan, call_mode mode, gw_stream stream)
{
    driver d = new_driver(mode, stream);
    d.persistent = plan;
    MUST(driver_run(&d));
    MUST(driver_wait(&d));
}
