/*
 * Gangway's calls to MPI. As in support/mpispy.c, one wrapper of twelve argument slots serves every
 * MPI without an mpi.h.
 */
#include <dlfcn.h>

#include "inject.h"
#include "world.h"

#define SLOTS                                                                                      \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,      \
        void *k, void *l
typedef int mpi_function(SLOTS);

enum { AN_ERROR = 16 }; /* MPI_ERR_OTHER in Open MPI, and MPI_ERR_INTERN in MPICH */

typedef enum manner {
    PLAIN,
    TAKES, /* a resource, unless it fails */
    GIVES, /* one back, even if it fails: a request that ends in an error has ended */
    TESTS  /* likewise, but only once its flag is set */
} manner;

typedef struct wrapper {
    const char *name;
    manner manner;
    resource resource;
    int number;
    _Atomic(mpi_function *) real;
} wrapper;

static _Thread_local int depth;

static int pass_on(wrapper *w, SLOTS)
{
    if (!w->real) {
        mpi_function *real;
        *(void **)&real = dlsym(RTLD_NEXT, w->name);
        if (!real)
            give_up("no library has %s", w->name);
        w->real = real;
    }
    if (w->manner <= TAKES && inject_strikes(w->number))
        return AN_ERROR;
    if (depth++ == 0)
        inject_enter_mpi();
    int code = w->real(a, b, c, d, e, f, g, h, i, j, k, l);
    if (--depth == 0)
        inject_leave_mpi();
    if (w->manner == TAKES && code == 0)
        held[w->resource]++;
    if (w->manner == GIVES || (w->manner == TESTS && *(int *)b)) {
        held[w->resource]--;
        return inject_strikes(w->number) ? AN_ERROR : code;
    }
    return code;
}

#define WRAP(function, how, what)                                                                  \
    static wrapper wrapper_##function = {.name = "MPI_" #function, how, what};                     \
    __attribute__((constructor)) static void enlist_##function(void)                               \
    {                                                                                              \
        wrapper_##function.number = function_enlist("MPI_" #function);                             \
    }                                                                                              \
    mpi_function MPI_##function;                                                                   \
    int MPI_##function(SLOTS)                                                                      \
    {                                                                                              \
        return pass_on(&wrapper_##function, a, b, c, d, e, f, g, h, i, j, k, l);                   \
    }
#define CALL(name)                  WRAP(name, PLAIN, 0)
#define BOTH(blocking, nonblocking) CALL(blocking) WRAP(nonblocking, TAKES, MPI_REQUESTS)

BOTH(Send, Isend)
BOTH(Ssend, Issend)
BOTH(Recv, Irecv)
BOTH(Mrecv, Imrecv)
BOTH(Barrier, Ibarrier)
BOTH(Bcast, Ibcast)
BOTH(Gather, Igather)
BOTH(Gatherv, Igatherv)
BOTH(Scatter, Iscatter)
BOTH(Scatterv, Iscatterv)
BOTH(Allgather, Iallgather)
BOTH(Allgatherv, Iallgatherv)
BOTH(Alltoall, Ialltoall)
BOTH(Alltoallv, Ialltoallv)
BOTH(Neighbor_alltoallv, Ineighbor_alltoallv)
BOTH(Alltoallw, Ialltoallw)
BOTH(Neighbor_alltoallw, Ineighbor_alltoallw)
BOTH(Reduce, Ireduce)
BOTH(Allreduce, Iallreduce)
BOTH(Reduce_scatter, Ireduce_scatter)
BOTH(Reduce_scatter_block, Ireduce_scatter_block)
BOTH(Scan, Iscan)
BOTH(Exscan, Iexscan)
WRAP(Wait, GIVES, MPI_REQUESTS)
WRAP(Test, TESTS, MPI_REQUESTS)
WRAP(Request_free, GIVES, MPI_REQUESTS)
CALL(Sendrecv)
CALL(Probe)
CALL(Iprobe)
CALL(Mprobe)
CALL(Improbe)
CALL(Cancel)
CALL(Test_cancelled)

WRAP(Comm_dup, TAKES, MPI_COMMS)
WRAP(Comm_split, TAKES, MPI_COMMS)
WRAP(Comm_split_type, TAKES, MPI_COMMS)
WRAP(Cart_create, TAKES, MPI_COMMS)
WRAP(Cart_sub, TAKES, MPI_COMMS)
WRAP(Dist_graph_create_adjacent, TAKES, MPI_COMMS)
WRAP(Comm_free, GIVES, MPI_COMMS)
CALL(Comm_test_inter)
CALL(Comm_rank)
CALL(Comm_size)
CALL(Comm_compare)
CALL(Comm_create_keyval)
CALL(Comm_set_attr)
CALL(Comm_get_attr)
CALL(Topo_test)
CALL(Cartdim_get)
CALL(Cart_get)
CALL(Cart_shift)
CALL(Graph_neighbors_count)
CALL(Dist_graph_neighbors_count)
CALL(Dist_graph_neighbors)

WRAP(Comm_get_errhandler, TAKES, MPI_HANDLERS)
WRAP(Errhandler_free, GIVES, MPI_HANDLERS)
CALL(Comm_set_errhandler)

WRAP(Type_contiguous, TAKES, MPI_TYPES)
WRAP(Type_create_hvector, TAKES, MPI_TYPES)
WRAP(Type_create_resized, TAKES, MPI_TYPES)
WRAP(Type_create_struct, TAKES, MPI_TYPES)
WRAP(Type_free, GIVES, MPI_TYPES)
CALL(Type_commit)
WRAP(Op_create, TAKES, MPI_OPERATORS)
WRAP(Op_free, GIVES, MPI_OPERATORS)

WRAP(Init_thread, TAKES, MPI_ITSELF)
WRAP(Finalize, GIVES, MPI_ITSELF)
CALL(Query_thread)
