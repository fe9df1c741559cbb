/*
 * Halos on seeded random grids, by a plan that is pointed at new arrays and by the one call. The
 * reference is one global array for each field, of which every rank's is a window.
 */
#include "grid.h"

enum { CASES = 40, MOST_FIELDS = 3, MOST_COORDS = 4, VIEW_AXES = GW_HALO_AXES + 1, LACKS = -1 };

typedef struct recipe {
    gw_type type;
    int axes;
    int grid_axis[VIEW_AXES]; /* that each of its axes lies along, or LACKS */
    int stagger[GW_HALO_AXES], layers[GW_HALO_AXES];
    bool infers;
} recipe;

typedef struct problem {
    grid grid;
    int cells[GW_HALO_AXES][MOST_COORDS]; /* how far the global index moves on across each rank */
    int width[GW_HALO_AXES], overlap[GW_HALO_AXES];
    int32_t flags;
    int count;
    recipe fields[MOST_FIELDS];
} problem;

static int draw(uint64_t *chance, int choices)
{
    *chance = scramble(*chance);
    return (int)(*chance % (uint64_t)choices);
}

static recipe draw_recipe(uint64_t *chance, const problem *p)
{
    static const gw_type types[] = {GW_F64, GW_I16, GW_OPAQUE(3)};
    recipe r = {.type = types[draw(chance, LENGTH(types))], .infers = draw(chance, 2)};
    int kept = draw(chance, p->grid.axes);
    for (int g = 0; g < p->grid.axes; g++) {
        if (g == kept || draw(chance, 4) > 0)
            r.grid_axis[r.axes++] = g;
        r.stagger[g] = r.infers && g != kept ? draw(chance, 3) - 1 : draw(chance, 2);
        r.layers[g] = 1 + draw(chance, p->width[g]);
    }
    if (draw(chance, 2))
        r.grid_axis[r.axes++] = LACKS;
    for (int k = r.axes - 1; k > 0; k--) {
        int other = draw(chance, k + 1);
        int moved = r.grid_axis[k];
        r.grid_axis[k] = r.grid_axis[other];
        r.grid_axis[other] = moved;
    }
    return r;
}

static problem draw_problem(uint64_t chance)
{
    int32_t axes = 1 + draw(&chance, GW_HALO_AXES);
    int32_t dims[GW_HALO_AXES] = {1, 1, 1};
    for (int32_t turn = 0, left = MOST_COORDS, g = draw(&chance, axes); turn < axes; turn++) {
        dims[g] = turn == 0 ? 2 + draw(&chance, 3) : left;
        left /= dims[g];
        g = (g + 1) % axes;
    }
    problem p = {new_grid(axes, dims, draw(&chance, 8)), .count = 1 + draw(&chance, MOST_FIELDS)};
    p.flags = draw(&chance, 4) > 0 ? GW_HALO_XYZ : 1 + draw(&chance, GW_HALO_XYZ);
    p.flags |= draw(&chance, 2) ? GW_HALO_CORNERS : 0;
    p.flags |= draw(&chance, 4) ? 0 : GW_HALO_ROW_MAJOR;
    for (int g = 0; g < axes; g++) {
        p.width[g] = 1 + draw(&chance, 3);
        p.overlap[g] = 2 * p.width[g] + (draw(&chance, 4) == 0);
        for (int coord = 0; coord < dims[g]; coord++)
            p.cells[g][coord] = p.width[g] + draw(&chance, 3);
    }
    for (int f = 0; f < p.count; f++)
        p.fields[f] = draw_recipe(&chance, &p);
    return p;
}

static int grid_size(const problem *p, int g)
{
    return p->cells[g][p->grid.coords[g]] + p->overlap[g];
}

static array new_array(const problem *p, const recipe *r)
{
    gw_view view = {.type = r->type, .axes = r->axes, .bytes = type_size(r->type)};
    for (int k = 0; k < r->axes; k++) {
        int g = r->grid_axis[k];
        view.extent[k] = g == LACKS ? 2 : grid_size(p, g) + r->stagger[g];
        view.stride[k] = view.bytes;
        view.bytes *= view.extent[k];
    }
    array a = array_new(usual_memory, view);
    array_wrap(&a);
    return a;
}

static gw_field describe(const problem *p, const recipe *r, const array *a)
{
    gw_field field = {sizeof field, .view = &a->view, .mapped = 1};
    for (int g = 0; g < p->grid.axes; g++) {
        field.width[g] = p->width[g];
        field.overlap[g] = p->overlap[g] + (r->infers ? 0 : r->stagger[g]);
        field.layers[g] = r->layers[g];
        field.grid_size[g] = r->infers ? grid_size(p, g) : 0;
        field.axis[g] = GW_UNDEFINED;
        for (int k = 0; k < r->axes; k++)
            field.axis[g] = r->grid_axis[k] == g ? k : field.axis[g];
    }
    return field;
}

static int64_t global_index(const problem *p, int g, int64_t index)
{
    int64_t period = 0;
    for (int coord = 0; coord < p->grid.dims[g]; coord++) {
        index += coord < p->grid.coords[g] ? p->cells[g][coord] : 0;
        period += p->cells[g][coord];
    }
    return p->grid.periodic[g] && period > 0 ? index % period : index;
}

/* 1 for the innermost layer of a halo that a neighbour could fill, and so on; otherwise 0. */
static int64_t depth(const problem *p, const recipe *r, int g, int64_t index, int64_t extent)
{
    const grid *on = &p->grid;
    if (!(p->flags >> g & 1) || p->overlap[g] + r->stagger[g] < 2 * p->width[g])
        return 0;
    if (index < p->width[g] && (on->periodic[g] || on->coords[g] > 0))
        return p->width[g] - index;
    if (index >= extent - p->width[g] && (on->periodic[g] || on->coords[g] < on->dims[g] - 1))
        return index - (extent - p->width[g]) + 1;
    return 0;
}

/* Write the global array's values, except in the halos, or in those that are to stay as they are.
 */
static void write_image(const problem *p, const recipe *r, uint64_t step, bool exchanged, array *a)
{
    for (int64_t i = 0; i < a->count; i++) {
        /* Along an axis that it lacks, each rank has a field of its own. */
        int64_t global[VIEW_AXES] = {p->grid.coords[0], p->grid.coords[1], p->grid.coords[2]};
        int halos = 0;
        bool too_deep = false;
        for (int64_t k = 0, rest = i; k < r->axes; rest /= a->view.extent[k++]) {
            int64_t index = rest % a->view.extent[k];
            int g = r->grid_axis[k];
            global[g == LACKS ? GW_HALO_AXES : g] = g == LACKS ? index : global_index(p, g, index);
            int64_t layer = g == LACKS ? 0 : depth(p, r, g, index, a->view.extent[k]);
            halos += layer > 0;
            too_deep |= layer > 0 && layer > r->layers[g];
        }
        uint64_t value = step;
        for (int g = 0; g < VIEW_AXES; g++)
            value = scramble(value + (uint64_t)global[g]);
        if (halos > 0 && (!exchanged || too_deep || (halos > 1 && !(p->flags & GW_HALO_CORNERS))))
            value = scramble((uint64_t)(i * MAX_RANKS + world_rank));
        memcpy(array_at(a, i), &value, (size_t)type_size(r->type));
    }
}

enum { BY_PLAN, BY_REPOINTED_PLAN, BY_FIRST_CALL, BY_LATER_CALL, WAYS };

static void check_problem(const problem *p)
{
    array arrays[WAYS][MOST_FIELDS];
    gw_request plan = GW_NULL;
    for (int way = 0; way < WAYS; way++) {
        gw_field fields[MOST_FIELDS];
        gw_view views[MOST_FIELDS];
        for (int f = 0; f < p->count; f++) {
            array *a = &arrays[way][f];
            *a = new_array(p, &p->fields[f]);
            write_image(p, &p->fields[f], (uint64_t)way * MOST_FIELDS + (uint64_t)f, false, a);
            array_upload_on(a, NULL);
            write_image(p, &p->fields[f], (uint64_t)way * MOST_FIELDS + (uint64_t)f, true, a);
            fields[f] = describe(p, &p->fields[f], a);
            views[f] = a->view;
        }
        if (way == BY_PLAN)
            MUST(gw_halo_init(p->count, fields, sizeof *fields, p->flags, GW_ANY_TAG, p->grid.comm,
                              &plan));
        if (way == BY_REPOINTED_PLAN)
            MUST(gw_rebind(plan, p->count, NULL, views, sizeof *views));
        MUST(way < BY_FIRST_CALL
                 ? gw_run(plan, NULL, NULL)
                 : gw_halo_update(p->count, fields, sizeof *fields, p->flags, p->grid.comm, NULL));
    }
    MUST(gw_release(plan));
    if (sim.version) /* a plan that moves nothing need not wait for the uploads */
        MUST(gw_stream_synchronize(NULL));
    for (int way = 0; way < WAYS; way++)
        for (int f = 0; f < p->count; f++)
            FINISH(&arrays[way][f]);
}

UNIT(random_grids_agree_with_one_global_array)
{
    gw_memory usual = usual_memory;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        check_step("seed %d", (int)seed);
        usual_memory = seed % 2 ? GW_MEMORY_HOST : usual;
        problem p = draw_problem(seed);
        if (p.grid.comm)
            check_problem(&p);
        MUST(gw_release(p.grid.comm));
    }
    usual_memory = usual;
}
