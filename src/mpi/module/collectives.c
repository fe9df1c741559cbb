#include "mpi/module/native.h"

/* NOLINTBEGIN(bugprone-narrowing-conversions,clang-analyzer-optin.mpi.MPI-Checker) */
/* Unless `large` is set, every count fits an int. */
#if MPI_VERSION >= 4
#define SIZED(Name, name, ...)                                                                     \
    (c->large ? CALL(Name##_c, name##_c, __VA_ARGS__) : CALL(Name, name, __VA_ARGS__))
#else
#define SIZED CALL
#endif

static int dispatch(const struct mpi_collective *c, int n, MPI_Datatype type, MPI_Comm comm,
                    MPI_Request *request)
{
    MPI_Op op = (MPI_Op)c->op;
    bool scatters = c->kind == COLLECTIVE_SCATTER || c->kind == COLLECTIVE_SCATTERV;
    const void *send = c->in_place && !scatters ? MPI_IN_PLACE : c->send;
    void *recv = c->in_place && scatters ? MPI_IN_PLACE : c->recv;

    switch (c->kind) {
    case COLLECTIVE_BARRIER:
        return CALL(Barrier, barrier, comm);
    case COLLECTIVE_BCAST:
        return CALL(Bcast, bcast, c->send ? c->send : recv, n, type, c->root, comm);
    case COLLECTIVE_GATHER:
        return CALL(Gather, gather, send, n, type, recv, n, type, c->root, comm);
    case COLLECTIVE_SCATTER:
        return CALL(Scatter, scatter, send, n, type, recv, n, type, c->root, comm);
    case COLLECTIVE_ALLGATHER:
        return CALL(Allgather, allgather, send, n, type, recv, n, type, comm);
    case COLLECTIVE_ALLTOALL:
        return CALL(Alltoall, alltoall, send, n, type, recv, n, type, comm);
    case COLLECTIVE_REDUCE:
        return CALL(Reduce, reduce, send, recv, n, type, op, c->root, comm);
    case COLLECTIVE_ALLREDUCE:
        return CALL(Allreduce, allreduce, send, recv, n, type, op, comm);
    case COLLECTIVE_SCAN:
        return CALL(Scan, scan, send, recv, n, type, op, comm);
    case COLLECTIVE_EXSCAN:
        return CALL(Exscan, exscan, send, recv, n, type, op, comm);
    case COLLECTIVE_REDUCE_SCATTER_BLOCK:
        return CALL(Reduce_scatter_block, reduce_scatter_block, send, recv, c->count, type, op,
                    comm);
    case COLLECTIVE_GATHERV:
        return SIZED(Gatherv, gatherv, send, c->count, type, recv, c->recv_counts, c->recv_starts,
                     type, c->root, comm);
    case COLLECTIVE_SCATTERV:
        return SIZED(Scatterv, scatterv, send, c->send_counts, c->send_starts, type, recv, c->count,
                     type, c->root, comm);
    case COLLECTIVE_ALLGATHERV:
        return SIZED(Allgatherv, allgatherv, send, c->count, type, recv, c->recv_counts,
                     c->recv_starts, type, comm);
    case COLLECTIVE_ALLTOALLV:
        return SIZED(Alltoallv, alltoallv, send, c->send_counts, c->send_starts, type, recv,
                     c->recv_counts, c->recv_starts, type, comm);
    case COLLECTIVE_NEIGHBOR_ALLTOALLV:
        return SIZED(Neighbor_alltoallv, neighbor_alltoallv, send, c->send_counts, c->send_starts,
                     type, recv, c->recv_counts, c->recv_starts, type, comm);
    case COLLECTIVE_REDUCE_SCATTER:
        return CALL(Reduce_scatter, reduce_scatter, send, recv, c->send_counts, type, op, comm);
    }
    return MPI_ERR_INTERN;
}

static int collective(const struct mpi_collective *c, mpi_handle comm, mpi_handle *request)
{
    MPI_Request native = MPI_REQUEST_NULL;
    MPI_Datatype type = c->datatype ? (MPI_Datatype)c->datatype : native_type(c->type);
    bool as_one = c->count > INT_MAX && !c->large;
    if (as_one)
        TRY_MPI(large_type(c->count, type, 0, &type));
    MPI_Request *posted = request ? &native : NULL;
    int code = c->typed ? typed_collective(c, COMM(comm), posted)
                        : dispatch(c, as_one ? 1 : (int)c->count, type, COMM(comm), posted);
    if (as_one)
        MPI_Type_free(&type);
    if (request && code == MPI_SUCCESS)
        *request = (mpi_handle)native;
    return code;
}

/* NOLINTEND(bugprone-narrowing-conversions,clang-analyzer-optin.mpi.MPI-Checker) */

static mpi_handle builtin_op(gw_op op)
{
    static const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN,  MPI_MAX, MPI_LAND,
                                 MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
    return (mpi_handle)ops[op - GW_SUM];
}

static int op_create(void (*function)(void *, void *, int *, void *), bool commutative,
                     mpi_handle *op)
{
    MPI_Op native = MPI_OP_NULL;
    TRY_MPI(MPI_Op_create((MPI_User_function *)function, commutative, &native));
    *op = (mpi_handle)native;
    return MPI_SUCCESS;
}

static int op_free(mpi_handle op)
{
    MPI_Op native = (MPI_Op)op;
    return MPI_Op_free(&native);
}

static int bytes_type(int64_t bytes, mpi_handle *datatype)
{
    MPI_Datatype native = MPI_DATATYPE_NULL;
    TRY_MPI(MPI_Type_contiguous((int)bytes, MPI_BYTE, &native));
    TRY_MPI(commit_type(&native));
    *datatype = (mpi_handle)native;
    return MPI_SUCCESS;
}

static int type_free(mpi_handle datatype)
{
    MPI_Datatype native = (MPI_Datatype)datatype;
    return MPI_Type_free(&native);
}

void export_collectives(struct mpi_module *module)
{
    module->collective = collective;
    module->builtin_op = builtin_op;
    module->op_create = op_create;
    module->op_free = op_free;
    module->bytes_type = bytes_type;
    module->type_free = type_free;
}
