#include "tiled.h"

#include "arrays.h"

#include <stdlib.h>
#include <string.h>

/* Within a tile the inner loop writes in order, or reads in order. The compiler knows its size. */
// NOLINTBEGIN(bugprone-macro-parentheses)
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
TILES(LOOPS)
// NOLINTEND(bugprone-macro-parentheses)

#define NAMES(tile) writing_##tile, reading_##tile,
static tiled_loop *const loops[] = {TILES(NAMES)};

static void copy_columns(double *to, int64_t to_pitch, const double *from, int64_t from_pitch,
                         int64_t n)
{
    for (int64_t j = 0; j < n; j++)
        memcpy(to + j * to_pitch, from + j * from_pitch, (size_t)n * sizeof *to);
}

tiled tiled_new(int64_t n, int64_t planes)
{
    int64_t block = planes * n * n / 4 * (int64_t)sizeof(double);
    tiled t = {n, planes, .outbox = zeroed_pages(block), .inbox = zeroed_pages(block)};
    MPI_Type_vector((int)(planes * n / 2), (int)(n / 2), (int)n, MPI_DOUBLE, &t.block);
    MPI_Type_commit(&t.block);
    return t;
}

void tiled_free(tiled *t)
{
    MPI_Type_free(&t->block);
    free(t->outbox);
    free(t->inbox);
}

static void each_plane(const tiled *t, tiled_loop *loop, double *to, int64_t to_pitch,
                       const double *from, int64_t from_pitch)
{
    int64_t half = t->n / 2;
    for (int64_t column = 0; column < t->planes * half; column += half)
        loop(to + column * to_pitch, to_pitch, from + column * from_pitch, from_pitch, half);
}

void tiled_transpose(const tiled *t, double *to, const double *from)
{
    int64_t n = t->n;
    int64_t half = n / 2;
    int count = (int)(t->planes * half * half);
    bool typed = t->method == INTO_DATATYPE;
    double *arrival = to + peer * half;
    each_plane(t, t->method == ON_UNPACKING ? copy_columns : t->loop, t->outbox, half,
               from + peer * half, n);
    MPI_Sendrecv(t->outbox, count, MPI_DOUBLE, peer, 0, typed ? arrival : t->inbox,
                 typed ? 1 : count, typed ? t->block : MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    if (!typed)
        each_plane(t, t->method == ON_UNPACKING ? t->loop : copy_columns, arrival, n, t->inbox,
                   half);
    each_plane(t, t->loop, to + rank * half, n, from + rank * half, n);
}

/* The fastest of several turns counts. Both ranks get the same figures, and so choose alike. */
tiled tiled_tuned(tiled t, enum method method, double *to, const double *from)
{
    int64_t calls = 1 + 500000 / (t.planes * t.n * t.n);
    tiled_loop *fastest = NULL;
    double least = 0;
    t.method = method;
    for (int turn = 0; turn < 3 * COUNT_OF(loops); turn++) {
        t.loop = loops[turn % COUNT_OF(loops)];
        double seconds = -MPI_Wtime();
        for (int64_t call = 0; call < calls; call++)
            tiled_transpose(&t, to, from);
        seconds += MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (!fastest || seconds < least) {
            fastest = t.loop;
            least = seconds;
        }
    }
    t.loop = fastest;
    return t;
}
