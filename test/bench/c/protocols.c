/* The heap protocol against the MPI protocol, on ordinary arrays. Sizes are those of one block. */
#include "arrays.h"
#include "rows.h"

#include <string.h>

typedef enum operation { BCAST, ALLGATHER, ALLTOALL, REDUCE_SCATTER, ALLREDUCE } operation;

static const struct {
    const char *prefix;
    int send_blocks, recv_blocks;
} operations[] = {[BCAST] = {"bcast/", 1, 1},
                  [ALLGATHER] = {"allgather/", 1, 2},
                  [ALLTOALL] = {"alltoall/", 2, 2},
                  [REDUCE_SCATTER] = {"reduce_scatter/", 2, 1},
                  [ALLREDUCE] = {"allreduce/", 1, 1}};

typedef struct collective {
    vectors v;
    operation operation;
    int block;
} collective;

static void run(void *work)
{
    const collective *c = work;
    const gw_view *send = &c->v.send_view;
    const gw_view *recv = &c->v.recv_view;
    switch (c->operation) {
    case BCAST:
        MUST(gw_bcast(recv, 0, c->v.comm, GW_STREAM_NONE));
        break;
    case ALLGATHER:
        MUST(gw_allgather(send, recv, c->v.comm, GW_STREAM_NONE));
        break;
    case ALLTOALL:
        MUST(gw_alltoall(send, recv, c->v.comm, GW_STREAM_NONE));
        break;
    case REDUCE_SCATTER:
        MUST(gw_reduce_scatter(send, recv, NULL, GW_SUM, c->v.comm, GW_STREAM_NONE));
        break;
    case ALLREDUCE:
        MUST(gw_allreduce(send, recv, GW_SUM, c->v.comm, GW_STREAM_NONE));
        break;
    }
}

static double expected(const collective *c, int i)
{
    int mine = rank * c->block + i % c->block;
    switch (c->operation) {
    case BCAST:
        return datum(0, i);
    case ALLGATHER:
        return datum(i / c->block, i % c->block);
    case ALLTOALL:
        return datum(i / c->block, mine);
    case REDUCE_SCATTER:
        return datum(0, mine) + datum(1, mine);
    default:
        return datum(0, i) + datum(1, i);
    }
}

static void use(void *work)
{
    collective *c = work;
    if (c->operation != BCAST)
        use_vectors(&c->v);
    else if (rank == 0)
        write_to(&c->v.recv_view);
    else
        read_from(&c->v.recv_view);
}

static void spoil(void *work)
{
    collective *c = work;
    if (c->operation == BCAST && rank == 0)
        memcpy(c->v.recv, c->v.send, (size_t)c->block * sizeof(double));
    else
        spoil_vectors(&c->v);
}

static bool is_right(void *work)
{
    const collective *c = work;
    for (int i = 0; i < c->v.recv_view.extent[0]; i++)
        if (c->v.recv[i] != expected(c, i))
            return false;
    return true;
}

static collective with_protocol(collective c, gw_protocol protocol, const char *name)
{
    MUST(gw_comm_dup(GW_COMM_WORLD, &c.v.comm));
    MUST(gw_comm_set_protocol(c.v.comm, protocol));
    run(&c);
    if (strcmp(last_protocol(), name) != 0)
        die("asked for the %s protocol, and got %s", name, last_protocol());
    return c;
}

static void compare(operation which, int64_t bytes)
{
    collective c = {vectors_new(2 * bytes), which, (int)(bytes / (int64_t)sizeof(double))};
    c.v.send_view = host_vector(c.v.send, GW_F64, operations[which].send_blocks * c.block);
    c.v.recv_view = host_vector(c.v.recv, GW_F64, operations[which].recv_blocks * c.block);
    collective heap = with_protocol(c, GW_PROTOCOL_HEAP, "heap");
    collective mpi = with_protocol(c, GW_PROTOCOL_MPI, "mpi");
    measure_in_use(use,
                   &(contest){spoil, is_right, {{"heap", run, &heap, 0}, {"mpi", run, &mpi, 0}}});
    run(&c);
    report_note("auto: %s", last_protocol());
    MUST(gw_release(heap.v.comm));
    MUST(gw_release(mpi.v.comm));
    vectors_free(&c.v);
}

void row_protocol(const char *operation_and_size)
{
    for (int i = 0; i < COUNT_OF(operations); i++) {
        size_t length = strlen(operations[i].prefix);
        if (strncmp(operation_and_size, operations[i].prefix, length) == 0) {
            compare((operation)i, parse_size(operation_and_size + length));
            return;
        }
    }
    die("there is no such operation");
}
