#include "tool/bench/workload.h"

#include "tool/session.h"

#include <math.h>

#define READY      GW_STREAM_NONE
#define ELEMENT    ((int64_t)sizeof(double))
#define BLOCK_RUN  32
#define ONLY(bit)  (1U << (bit))
#define ALL_SHAPES (ONLY(CONTIGUOUS) | ONLY(BLOCK) | ONLY(STEPPED))

const struct pattern_facts patterns[] = {
    [LATENCY] = {"latency", P2P, 2, ALL_SHAPES},
    [BANDWIDTH] = {"bandwidth", P2P, WINDOW, ONLY(CONTIGUOUS)},
    [BCAST] = {"bcast", MOVE, 1, ONLY(CONTIGUOUS)},
    [ALLGATHER] = {"allgather", MOVE, 1, ONLY(CONTIGUOUS)},
    [ALLTOALL] = {"alltoall", MOVE, 1, ONLY(CONTIGUOUS) | ONLY(BLOCK)},
    [ALLREDUCE] = {"allreduce", REDUCE, 1, ONLY(CONTIGUOUS) | ONLY(STEPPED)},
    [HALO] = {"halo", P2P, 1, ONLY(FACES)},
};
const char *const layout_names[] = {"contiguous", "block", "stepped", "faces"};

static int64_t blocks(const struct workload *work, bool received)
{
    bool each = work->pattern == ALLTOALL || (work->pattern == ALLGATHER && received);
    return work->pattern == BANDWIDTH ? WINDOW : each ? session.ranks : 1;
}

void workload_plan(struct workload *work)
{
    int64_t count = work->bytes / ELEMENT;
    if (work->pattern == HALO) {
        int64_t edge = (int64_t)sqrt((double)count);
        work->count = edge;
        work->bytes = edge * edge * ELEMENT;
        work->recv_span = (edge + 2) * (edge + 2) * (edge + 2);
        return;
    }
    work->count = count;
    work->bytes = count * ELEMENT;
    work->run = work->layout == BLOCK ? MIN(count & -count, BLOCK_RUN) : work->layout == STEPPED;
    work->send_span = blocks(work, false) * array_span(count, work->run);
    work->recv_span = blocks(work, true) * array_span(count, work->run);
}

static void open_halo(struct workload *work)
{
    int32_t dims[GW_HALO_AXES] = {0};
    int64_t side = work->count + 2;
    gw_view cube;
    MUST(gw_dims_create(session.ranks, GW_HALO_AXES, dims));
    MUST(gw_cart_create(work->comm, GW_HALO_AXES, dims, (int32_t[]){1, 1, 1}, 0, &work->grid));
    MUST(gw_view_dense(work->recv.base, GW_F64, 3, (int64_t[]){side, side, side}, &cube));
    cube.buffer = work->recv.buffer;
    gw_field field = {.size = sizeof field, .view = &cube, .width = {1, 1, 1}};
    MUST(gw_halo_init(1, &field, sizeof field, GW_HALO_XYZ, 0, work->grid, &work->plan));
}

void workload_open(struct workload *work)
{
    MUST(array_create(work->memory, work->send_span, &work->send));
    MUST(array_create(work->memory, work->recv_span, &work->recv));
    if (work->pattern == HALO) {
        open_halo(work);
        return;
    }
    int views = work->pattern == BANDWIDTH ? WINDOW : 1;
    for (int i = 0; i < views; i++) {
        int64_t count = work->count;
        work->sends[i] = array_view(&work->send, i, count * blocks(work, false) / views, work->run);
        work->recvs[i] = array_view(&work->recv, i, count * blocks(work, true) / views, work->run);
    }
}

void workload_close(struct workload *work)
{
    MUST(gw_release(work->plan));
    MUST(gw_release(work->grid));
    array_destroy(&work->send);
    array_destroy(&work->recv);
}

static void latency(const struct workload *work, int32_t peer)
{
    for (int turn = 0; turn < 2; turn++)
        if (turn == (peer == 0))
            MUST(gw_send(work->sends, peer, 0, work->comm, READY));
        else
            MUST(gw_recv(work->recvs, peer, 0, work->comm, READY, NULL));
}

static void bandwidth(const struct workload *work, int32_t peer)
{
    static double nothing;
    static const gw_view reply = {.size = sizeof reply,
                                  .axes = 1,
                                  .type = GW_F64,
                                  .base = &nothing,
                                  .memory = GW_MEMORY_HOST};
    gw_request requests[WINDOW];
    for (int i = 0; i < WINDOW; i++)
        if (peer == 0)
            MUST(gw_irecv(&work->recvs[i], peer, 0, work->comm, READY, &requests[i]));
        else
            MUST(gw_isend(&work->sends[i], peer, 0, work->comm, READY, &requests[i]));
    MUST(gw_waitall(WINDOW, requests, NULL, sizeof(gw_envelope)));
    if (work->unanswered)
        return;
    if (peer == 0)
        MUST(gw_send(&reply, peer, 1, work->comm, READY));
    else
        MUST(gw_recv(&reply, peer, 1, work->comm, READY, NULL));
}

static void step(struct workload *work)
{
    int32_t peer = session.ranks - 1 - session.rank;
    switch (work->pattern) {
    case LATENCY:
    case BANDWIDTH:
        if (session.rank == 0 || peer == 0)
            (work->pattern == LATENCY ? latency : bandwidth)(work, peer);
        break;
    case BCAST:
        MUST(gw_bcast(session.rank == work->root ? work->sends : work->recvs, work->root,
                      work->comm, READY));
        work->root = work->root + 1 < session.ranks ? work->root + 1 : 0;
        break;
    case ALLGATHER:
        MUST(gw_allgather(work->sends, work->recvs, work->comm, READY));
        break;
    case ALLTOALL:
        MUST(gw_alltoall(work->sends, work->recvs, work->comm, READY));
        break;
    case ALLREDUCE:
        MUST(gw_allreduce(work->sends, work->recvs, GW_SUM, work->comm, READY));
        break;
    default:
        MUST(gw_start(work->plan, READY));
        MUST(gw_wait(&work->plan, NULL));
    }
}

void workload_run(struct workload *work, int64_t iterations)
{
    for (int64_t i = 0; i < iterations; i++)
        step(work);
}

gw_route workload_route(struct workload *work)
{
    gw_route routes[2];
    work->unanswered = true; /* or the reply would be the last transfer */
    step(work);
    work->unanswered = false;
    MUST(gw_route_last(&routes[0], &routes[1]));
    return MAX(routes[0], routes[1]);
}

static void fill(const struct array *array, double sign)
{
    double *values = allocate((size_t)array->count, sizeof *values);
    for (int64_t i = 0; i < array->count; i++)
        values[i] = sign * (double)(1 + (i & 0xfffff) + ((int64_t)session.rank << 20));
    array_write(array, values, array->count);
    free(values);
}

void workload_reset(const struct workload *work)
{
    fill(&work->send, 1);
    fill(&work->recv, -1);
}

uint64_t workload_digest(const struct workload *work)
{
    double *values = allocate((size_t)work->recv.count, sizeof *values);
    uint64_t digest = 0;
    array_read(&work->recv, values, work->recv.count);
    for (int64_t i = 0; i < work->recv.count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        digest = (digest ^ digest >> 29 ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
    }
    free(values);
    return digest;
}
