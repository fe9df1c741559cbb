#include "mpi/plain/plain.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { AXES = 3, FACES = 2 * AXES };

struct plain {
    struct plain_case is;
    MPI_Comm comm;
    int rank, ranks, root;
    double *send, *recv; /* what MPI gets */
    MPI_Datatype type;   /* a block is `items` of these */
    int items;
    double *packed; /* MPI's operators take no derived datatypes */
    MPI_Datatype faces[2 * FACES];
    MPI_Request halo[2 * FACES];
};

static void to_host(const struct plain *p, int64_t blocks)
{
    if (p->is.copy)
        p->is.copy(p->send, p->is.send, blocks * p->is.count * (int64_t)sizeof(double));
}

static void from_host(const struct plain *p, int64_t blocks)
{
    if (p->is.copy)
        p->is.copy(p->is.recv, p->recv, blocks * p->is.count * (int64_t)sizeof(double));
}

static void latency(struct plain *p)
{
    int peer = p->ranks - 1 - p->rank;
    for (int turn = 0; turn < 2 && (p->rank == 0 || peer == 0); turn++)
        if (turn == (peer == 0)) {
            to_host(p, 1);
            MPI_Send(p->send, p->items, p->type, peer, 0, p->comm);
        } else {
            MPI_Recv(p->recv, p->items, p->type, peer, 0, p->comm, MPI_STATUS_IGNORE);
            from_host(p, 1);
        }
}

/* Staged, all the messages of a window share one copy each way. */
static void bandwidth(struct plain *p)
{
    MPI_Request requests[WINDOW];
    MPI_Status statuses[WINDOW];
    int peer = p->ranks - 1 - p->rank;
    int64_t span = (int64_t)p->is.count * (p->is.run ? 2 : 1);
    if (p->rank == 0) {
        to_host(p, WINDOW);
        for (int i = 0; i < WINDOW; i++)
            MPI_Isend(p->send + i * span, p->items, p->type, peer, 0, p->comm, &requests[i]);
        MPI_Waitall(WINDOW, requests, statuses);
        MPI_Recv(NULL, 0, MPI_DOUBLE, peer, 1, p->comm, MPI_STATUS_IGNORE);
    } else if (peer == 0) {
        for (int i = 0; i < WINDOW; i++)
            MPI_Irecv(p->recv + i * span, p->items, p->type, peer, 0, p->comm, &requests[i]);
        MPI_Waitall(WINDOW, requests, statuses);
        from_host(p, WINDOW);
        MPI_Send(NULL, 0, MPI_DOUBLE, peer, 1, p->comm);
    }
}

static void bcast(struct plain *p)
{
    bool is_root = p->rank == p->root;
    if (is_root)
        to_host(p, 1);
    MPI_Bcast(is_root ? p->send : p->recv, p->items, p->type, p->root, p->comm);
    if (!is_root)
        from_host(p, 1);
    p->root = p->root + 1 < p->ranks ? p->root + 1 : 0;
}

static void allgather(struct plain *p)
{
    to_host(p, 1);
    MPI_Allgather(p->send, p->items, p->type, p->recv, p->items, p->type, p->comm);
    from_host(p, p->ranks);
}

static void alltoall(struct plain *p)
{
    to_host(p, p->ranks);
    MPI_Alltoall(p->send, p->items, p->type, p->recv, p->items, p->type, p->comm);
    from_host(p, p->ranks);
}

/* A program knows its layout, so the compiler would not see a loop over runs of one. */
static void copy_runs(double *restrict to, int64_t to_step, const double *restrict from,
                      int64_t from_step, int64_t count, int64_t run)
{
    if (run == 1) {
        for (int64_t i = 0; i < count; i++)
            to[i * to_step] = from[i * from_step];
        return;
    }
    for (int64_t first = 0; first < count; first += run)
        memcpy(to + first * to_step, from + first * from_step, (size_t)run * sizeof *to);
}

static void allreduce(struct plain *p)
{
    int count = p->is.count;
    if (p->packed) {
        copy_runs(p->packed, 1, p->send, 2, count, p->is.run);
        MPI_Allreduce(MPI_IN_PLACE, p->packed, count, MPI_DOUBLE, MPI_SUM, p->comm);
        copy_runs(p->recv, 2, p->packed, 1, count, p->is.run);
    } else {
        to_host(p, 1);
        MPI_Allreduce(p->send, p->recv, count, MPI_DOUBLE, MPI_SUM, p->comm);
        from_host(p, 1);
    }
}

static void halo(struct plain *p)
{
    MPI_Status statuses[2 * FACES];
    MPI_Startall(2 * FACES, p->halo);
    MPI_Waitall(2 * FACES, p->halo, statuses);
}

static MPI_Datatype plane(int edge, int axis, int index)
{
    int sizes[AXES] = {edge + 2, edge + 2, edge + 2};
    int extents[AXES] = {edge, edge, edge};
    int starts[AXES] = {1, 1, 1};
    MPI_Datatype type;
    extents[axis] = 1;
    starts[axis] = index;
    MPI_Type_create_subarray(AXES, sizes, extents, starts, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void open_halo(struct plain *p)
{
    int edge = p->is.count;
    for (int face = 0; face < FACES; face++) {
        int axis = face / 2;
        int upward = face % 2;
        int source = 0;
        int dest = 0;
        MPI_Cart_shift(p->comm, axis, upward ? 1 : -1, &source, &dest);
        MPI_Datatype in = p->faces[face] = plane(edge, axis, upward ? 0 : edge + 1);
        MPI_Datatype out = p->faces[FACES + face] = plane(edge, axis, upward ? edge : 1);
        MPI_Recv_init(p->recv, 1, in, source, face, p->comm, &p->halo[face]);
        MPI_Send_init(p->recv, 1, out, dest, face, p->comm, &p->halo[FACES + face]);
    }
}

static void open_strided(struct plain *p)
{
    MPI_Datatype runs;
    MPI_Type_vector(p->is.count / p->is.run, p->is.run, 2 * p->is.run, MPI_DOUBLE, &runs);
    MPI_Type_create_resized(runs, 0, 2 * (MPI_Aint)sizeof(double) * p->is.count, &p->type);
    MPI_Type_commit(&p->type);
    MPI_Type_free(&runs);
    p->items = 1;
}

static struct plain *open_case(const struct plain_case *what)
{
    struct plain *p = malloc(sizeof *p);
    if (!p)
        return NULL;
    *p = (struct plain){.is = *what,
                        .send = what->copy ? what->host_send : what->send,
                        .recv = what->copy ? what->host_recv : what->recv,
                        .type = MPI_DOUBLE,
                        .items = what->count};
    if (what->pattern == ALLREDUCE && what->run &&
        !(p->packed = malloc((size_t)what->count * sizeof(double)))) {
        free(p);
        return NULL;
    }
#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
    MPI_Comm_dup(MPI_Comm_fromint(what->comm), &p->comm);
#else
    MPI_Comm_dup(MPI_Comm_f2c(what->comm), &p->comm);
#endif
    MPI_Comm_set_errhandler(p->comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(p->comm, &p->rank);
    MPI_Comm_size(p->comm, &p->ranks);
    if (what->pattern == HALO)
        open_halo(p);
    else if (what->run)
        open_strided(p);
    return p;
}

static void run(struct plain *p, int64_t iterations)
{
    static void (*const steps[PATTERNS])(struct plain *) = {
        [LATENCY] = latency,   [BANDWIDTH] = bandwidth, [BCAST] = bcast, [ALLGATHER] = allgather,
        [ALLTOALL] = alltoall, [ALLREDUCE] = allreduce, [HALO] = halo};
    for (int64_t i = 0; i < iterations; i++)
        steps[p->is.pattern](p);
}

static void close_case(struct plain *p)
{
    for (int i = 0; i < 2 * FACES && p->is.pattern == HALO; i++) {
        MPI_Request_free(&p->halo[i]);
        MPI_Type_free(&p->faces[i]);
    }
    if (p->type != MPI_DOUBLE)
        MPI_Type_free(&p->type);
    MPI_Comm_free(&p->comm);
    free(p->packed);
    free(p);
}

const struct plain_module gw_plain_module = {PLAIN_VERSION, open_case, run, close_case};
