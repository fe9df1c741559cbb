/* Transposing a square matrix, of which each rank has half the columns. */
#include "arrays.h"
#include "rows.h"

#include <stdlib.h>
#include <string.h>

/* An expert transposes the peer's block as it is packed or unpacked, and has the other end copied.
 */
enum method { ON_PACKING, ON_UNPACKING, INTO_DATATYPE, METHODS };

typedef void tiled_loop(double *restrict to, int64_t to_pitch, const double *restrict from,
                        int64_t from_pitch, int64_t n);

typedef struct matrix {
    vectors v;
    int64_t n, half;
    gw_view sends[2], recvs[2];
    double *outbox, *inbox;
    MPI_Datatype block;
} matrix;

typedef struct expert {
    matrix m;
    enum method method;
    tiled_loop *loop;
} expert;

/* Within a tile the inner loop writes in order, or reads in order. The compiler knows its size. */
#define LOOP(name, tile, inner, outer)                                                             \
    static void name##_##tile(double *restrict to, int64_t to_pitch, const double *restrict from,  \
                              int64_t from_pitch, int64_t n)                                       \
    {                                                                                              \
        for (int64_t outer##0 = 0; outer##0 < n; outer##0 += (tile))                               \
            for (int64_t inner##0 = 0; inner##0 < n; inner##0 += (tile))                           \
                for (int64_t outer = 0; outer < (tile); outer++)                                   \
                    for (int64_t inner = 0; inner < (tile); inner++)                               \
                        to[(j0 + j) * to_pitch + i0 + i] = from[(i0 + i) * from_pitch + j0 + j];   \
    }
#define TILES(X)    X(4) X(8) X(16) X(32) X(64)
#define LOOPS(tile) LOOP(writing, tile, i, j) LOOP(reading, tile, j, i)
TILES(LOOPS) // NOLINT(bugprone-macro-parentheses)

#define NAMES(tile) writing_##tile, reading_##tile,
static tiled_loop *const loops[] = {TILES(NAMES)};

static void copy_columns(double *to, int64_t to_pitch, const double *from, int64_t from_pitch,
                         int64_t n)
{
    for (int64_t j = 0; j < n; j++)
        memcpy(to + j * to_pitch, from + j * from_pitch, (size_t)n * sizeof *to);
}

static void by_hand(void *work)
{
    const expert *e = work;
    const matrix *m = &e->m;
    int64_t n = m->n;
    int64_t half = m->half;
    int count = (int)(half * half);
    bool typed = e->method == INTO_DATATYPE;
    double *arrival = m->v.recv + peer * half;
    (e->method == ON_UNPACKING ? copy_columns : e->loop)(m->outbox, half, m->v.send + peer * half,
                                                         n, half);
    MPI_Sendrecv(m->outbox, count, MPI_DOUBLE, peer, 0, typed ? arrival : m->inbox,
                 typed ? 1 : count, typed ? m->block : MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    if (!typed)
        (e->method == ON_UNPACKING ? e->loop : copy_columns)(arrival, n, m->inbox, half, half);
    e->loop(m->v.recv + rank * half, n, m->v.send + rank * half, n, half);
}

static void by_gangway(void *work)
{
    const matrix *m = work;
    MUST(gw_alltoallw(m->sends, m->recvs, sizeof(gw_view), GW_COMM_WORLD, GW_STREAM_NONE));
}

static bool holds_transpose(void *work)
{
    const matrix *m = work;
    for (int64_t j = 0; j < m->half; j++)
        for (int64_t i = 0; i < m->n; i++)
            if (m->v.recv[j * m->n + i] !=
                datum((int)(i / m->half), i % m->half * m->n + rank * m->half + j))
                return false;
    return true;
}

/* The fastest of several turns counts. Both ranks get the same figures, and so choose alike. */
static void choose_loop(expert *e)
{
    int64_t calls = 1 + 500000 / (e->m.n * e->m.n);
    tiled_loop *fastest = NULL;
    double least = 0;
    for (int turn = 0; turn < 3 * COUNT_OF(loops); turn++) {
        e->loop = loops[turn % COUNT_OF(loops)];
        double seconds = -MPI_Wtime();
        for (int64_t call = 0; call < calls; call++)
            by_hand(e);
        seconds += MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (!fastest || seconds < least) {
            fastest = e->loop;
            least = seconds;
        }
    }
    e->loop = fastest;
}

static gw_view block_of(gw_view whole, const matrix *m, int of_rank, bool transposed)
{
    whole.offset = of_rank * m->half * (int64_t)sizeof(double);
    whole.axes = 2;
    whole.extent[0] = whole.extent[1] = m->half;
    whole.stride[transposed] = sizeof(double);
    whole.stride[!transposed] = m->n * (int64_t)sizeof(double);
    return whole;
}

/* The argument is the matrix's side, and which views are permuted: 256/send or 256/recv. */
void row_transpose(const char *argument)
{
    char *permuted = NULL;
    int64_t n = strtoll(argument, &permuted, 10);
    bool sends = strcmp(permuted, "/send") == 0;
    if (n <= 0 || n > 16384 || n % 128 != 0 || !(sends || strcmp(permuted, "/recv") == 0))
        die("the argument must be a multiple of 128 up to 16384, and then /send or /recv");
    int64_t block = n * n / 4 * (int64_t)sizeof(double);
    matrix m = {vectors_new(2 * block), n, n / 2, .outbox = zeroed_pages(block),
                .inbox = zeroed_pages(block)};
    for (int r = 0; r < 2; r++) {
        m.sends[r] = block_of(m.v.send_view, &m, r, sends);
        m.recvs[r] = block_of(m.v.recv_view, &m, r, !sends);
    }
    MPI_Type_vector((int)m.half, (int)m.half, (int)n, MPI_DOUBLE, &m.block);
    MPI_Type_commit(&m.block);
    expert experts[METHODS];
    for (enum method method = 0; method < METHODS; method++) {
        experts[method] = (expert){m, method, NULL};
        choose_loop(&experts[method]);
    }
    measure(&(contest){spoil_vectors,
                       holds_transpose,
                       {{"gangway", by_gangway, &m, 0},
                        {"tiled-pack", by_hand, &experts[ON_PACKING], 0},
                        {"tiled-unpack", by_hand, &experts[ON_UNPACKING], 0},
                        {"tiled-datatype", by_hand, &experts[INTO_DATATYPE], 0}}});
    MPI_Type_free(&m.block);
    free(m.outbox);
    free(m.inbox);
    vectors_free(&m.v);
}
