#include "mpi/module/native.h"

/* NOLINTBEGIN(bugprone-narrowing-conversions): unless `large` is set, every count fits an int. */
#if MPI_VERSION >= 4
#define VARIED(name, ...) (c->large ? MPI_##name##_c(__VA_ARGS__) : MPI_##name(__VA_ARGS__))
#else
#define VARIED(name, ...) MPI_##name(__VA_ARGS__)
#endif

static int collective(const struct mpi_collective *c, mpi_handle handle)
{
    MPI_Comm comm = COMM(handle);
    MPI_Datatype type = native_type(c->type);
    MPI_Op op = (MPI_Op)c->op;
    bool scatters = c->kind == COLLECTIVE_SCATTER || c->kind == COLLECTIVE_SCATTERV;
    const void *send = c->in_place && !scatters ? MPI_IN_PLACE : c->send;
    void *recv = c->in_place && scatters ? MPI_IN_PLACE : c->recv;
    int n = (int)c->count;

    switch (c->kind) {
    case COLLECTIVE_BARRIER:
        return MPI_Barrier(comm);
    case COLLECTIVE_BCAST:
        return MPI_Bcast(c->send ? c->send : recv, n, type, c->root, comm);
    case COLLECTIVE_GATHER:
        return MPI_Gather(send, n, type, recv, n, type, c->root, comm);
    case COLLECTIVE_SCATTER:
        return MPI_Scatter(send, n, type, recv, n, type, c->root, comm);
    case COLLECTIVE_ALLGATHER:
        return MPI_Allgather(send, n, type, recv, n, type, comm);
    case COLLECTIVE_ALLTOALL:
        return MPI_Alltoall(send, n, type, recv, n, type, comm);
    case COLLECTIVE_REDUCE:
        return MPI_Reduce(send, recv, n, type, op, c->root, comm);
    case COLLECTIVE_ALLREDUCE:
        return MPI_Allreduce(send, recv, n, type, op, comm);
    case COLLECTIVE_REDUCE_SCATTER_BLOCK:
        return MPI_Reduce_scatter_block(send, recv, n, type, op, comm);
    case COLLECTIVE_SCAN:
        return MPI_Scan(send, recv, n, type, op, comm);
    case COLLECTIVE_EXSCAN:
        return MPI_Exscan(send, recv, n, type, op, comm);
    case COLLECTIVE_GATHERV:
        return VARIED(Gatherv, send, c->count, type, recv, c->recv_counts, c->recv_starts, type,
                      c->root, comm);
    case COLLECTIVE_SCATTERV:
        return VARIED(Scatterv, send, c->send_counts, c->send_starts, type, recv, c->count, type,
                      c->root, comm);
    case COLLECTIVE_ALLGATHERV:
        return VARIED(Allgatherv, send, c->count, type, recv, c->recv_counts, c->recv_starts, type,
                      comm);
    case COLLECTIVE_ALLTOALLV:
        return VARIED(Alltoallv, send, c->send_counts, c->send_starts, type, recv, c->recv_counts,
                      c->recv_starts, type, comm);
    case COLLECTIVE_REDUCE_SCATTER:
        return VARIED(Reduce_scatter, send, recv, c->send_counts, type, op, comm);
    }
    return MPI_ERR_INTERN;
}
/* NOLINTEND(bugprone-narrowing-conversions) */

static mpi_handle builtin_op(gw_op op)
{
    static const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN,  MPI_MAX, MPI_LAND,
                                 MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
    return (mpi_handle)ops[op - GW_SUM];
}

static int op_create(void (*function)(void *, void *, int *, void *), mpi_handle *op)
{
    MPI_Op native = MPI_OP_NULL;
    TRY_MPI(MPI_Op_create((MPI_User_function *)function, 1, &native));
    *op = (mpi_handle)native;
    return MPI_SUCCESS;
}

void export_collectives(struct mpi_module *module)
{
    module->collective = collective;
    module->builtin_op = builtin_op;
    module->op_create = op_create;
}
