/* A halo plan, against the two usual ways of filling corners with subarray datatypes. */
#include "fields.h"
#include "rows.h"

#include <stddef.h>

enum { FACES = 2 * AXES, NEIGHBOURS = 26 };

/* What goes in one direction, and what comes from the opposite one. */
typedef struct shift {
    int source, dest;
    MPI_Datatype send, recv;
} shift;

typedef struct halos {
    fields f;
    MPI_Comm grid;
    shift faces[FACES], neighbours[NEIGHBOURS];
    gw_request plan;
} halos;

/* Axes before `whole` include their halos, which carries the corners along. */
static shift new_shift(const halos *h, const int *step, int whole)
{
    int n = h->f.n;
    int extents[AXES], from[AXES], to[AXES], source[AXES], dest[AXES];
    for (int a = 0; a < AXES; a++) {
        int first = a < whole ? 0 : 1;
        extents[a] = step[a] ? 1 : n - 2 * first;
        from[a] = step[a] > 0 ? n - 2 : first;
        to[a] = step[a] > 0 ? 0 : step[a] < 0 ? n - 1 : first;
        source[a] = h->f.coords[a] - step[a];
        dest[a] = h->f.coords[a] + step[a];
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
        MPI_Irecv(h->f.cells[tag % FIELDS], 1, s->recv, s->source, tag, h->grid,
                  &requests[posted++]);
    }
    for (int tag = 0; tag < count * FIELDS; tag++) {
        const shift *s = &shifts[tag / FIELDS];
        MPI_Isend(h->f.cells[tag % FIELDS], 1, s->send, s->dest, tag, h->grid, &requests[posted++]);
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

static void make_shifts(halos *h)
{
    MPI_Cart_create(MPI_COMM_WORLD, AXES, grid_dims, grid_periodic, 0, &h->grid);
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
    halos h = {.f = fields_new(edge)};
    h.plan = fields_plan(&h.f, h.f.cells, GW_MEMORY_HOST);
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
    fields_free(&h.f);
}
