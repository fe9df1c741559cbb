/* Transposing a square matrix, of which each rank has half the columns. */
#include "arrays.h"
#include "rows.h"
#include "tiled.h"

#include <stdlib.h>
#include <string.h>

typedef struct matrix {
    vectors v;
    int64_t n, half;
    gw_view sends[2], recvs[2];
} matrix;

typedef struct expert {
    matrix m;
    tiled tiled;
} expert;

static void by_hand(void *work)
{
    const expert *e = work;
    tiled_transpose(&e->tiled, e->m.v.recv, e->m.v.send);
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
    matrix m = {vectors_new(n * n / 2 * (int64_t)sizeof(double)), .n = n, .half = n / 2};
    tiled scratch = tiled_new(n, 1);
    for (int r = 0; r < 2; r++) {
        m.sends[r] = block_of(m.v.send_view, &m, r, sends);
        m.recvs[r] = block_of(m.v.recv_view, &m, r, !sends);
    }
    expert experts[METHODS];
    for (enum method method = 0; method < METHODS; method++)
        experts[method] = (expert){m, tiled_tuned(scratch, method, m.v.recv, m.v.send)};
    measure(&(contest){spoil_vectors,
                       holds_transpose,
                       {{"gangway", by_gangway, &m, 0},
                        {"tiled-pack", by_hand, &experts[ON_PACKING], 0},
                        {"tiled-unpack", by_hand, &experts[ON_UNPACKING], 0},
                        {"tiled-datatype", by_hand, &experts[INTO_DATATYPE], 0}}});
    tiled_free(&scratch);
    vectors_free(&m.v);
}
