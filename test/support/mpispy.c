#include "mpispy.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

spy_log mpi_spy;

/*
 * Counts, handles and pointers each take one argument slot in every MPI's ABI, so one wrapper that
 * passes nine slots on serves them all, without an mpi.h.
 */
#define SLOTS void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i
typedef int mpi_function(SLOTS);

static void note(const void *pointer)
{
    if (pointer && mpi_spy.count < SPY_CAPACITY)
        mpi_spy.pointers[mpi_spy.count++] = pointer;
}

static mpi_function *enter(mpi_function **real, const char *name, const void *one, const void *two)
{
    if (!*real)
        *(void **)real = dlsym(RTLD_NEXT, name);
    if (!*real) {
        (void)fprintf(stderr, "mpispy: no library after this one has %s\n", name);
        abort();
    }
    mpi_spy.calls_from_other_threads += gettid() != getpid();
    note(one);
    note(two);
    return *real;
}

#define WRAP(name, one, two)                                                                       \
    mpi_function name;                                                                             \
    int name(SLOTS)                                                                                \
    {                                                                                              \
        static mpi_function *real;                                                                 \
        return enter(&real, #name, one, two)(a, b, c, d, e, f, g, h, i);                           \
    }
#define WRAP_BOTH(name, one, two) WRAP(name, one, two) WRAP(name##_c, one, two)

WRAP_BOTH(MPI_Isend, a, NULL)
WRAP_BOTH(MPI_Irecv, a, NULL)
WRAP_BOTH(MPI_Imrecv, a, NULL)
WRAP_BOTH(MPI_Bcast, a, NULL)
WRAP_BOTH(MPI_Gather, a, d)
WRAP_BOTH(MPI_Gatherv, a, d)
WRAP_BOTH(MPI_Scatter, a, d)
WRAP_BOTH(MPI_Scatterv, a, e)
WRAP_BOTH(MPI_Allgather, a, d)
WRAP_BOTH(MPI_Allgatherv, a, d)
WRAP_BOTH(MPI_Alltoall, a, d)
WRAP_BOTH(MPI_Alltoallv, a, e)
WRAP_BOTH(MPI_Alltoallw, a, e)
WRAP_BOTH(MPI_Reduce, a, b)
WRAP_BOTH(MPI_Allreduce, a, b)
WRAP_BOTH(MPI_Reduce_scatter, a, b)
WRAP_BOTH(MPI_Reduce_scatter_block, a, b)
WRAP_BOTH(MPI_Scan, a, b)
WRAP_BOTH(MPI_Exscan, a, b)
WRAP(MPI_Test, NULL, NULL)
WRAP(MPI_Iprobe, NULL, NULL)
WRAP(MPI_Improbe, NULL, NULL)
