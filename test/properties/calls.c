#include "calls.h"

static int32_t compose_all(const void *in, void *inout, int64_t count, void *context)
{
    (void)context;
    uint32_t *results = inout;
    for (int64_t i = 0; i < count; i++)
        results[i] = compose(((const uint32_t *)in)[i], results[i]);
    return 0;
}

bool step_involves_this_rank(const model *m, const step *s)
{
    int rank = model_rank(m, s->comm);
    return s->kind != SEND || rank == s->root || rank == (s->root + s->distance) % world_size;
}

static gw_status pass(int rank, const step *s, driver *d, const gw_view *from, const gw_view *to,
                      gw_comm comm)
{
    int32_t dest = (rank + s->distance) % world_size;
    int32_t source = (rank + world_size - s->distance) % world_size;
    int32_t wanted = s->comm == 0 && s->salt % 2 ? GW_ANY_TAG : s->tag;
    if (s->kind == SHIFT)
        return DRIVE_RECEIVING(d, sendrecv, from, dest, s->tag, to, source, wanted, comm);
    if (s->kind == SEND && rank == s->root)
        return DRIVE(d, send, from, dest, s->tag, comm);
    if (s->kind == SEND)
        return DRIVE_RECEIVING(d, recv, to, source, wanted, comm);

    gw_link links[] = {{.peer = dest, .send = from}, {.peer = source, .recv = to}};
    if (!d->persistent)
        MUST(gw_exchange_init(LENGTH(links), links, sizeof *links, TAGS, comm, &d->persistent));
    return driver_run(d);
}

static gw_status move(const model *m, const step *s, driver *d, const gw_view *from,
                      const gw_view *to, gw_comm comm)
{
    int64_t counts[MAX_RANKS], starts[MAX_RANKS];
    for (int rank = 0; rank < world_size; rank++) {
        counts[rank] = step_count(m, s, model_rank(m, s->comm), rank);
        starts[rank] = rank * m->block;
    }
    switch (s->kind) {
    case BARRIER:
        return DRIVE(d, barrier, comm);
    case BCAST:
        return DRIVE(d, bcast, to, s->root, comm);
    case GATHER:
        return DRIVE(d, gather, from, to, s->root, comm);
    case SCATTER:
        return DRIVE(d, scatter, from, to, s->root, comm);
    case ALLGATHER:
        return DRIVE(d, allgather, from, to, comm);
    case ALLTOALL:
        return DRIVE(d, alltoall, from, to, comm);
    default:
        return DRIVE(d, alltoallv, from, counts, starts, to, counts, starts, comm);
    }
}

static gw_status reduce(const step *s, driver *d, const gw_view *from, const gw_view *to, gw_op op,
                        gw_comm comm)
{
    switch (s->kind) {
    case REDUCE:
        return DRIVE(d, reduce, from, to, op, s->root, comm);
    case ALLREDUCE:
        return DRIVE(d, allreduce, from, to, op, comm);
    case REDUCE_SCATTER:
        return DRIVE(d, reduce_scatter, from, to, NULL, op, comm);
    case SCAN:
        return DRIVE(d, scan, from, to, op, comm);
    default:
        return DRIVE(d, exscan, from, to, op, comm);
    }
}

gw_status step_call(const model *m, const step *s, driver *d, const gw_view *from,
                    const gw_view *to, gw_comm comm)
{
    if (s->kind < BARRIER)
        return pass(model_rank(m, s->comm), s, d, from, to, comm);
    if (s->kind < REDUCE)
        return move(m, s, d, from, to, comm);
    gw_op op = s->op == ADD ? GW_SUM : GW_MAX;
    if (s->op == COMPOSE)
        MUST(gw_op_create(compose_all, NULL, GW_U32, s->salt % 2 ? GW_OP_ANY_THREAD : 0, 0, NULL,
                          &op));
    gw_status status = reduce(s, d, from, to, op, comm);
    MUST(gw_release(op));
    return status;
}
