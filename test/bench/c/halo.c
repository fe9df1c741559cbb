/* A halo plan, against the two usual ways of filling corners with subarray datatypes. */
#include "arrays.h"
#include "rows.h"

#include <stdlib.h>

enum { FIELDS = 3, AXES = 3, FACES = 2 * AXES, NEIGHBOURS = 26 };

/* What goes in one direction, and what comes from the opposite one. */
typedef struct shift {
    int source, dest;
    MPI_Datatype send, recv;
} shift;

typedef struct halos {
    int n; /* halos included */
    double *fields[FIELDS];
    MPI_Comm grid;
    int coords[AXES];
    shift faces[FACES], neighbours[NEIGHBOURS];
    gw_request plan;
} halos;

static const int dims[AXES] = {2, 1, 1};
static const int periodic[AXES] = {1, 1, 1};

/* Axes before `whole` include their halos, which carries the corners along. */
static shift new_shift(const halos *h, const int *step, int whole)
{
    int n = h->n;
    int extents[AXES], from[AXES], to[AXES], source[AXES], dest[AXES];
    for (int a = 0; a < AXES; a++) {
        int first = a < whole ? 0 : 1;
        extents[a] = step[a] ? 1 : n - 2 * first;
        from[a] = step[a] > 0 ? n - 2 : first;
        to[a] = step[a] > 0 ? 0 : step[a] < 0 ? n - 1 : first;
        source[a] = h->coords[a] - step[a];
        dest[a] = h->coords[a] + step[a];
    }
    shift s;
    int sizes[AXES] = {n, n, n};
    MPI_Cart_rank(h->grid, source, &s.source);
    MPI_Cart_rank(h->grid, dest, &s.dest);
    MPI_Type_create_subarray(AXES, sizes, extents, from, MPI_ORDER_FORTRAN, MPI_DOUBLE, &s.send);
    MPI_Type_create_subarray(AXES, sizes, extents, to, MPI_ORDER_FORTRAN, MPI_DOUBLE, &s.recv);
    MPI_Type_commit(&s.send);
    MPI_Type_commit(&s.recv);
    return s;
}

static void free_shifts(shift *shifts, int count)
{
    for (int i = 0; i < count; i++) {
        MPI_Type_free(&shifts[i].send);
        MPI_Type_free(&shifts[i].recv);
    }
}

static void exchange(const halos *h, const shift *shifts, int count)
{
    MPI_Request requests[2 * FIELDS * NEIGHBOURS];
    MPI_Status statuses[2 * FIELDS * NEIGHBOURS];
    int posted = 0;
    for (int tag = 0; tag < count * FIELDS; tag++) {
        const shift *s = &shifts[tag / FIELDS];
        MPI_Irecv(h->fields[tag % FIELDS], 1, s->recv, s->source, tag, h->grid,
                  &requests[posted++]);
    }
    for (int tag = 0; tag < count * FIELDS; tag++) {
        const shift *s = &shifts[tag / FIELDS];
        MPI_Isend(h->fields[tag % FIELDS], 1, s->send, s->dest, tag, h->grid, &requests[posted++]);
    }
    MPI_Waitall(posted, requests, statuses);
}

static void axis_by_axis(void *work)
{
    halos *h = work;
    for (int face = 0; face < FACES; face += 2)
        exchange(h, &h->faces[face], 2);
}

static void all_at_once(void *work)
{
    halos *h = work;
    exchange(h, h->neighbours, NEIGHBOURS);
}

static void by_plan(void *work)
{
    halos *h = work;
    MUST(gw_start(h->plan, GW_STREAM_NONE));
    MUST(gw_wait(&h->plan, NULL));
}

/* A cell holds its place in the whole grid. */
static double cell_value(const halos *h, int field, int cell, bool *in_halo)
{
    int64_t place = field;
    *in_halo = false;
    for (int a = 0; a < AXES; a++, cell /= h->n) {
        int index = cell % h->n;
        int length = dims[a] * (h->n - 2);
        *in_halo |= index == 0 || index == h->n - 1;
        place = place * length + (h->coords[a] * (h->n - 2) + index - 1 + length) % length;
    }
    return (double)place;
}

static void spoil_halos(void *work)
{
    halos *h = work;
    bool in_halo = false;
    for (int field = 0; field < FIELDS; field++)
        for (int cell = 0; cell < h->n * h->n * h->n; cell++) {
            double value = cell_value(h, field, cell, &in_halo);
            h->fields[field][cell] = in_halo ? SPOILT : value;
        }
}

static bool halos_are_filled(void *work)
{
    const halos *h = work;
    bool in_halo = false;
    for (int field = 0; field < FIELDS; field++)
        for (int cell = 0; cell < h->n * h->n * h->n; cell++)
            if (h->fields[field][cell] != cell_value(h, field, cell, &in_halo))
                return false;
    return true;
}

static void make_plan(halos *h)
{
    gw_comm grid = GW_NULL;
    gw_view views[FIELDS];
    gw_field fields[FIELDS];
    MUST(gw_cart_create(GW_COMM_WORLD, AXES, dims, periodic, 0, &grid));
    for (int i = 0; i < FIELDS; i++) {
        gw_view *view = &views[i];
        MUST(gw_view_dense(h->fields[i], GW_F64, AXES, (int64_t[]){h->n, h->n, h->n}, view));
        MUST(gw_buffer_wrap(view->base, view->bytes, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL,
                            &view->buffer));
        fields[i] = (gw_field){.size = sizeof *fields, .view = view, .width = {1, 1, 1}};
    }
    MUST(gw_halo_init(FIELDS, fields, sizeof *fields, GW_HALO_XYZ | GW_HALO_CORNERS, 0, grid,
                      &h->plan));
    for (int i = 0; i < FIELDS; i++)
        MUST(gw_release(views[i].buffer));
    MUST(gw_release(grid));
}

static void make_shifts(halos *h)
{
    MPI_Cart_create(MPI_COMM_WORLD, AXES, dims, periodic, 0, &h->grid);
    MPI_Cart_coords(h->grid, rank, AXES, h->coords);
    for (int face = 0; face < FACES; face++) {
        int step[AXES] = {0};
        step[face / 2] = face % 2 ? 1 : -1;
        h->faces[face] = new_shift(h, step, face / 2);
    }
    for (int i = 0; i < NEIGHBOURS; i++) {
        int cell = i < NEIGHBOURS / 2 ? i : i + 1; /* of a 3 x 3 x 3 cube, without its centre */
        h->neighbours[i] = new_shift(h, (int[]){cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1}, 0);
    }
}

void row_halo(const char *edge)
{
    halos h = {.n = (int)parse_size(edge)};
    for (int i = 0; i < FIELDS; i++)
        h.fields[i] = allocate((int64_t)sizeof(double) * h.n * h.n * h.n);
    make_plan(&h);
    make_shifts(&h);
    measure(&(contest){spoil_halos,
                       halos_are_filled,
                       {{"gangway", by_plan, &h, 0},
                        {"axis-by-axis", axis_by_axis, &h, 0},
                        {"all-at-once", all_at_once, &h, 0}}});
    MUST(gw_release(h.plan));
    free_shifts(h.faces, FACES);
    free_shifts(h.neighbours, NEIGHBOURS);
    MPI_Comm_free(&h.grid);
    for (int i = 0; i < FIELDS; i++)
        free(h.fields[i]);
}
