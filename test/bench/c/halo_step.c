/* The halos of three fields that are split across their fastest axis, against an expert's code. */
#include "arrays.h"
#include "rows.h"

#include <stdlib.h>
#include <string.h>

enum { FIELDS = 3, LOW = 0, HIGH = 1, SIDES = 2 };

/* The first axis is periodic. The others are not, and their halos are left alone. */
typedef struct slab {
    int axes, n, planes;
    double *cells[FIELDS];
    int count; /* of one side's message */
    double *outbox[SIDES], *inbox[SIDES];
    MPI_Datatype sends[SIDES], recvs[SIDES];
    gw_request plan;
} slab;

static int64_t cell_count(const slab *s)
{
    return (int64_t)s->n * s->n * (s->axes == 3 ? s->n : 1);
}

/* The first cell of row `row` of plane `plane`, both counted without the halo. */
static int64_t row_start(const slab *s, int plane, int row)
{
    return ((int64_t)(s->axes == 3 ? plane + 1 : 0) * s->n + row + 1) * s->n;
}

/* A cell holds its place in the whole grid. Halo cells that a step fills may be `spoilt`. */
static double cell_value(const slab *s, int field, int64_t cell, bool spoilt)
{
    int64_t x = cell % s->n, y = cell / s->n % s->n, z = cell / s->n / s->n;
    int64_t length = 2 * (int64_t)(s->n - 2);
    bool in_rim = y == 0 || y == s->n - 1 || (s->axes == 3 && (z == 0 || z == s->n - 1));
    if (in_rim || (spoilt && (x == 0 || x == s->n - 1)))
        return SPOILT;
    int64_t place = (rank * (length / 2) + x - 1 + length) % length;
    return (double)(((z * s->n + y) * length + place) * FIELDS + field);
}

static void spoil(void *work)
{
    slab *s = work;
    for (int field = 0; field < FIELDS; field++)
        for (int64_t cell = 0; cell < cell_count(s); cell++)
            s->cells[field][cell] = cell_value(s, field, cell, true);
}

static bool is_filled(void *work)
{
    const slab *s = work;
    for (int field = 0; field < FIELDS; field++)
        for (int64_t cell = 0; cell < cell_count(s); cell++)
            if (s->cells[field][cell] != cell_value(s, field, cell, false))
                return false;
    return true;
}

#define FOR_EACH_ROW(s, statement)                                                                 \
    for (int field = 0, i = 0, n = (s)->n; field < FIELDS; field++)                                \
        for (int plane = 0; plane < (s)->planes; plane++) {                                        \
            double *restrict row = (s)->cells[field] + row_start(s, plane, 0);                     \
            for (int y = 0; y < n - 2; y++, i++, row += n) {                                       \
                statement;                                                                         \
            }                                                                                      \
        }

static void post_receives(slab *s, MPI_Request *requests)
{
    for (int face = LOW; face < SIDES; face++)
        MPI_Irecv(s->inbox[face], s->count, MPI_DOUBLE, peer, face, MPI_COMM_WORLD,
                  &requests[face]);
}

static void send_face(slab *s, int face, MPI_Request *requests)
{
    MPI_Isend(s->outbox[face], s->count, MPI_DOUBLE, peer, !face, MPI_COMM_WORLD,
              &requests[SIDES + face]);
}

/* Each face is on its way while the next is packed. */
static void face_by_face(void *work)
{
    slab *s = work;
    MPI_Request requests[2 * SIDES];
    MPI_Status statuses[2 * SIDES];
    post_receives(s, requests);
    for (int face = LOW; face < SIDES; face++) {
        double *restrict out = s->outbox[face];
        int x = face == LOW ? 1 : s->n - 2;
        FOR_EACH_ROW(s, out[i] = row[x]);
        send_face(s, face, requests);
    }
    MPI_Waitall(2 * SIDES, requests, statuses);
    for (int face = LOW; face < SIDES; face++) {
        const double *restrict in = s->inbox[face];
        int x = face == LOW ? 0 : s->n - 1;
        FOR_EACH_ROW(s, row[x] = in[i]);
    }
}

/* The end of a row shares its cache line with the start of the next. */
static void both_faces_at_once(void *work)
{
    slab *s = work;
    MPI_Request requests[2 * SIDES];
    MPI_Status statuses[2 * SIDES];
    post_receives(s, requests);
    {
        double *restrict low = s->outbox[LOW], *restrict high = s->outbox[HIGH];
        FOR_EACH_ROW(s, low[i] = row[1]; high[i] = row[n - 2]);
    }
    send_face(s, LOW, requests);
    send_face(s, HIGH, requests);
    MPI_Waitall(2 * SIDES, requests, statuses);
    const double *restrict low = s->inbox[LOW], *restrict high = s->inbox[HIGH];
    FOR_EACH_ROW(s, row[0] = low[i]; row[n - 1] = high[i]);
}

static void by_datatypes(void *work)
{
    slab *s = work;
    MPI_Request requests[2 * SIDES];
    MPI_Status statuses[2 * SIDES];
    for (int face = LOW; face < SIDES; face++)
        MPI_Irecv(MPI_BOTTOM, 1, s->recvs[face], peer, face, MPI_COMM_WORLD, &requests[face]);
    for (int face = LOW; face < SIDES; face++)
        MPI_Isend(MPI_BOTTOM, 1, s->sends[face], peer, !face, MPI_COMM_WORLD,
                  &requests[SIDES + face]);
    MPI_Waitall(2 * SIDES, requests, statuses);
}

static void by_plan(void *work)
{
    MUST(gw_run(((slab *)work)->plan, GW_STREAM_NONE, NULL));
}

/* The face at `x` of all fields. */
static MPI_Datatype face_type(const slab *s, int x)
{
    MPI_Datatype face, all;
    MPI_Aint starts[FIELDS];
    MPI_Type_create_subarray(s->axes, (int[]){s->n, s->n, s->n}, (int[]){1, s->n - 2, s->n - 2},
                             (int[]){x, 1, 1}, MPI_ORDER_FORTRAN, MPI_DOUBLE, &face);
    for (int field = 0; field < FIELDS; field++)
        MPI_Get_address(s->cells[field], &starts[field]);
    MPI_Type_create_hindexed_block(FIELDS, 1, starts, face, &all);
    MPI_Type_commit(&all);
    MPI_Type_free(&face);
    return all;
}

static void make_plan(slab *s)
{
    gw_comm grid = GW_NULL;
    gw_view views[FIELDS];
    gw_field list[FIELDS];
    MUST(gw_cart_create(GW_COMM_WORLD, s->axes, (int[]){2, 1, 1}, (int[]){1, 0, 0}, 0, &grid));
    for (int i = 0; i < FIELDS; i++) {
        gw_view *view = &views[i];
        MUST(gw_view_dense(s->cells[i], GW_F64, s->axes, (int64_t[]){s->n, s->n, s->n}, view));
        MUST(gw_buffer_wrap(view->base, view->bytes, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL,
                            &view->buffer));
        list[i] = (gw_field){.size = sizeof *list, .view = view, .width = {1, 1, s->axes == 3}};
    }
    MUST(gw_halo_init(FIELDS, list, sizeof *list, GW_HALO_XYZ, GW_ANY_TAG, grid, &s->plan));
    for (int i = 0; i < FIELDS; i++)
        MUST(gw_release(views[i].buffer));
    MUST(gw_release(grid));
}

/* `shape` is such as 60x60 or 64x64x64. */
void row_halo_step(const char *shape)
{
    slab s = {.axes = strchr(shape, 'x') == strrchr(shape, 'x') ? 2 : 3,
              .n = (int)strtol(shape, NULL, 10)};
    s.planes = s.axes == 3 ? s.n - 2 : 1;
    s.count = FIELDS * s.planes * (s.n - 2);
    for (int i = 0; i < FIELDS; i++)
        s.cells[i] = zeroed_pages(cell_count(&s) * (int64_t)sizeof(double));
    for (int face = LOW; face < SIDES; face++) {
        s.outbox[face] = zeroed_pages(s.count * (int64_t)sizeof(double));
        s.inbox[face] = zeroed_pages(s.count * (int64_t)sizeof(double));
        s.sends[face] = face_type(&s, face == LOW ? 1 : s.n - 2);
        s.recvs[face] = face_type(&s, face == LOW ? 0 : s.n - 1);
    }
    make_plan(&s);
    measure(&(contest){spoil,
                       is_filled,
                       {{"gangway", by_plan, &s, 0},
                        {"face-by-face", face_by_face, &s, 0},
                        {"both-faces", both_faces_at_once, &s, 0},
                        {"datatypes", by_datatypes, &s, 0}}});
    MUST(gw_release(s.plan));
    for (int face = LOW; face < SIDES; face++) {
        free(s.outbox[face]);
        free(s.inbox[face]);
        MPI_Type_free(&s.sends[face]);
        MPI_Type_free(&s.recvs[face]);
    }
    for (int i = 0; i < FIELDS; i++)
        free(s.cells[i]);
}
