/*
 * A gather-scatter: each rank adds the peer's values at the vertices that their parts of a mesh
 * share. A part is a cube of vertices with a rough surface towards the peer. It is numbered by
 * patches, in no order within a patch, as a mesh is that has been sorted for the cache.
 */
#include "arrays.h"
#include "rows.h"

#include <stdlib.h>

enum { PATCH = 4, IN_PATCH = PATCH * PATCH * PATCH };

typedef struct mesh {
    int components, shared;
    int32_t *indices;
    double *values, *outbox, *inbox;
    gw_request plan;
    MPI_Request persistent[2];
    MPI_Datatype listed;
} mesh;

static unsigned noise(int number)
{
    return (unsigned)((uint64_t)(number + 1) * (uint64_t)(number + 7) * 0x9e3779b97f4a7c15U >> 40);
}

static int32_t number_of(int edge, int x, int y, int z)
{
    int patches = edge / PATCH;
    int patch = x / PATCH + patches * (y / PATCH + patches * (z / PATCH));
    int within = x % PATCH + PATCH * (y % PATCH + PATCH * (z % PATCH));
    return patch * IN_PATCH + (int)((within * 37 + noise(2 * patch + rank)) % IN_PATCH);
}

/* Where the surface steps, it has two vertices behind each other. */
static void list_shared(mesh *m, int edge)
{
    m->indices = zeroed_pages(2 * (int64_t)sizeof *m->indices * edge * edge);
    for (int i = 0; i < edge * edge; i++)
        for (int depth = (int)(noise(i) % 3), end = depth + 1 + (int)(noise(-i) % 2); depth < end;
             depth++)
            m->indices[m->shared++] =
                number_of(edge, rank ? depth : edge - PATCH + depth, i % edge, i / edge);
}

/* The elements' work leaves partial sums there. */
static void assemble(void *work)
{
    mesh *m = work;
    for (int64_t i = 0; i < (int64_t)m->shared * m->components; i++)
        m->values[(int64_t)m->indices[i / m->components] * m->components + i % m->components] =
            datum(rank, i);
}

static bool holds_totals(void *work)
{
    const mesh *m = work;
    for (int64_t i = 0; i < (int64_t)m->shared * m->components; i++)
        if (m->values[(int64_t)m->indices[i / m->components] * m->components + i % m->components] !=
            datum(0, i) + datum(1, i))
            return false;
    return true;
}

static inline void move(const mesh *m, int64_t components, bool adds)
{
    const int32_t *restrict indices = m->indices;
    double *restrict values = m->values;
    double *restrict outbox = m->outbox;
    const double *restrict inbox = m->inbox;
    for (int64_t i = 0, count = m->shared; i < count; i++)
        for (int64_t k = 0; k < components; k++)
            if (adds)
                values[indices[i] * components + k] += inbox[i * components + k];
            else
                outbox[i * components + k] = values[indices[i] * components + k];
}

/* Each is compiled for its number of components. */
static void gather(const mesh *m)
{
    m->components == 1 ? move(m, 1, false) : move(m, 3, false);
}

static void add(const mesh *m)
{
    m->components == 1 ? move(m, 1, true) : move(m, 3, true);
}

static void by_requests(void *work)
{
    mesh *m = work;
    int count = m->shared * m->components;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(m->inbox, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[0]);
    gather(m);
    MPI_Isend(m->outbox, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    add(m);
}

static void by_persistent_requests(void *work)
{
    mesh *m = work;
    MPI_Status statuses[2];
    MPI_Start(&m->persistent[0]);
    gather(m);
    MPI_Start(&m->persistent[1]);
    MPI_Waitall(2, m->persistent, statuses); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    add(m);
}

static void by_datatype(void *work)
{
    mesh *m = work;
    MPI_Sendrecv(m->values, 1, m->listed, peer, 0, m->inbox, m->shared * m->components, MPI_DOUBLE,
                 peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    add(m);
}

static void by_plan(void *work)
{
    MUST(gw_run(((mesh *)work)->plan, GW_STREAM_NONE, NULL));
}

static void prepare_mpi(mesh *m)
{
    int count = m->shared * m->components;
    MPI_Datatype vertex;
    m->outbox = zeroed_pages(count * (int64_t)sizeof(double));
    m->inbox = zeroed_pages(count * (int64_t)sizeof(double));
    MPI_Recv_init(m->inbox, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &m->persistent[0]);
    MPI_Send_init(m->outbox, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &m->persistent[1]);
    MPI_Type_contiguous(m->components, MPI_DOUBLE, &vertex);
    MPI_Type_create_indexed_block(m->shared, 1, m->indices, vertex, &m->listed);
    MPI_Type_commit(&m->listed);
    MPI_Type_free(&vertex);
}

static void prepare_plan(mesh *m, int64_t vertices)
{
    gw_view field = with_buffer(host_vector(m->values, GW_F64, vertices * m->components));
    gw_view list = host_vector(m->indices, GW_I32, m->shared);
    field.axes = 2;
    field.extent[0] = m->components;
    field.extent[1] = vertices;
    field.stride[1] = m->components * (int64_t)sizeof(double);
    gw_indices indices = {sizeof indices, .first_axis = 1, .list = &list};
    gw_link link = {
        sizeof link, peer, &field, &field, .send_indices = &indices, .recv_indices = &indices};
    MUST(gw_combine_init(1, &link, sizeof link, GW_SUM, GW_ANY_TAG, GW_COMM_WORLD, &m->plan));
    MUST(gw_release(field.buffer));
}

/* The argument is the edge of a rank's cube and the components of a vertex, such as 64/3. */
void row_gather_scatter(const char *argument)
{
    char *rest = NULL;
    int64_t edge = strtoll(argument, &rest, 10);
    mesh m = {.components = *rest == '/' ? (int)strtol(rest + 1, NULL, 10) : 0};
    if (edge <= 0 || edge > 512 || edge % PATCH != 0 || (m.components != 1 && m.components != 3))
        die("the argument must be a multiple of %d up to 512, and then /1 or /3", PATCH);
    m.values = zeroed_pages(edge * edge * edge * m.components * (int64_t)sizeof(double));
    list_shared(&m, (int)edge);
    prepare_mpi(&m);
    prepare_plan(&m, edge * edge * edge);
    measure_in_use(assemble, &(contest){assemble,
                                        holds_totals,
                                        {{"gangway", by_plan, &m, 0},
                                         {"requests", by_requests, &m, 0},
                                         {"persistent", by_persistent_requests, &m, 0},
                                         {"datatype", by_datatype, &m, 0}}});
    MUST(gw_release(m.plan));
    MPI_Request_free(&m.persistent[0]);
    MPI_Request_free(&m.persistent[1]);
    MPI_Type_free(&m.listed);
    free(m.indices);
    free(m.values);
    free(m.outbox);
    free(m.inbox);
}
