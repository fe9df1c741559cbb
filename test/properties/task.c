#include "task.h"

#include "shapes.h"

bool tasks_are_beside_mpi;

const char *task_name(const task *t)
{
    static const char *const names[T_KINDS] = {
        "bcast", "gather",    "gatherv",  "scatter", "reduce",  "allreduce", "reduce_scatter",
        "scan",  "allgather", "alltoall", "barrier", "message", "sendrecv",  "plan"};
    return names[t->kind];
}

task task_draw(chance *shared, task_kind kind)
{
    /* On both sides of what fits a signature, and of what MPI sends before it is asked for. */
    static const int64_t blocks[] = {1, 2, 8, 9, 60, 60, 1200, 6000};
    static const gw_op operators[] = {GW_SUM, GW_PROD, GW_BXOR};
    task t = {.kind = kind};
    t.root = below(shared, world_size);
    t.block = ONE_OF(shared, blocks);
    t.op = ONE_OF(shared, operators);
    t.blocks = one_in(shared, 3);
    t.salt = scramble(shared->state++);
    return t;
}

uint32_t task_input(const task *t, int32_t rank, int64_t index)
{
    return (uint32_t)scramble(t->salt + (uint64_t)(index * MAX_RANKS + rank));
}

int64_t task_send_count(const task *t)
{
    bool for_all = t->kind == T_SCATTER || t->kind == T_REDUCE_SCATTER || t->kind == T_ALLTOALL;
    return t->block * (for_all ? world_size : 1);
}

int64_t task_recv_count(const task *t)
{
    bool for_all = t->kind == T_GATHER || t->kind == T_GATHERV || t->kind == T_ALLGATHER ||
                   t->kind == T_ALLTOALL;
    return t->block * (for_all ? world_size : 1);
}

static array random_array(chance *own, int64_t count)
{
    gw_view shape = random_shape(own, GW_U32, count);
    array a = array_new(memories[below(own, memory_count)], shape);
    array_wrap(&a);
    array_upload(&a);
    return a;
}

void task_allocate(task *t, chance *own)
{
    t->send = random_array(own, task_send_count(t));
    t->recv = random_array(own, task_recv_count(t));
}

void task_free(task *t)
{
    array_free(&t->send);
    array_free(&t->recv);
}

call_mode task_mode(const task *t, chance *own)
{
    return t->blocks ? BLOCKING : NONBLOCKING + below(own, MODES - NONBLOCKING);
}

void task_produce(task *t, chance *own, call_mode mode, gw_stream stream)
{
    array *input = t->kind == T_BCAST ? &t->recv : &t->send;
    for (int64_t i = 0; i < input->count; i++)
        memcpy(array_at(input, i), &(uint32_t){task_input(t, t->rank, i)}, sizeof(uint32_t));
    if (one_in(own, 3))
        sim.stream_delay(stream, 1);
    array_upload_on(input, stream);
    t->driver = new_driver(mode, stream);
}

gw_status task_begin(task *t, gw_comm comm)
{
    const gw_view *send = &t->send.view, *recv = &t->recv.view;
    driver *d = &t->driver;
    int64_t counts[MAX_RANKS], backwards[MAX_RANKS];
    for (int r = 0; r < world_size; r++) {
        counts[r] = t->block;
        backwards[r] = (world_size - 1 - r) * t->block;
    }
    switch (t->kind) {
    case T_BCAST:
        return DRIVE(d, bcast, recv, t->root, comm);
    case T_GATHER:
        return DRIVE(d, gather, send, recv, t->root, comm);
    case T_GATHERV:
        return DRIVE(d, gatherv, send, recv, counts, backwards, t->root, comm);
    case T_SCATTER:
        return DRIVE(d, scatter, send, recv, t->root, comm);
    case T_REDUCE:
        return DRIVE(d, reduce, send, recv, t->op, t->root, comm);
    case T_ALLREDUCE:
        return DRIVE(d, allreduce, send, recv, t->op, comm);
    case T_REDUCE_SCATTER:
        return DRIVE(d, reduce_scatter, send, recv, counts, t->op, comm);
    case T_SCAN:
        return DRIVE(d, scan, send, recv, t->op, comm);
    case T_ALLGATHER:
        return DRIVE(d, allgather, send, recv, comm);
    case T_ALLTOALL:
        return DRIVE(d, alltoall, send, recv, comm);
    default:
        return DRIVE(d, barrier, comm);
    }
}
