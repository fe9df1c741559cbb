/* Strided views, against MPI's datatypes and loops written for the case. */
#include "arrays.h"
#include "rows.h"

#include <stdlib.h>
#include <string.h>

enum { N = 128, FACE = N * N };

typedef struct views {
    vectors v;
    MPI_Datatype send_type, recv_type;
    int axis;
    double *outbox, *inbox;
} views;

static void by_datatype(void *work)
{
    views *w = work;
    MPI_Sendrecv(w->v.send, 1, w->send_type, peer, 0, w->v.recv, 1, w->recv_type, peer, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static bool holds_every_second(void *work)
{
    const vectors *v = work;
    for (int i = 0; i < v->count; i++)
        if (v->recv[i] != (i % 2 ? SPOILT : datum(peer, i)))
            return false;
    return true;
}

void row_strided(const char *size)
{
    views w = {.v = vectors_new(parse_size(size))};
    MUST(gw_view_slice(&w.v.send_view, 0, 0, w.v.count / 2, 2));
    MUST(gw_view_slice(&w.v.recv_view, 0, 0, w.v.count / 2, 2));
    MPI_Type_vector(w.v.count / 2, 1, 2, MPI_DOUBLE, &w.send_type);
    MPI_Type_commit(&w.send_type);
    w.recv_type = w.send_type;
    measure(&(contest){spoil_vectors,
                       holds_every_second,
                       {{"gangway", sendrecv_by_gangway, &w, 0}, {"vector", by_datatype, &w, 0}}});
    MPI_Type_free(&w.send_type);
    vectors_free(&w.v);
}

/* As in a halo exchange, the first inner plane goes to the peer's last plane. */
enum { SENT = 1, RECEIVED = N - 1 };

static const int64_t strides[] = {1, N, FACE};

static void exchange_face(const double *send, double *recv)
{
    MPI_Sendrecv(send, FACE, MPI_DOUBLE, peer, 0, recv, FACE, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static void by_hand(void *work)
{
    views *w = work;
    const double *restrict from = w->v.send + SENT * strides[w->axis];
    double *to = w->v.recv + RECEIVED * strides[w->axis];
    double *outbox = w->outbox;
    double *inbox = w->inbox;
    if (w->axis == 0) {
        for (int64_t i = 0; i < FACE; i++)
            outbox[i] = from[i * N];
        exchange_face(outbox, inbox);
        for (int64_t i = 0; i < FACE; i++)
            to[i * N] = inbox[i];
    } else if (w->axis == 1) {
        for (int64_t k = 0; k < N; k++)
            memcpy(outbox + k * N, from + k * FACE, N * sizeof *from);
        exchange_face(outbox, inbox);
        for (int64_t k = 0; k < N; k++)
            memcpy(to + k * FACE, inbox + k * N, N * sizeof *to);
    } else {
        exchange_face(from, to);
    }
}

static bool holds_face(void *work)
{
    const views *w = work;
    int64_t stride = strides[w->axis];
    for (int64_t i = 0; i < w->v.count; i++) {
        bool on_face = i / stride % N == RECEIVED;
        if (w->v.recv[i] != (on_face ? datum(peer, i - (RECEIVED - SENT) * stride) : SPOILT))
            return false;
    }
    return true;
}

static void describe_face(double *array, int axis, int index, gw_view *view, MPI_Datatype *type)
{
    int extents[] = {N, N, N};
    int starts[] = {0, 0, 0};
    extents[axis] = 1;
    starts[axis] = index;
    MPI_Type_create_subarray(3, (int[]){N, N, N}, extents, starts, MPI_ORDER_FORTRAN, MPI_DOUBLE,
                             type);
    MPI_Type_commit(type);
    MUST(gw_view_dense(array, GW_F64, 3, (int64_t[]){N, N, N}, view));
    MUST(gw_view_slice(view, axis, index, 1, 1));
    view->memory = GW_MEMORY_HOST;
}

void row_face(const char *axis)
{
    if (strlen(axis) != 1 || !strchr("xyz", *axis))
        die("the face must be x, y or z");
    views w = {.v = vectors_new(sizeof(double) * N * FACE),
               .axis = *axis - 'x',
               .outbox = zeroed_pages(sizeof(double) * FACE),
               .inbox = zeroed_pages(sizeof(double) * FACE)};
    describe_face(w.v.send, w.axis, SENT, &w.v.send_view, &w.send_type);
    describe_face(w.v.recv, w.axis, RECEIVED, &w.v.recv_view, &w.recv_type);
    measure(&(contest){spoil_vectors,
                       holds_face,
                       {{"gangway", sendrecv_by_gangway, &w, 0},
                        {"subarray", by_datatype, &w, 0},
                        {"by-hand", by_hand, &w, 0}}});
    MPI_Type_free(&w.send_type);
    MPI_Type_free(&w.recv_type);
    free(w.outbox);
    free(w.inbox);
    vectors_free(&w.v);
}
