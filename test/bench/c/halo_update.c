/* Halos in one call, against the run of a plan. Both swap between two sets of fields, or neither.
 */
#include "fields.h"
#include "rows.h"

typedef struct steps {
    fields sets[2];
    gw_view views[2][FIELDS];
    gw_field lists[2][FIELDS];
    gw_request plans[2];
    gw_comm grid;
    int now, swaps;
} steps;

static void by_one_call(void *work)
{
    steps *s = work;
    MUST(gw_halo_update(FIELDS, s->lists[s->now ^= s->swaps], sizeof(gw_field),
                        GW_HALO_XYZ | GW_HALO_CORNERS, s->grid, GW_STREAM_NONE));
}

static void by_plan(void *work)
{
    steps *s = work;
    MUST(gw_run(s->plans[s->now ^= s->swaps], GW_STREAM_NONE, NULL));
}

static void spoil(void *work)
{
    steps *s = work;
    spoil_halos(&s->sets[0]);
    spoil_halos(&s->sets[1]);
}

static bool is_right(void *work)
{
    steps *s = work;
    return halos_are_filled(&s->sets[s->now]);
}

static void compare(const char *edge, bool swaps)
{
    steps s = {.swaps = swaps};
    MUST(gw_cart_create(GW_COMM_WORLD, AXES, grid_dims, grid_periodic, 0, &s.grid));
    for (int set = 0; set < 2; set++) {
        fields *f = &s.sets[set];
        *f = fields_new(edge);
        s.plans[set] = fields_plan(f, f->cells, GW_MEMORY_HOST);
        for (int i = 0; i < FIELDS; i++) {
            gw_view *view = &s.views[set][i];
            MUST(gw_view_dense(f->cells[i], GW_F64, AXES, (int64_t[]){f->n, f->n, f->n}, view));
            view->memory = GW_MEMORY_HOST;
            s.lists[set][i] = (gw_field){sizeof(gw_field), .view = view, .width = {1, 1, 1}};
        }
    }
    measure(
        &(contest){spoil, is_right, {{"gangway", by_one_call, &s, 0}, {"plan", by_plan, &s, 0}}});
    for (int set = 0; set < 2; set++) {
        MUST(gw_release(s.plans[set]));
        fields_free(&s.sets[set]);
    }
    MUST(gw_release(s.grid));
}

void row_halo_update(const char *edge)
{
    compare(edge, false);
}

void row_halo_update_swapped(const char *edge)
{
    compare(edge, true);
}
