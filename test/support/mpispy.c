#include "mpispy.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

spy_log mpi_spy;

/*
 * Counts, handles and pointers each take one argument slot in every MPI's ABI, so one wrapper that
 * passes twelve slots on serves them all, without an mpi.h.
 */
#define SLOTS                                                                                      \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,      \
        void *k, void *l
typedef int mpi_function(SLOTS);

static atomic_int threads_in_mpi;
static _Thread_local int depth; /* MPI calls back, as when it deletes an attribute */

static void note(const void *pointer)
{
    int slot = pointer && mpi_spy.count < SPY_CAPACITY ? mpi_spy.count++ : SPY_CAPACITY;
    if (slot < SPY_CAPACITY)
        mpi_spy.pointers[slot] = pointer;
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
    mpi_spy.sends += strstr(name, "MPI_Isend") || strstr(name, "MPI_Send");
    mpi_spy.collectives += strcasestr(name, "reduce") || strcasestr(name, "bcast") ||
                           strcasestr(name, "gather") || strcasestr(name, "barrier");
    if (depth++ == 0 && threads_in_mpi++ > 0)
        mpi_spy.overlapping_calls++;
    if (mpi_spy.lingers)
        usleep(20);
    note(one);
    note(two);
    return *real;
}

static int leave(int result)
{
    if (--depth == 0)
        threads_in_mpi--;
    return result;
}

/* Only the low half of an int's slot is defined. */
static const void *tally(struct spy_traffic *traffic, const void *buffer, const void *slot)
{
    int count = (int)(intptr_t)slot;
    traffic->messages++;
    traffic->elements += count;
    if (traffic->fewest == 0 || count < traffic->fewest)
        traffic->fewest = count;
    return buffer;
}

#define WRAP(name, one, two)                                                                       \
    mpi_function name;                                                                             \
    int name(SLOTS)                                                                                \
    {                                                                                              \
        static _Thread_local mpi_function *real;                                                   \
        return leave(enter(&real, #name, one, two)(a, b, c, d, e, f, g, h, i, j, k, l));           \
    }
#define WRAP_BOTH(name, one, two) WRAP(name, one, two) WRAP(name##_c, one, two)
#define WRAP_COLLECTIVE(blocking, nonblocking, one, two)                                           \
    WRAP_BOTH(blocking, one, two) WRAP_BOTH(nonblocking, one, two)

WRAP_BOTH(MPI_Send, a, NULL)
WRAP_BOTH(MPI_Recv, a, NULL)
WRAP_BOTH(MPI_Mrecv, a, NULL)
WRAP_BOTH(MPI_Sendrecv, a, f)
WRAP_BOTH(MPI_Isend, tally(&mpi_spy.isends, a, b), NULL)
WRAP_BOTH(MPI_Issend, a, NULL)
WRAP_BOTH(MPI_Irecv, tally(&mpi_spy.irecvs, a, b), NULL)
WRAP_BOTH(MPI_Imrecv, a, NULL)
WRAP_COLLECTIVE(MPI_Bcast, MPI_Ibcast, a, NULL)
WRAP_COLLECTIVE(MPI_Gather, MPI_Igather, a, d)
WRAP_COLLECTIVE(MPI_Gatherv, MPI_Igatherv, a, d)
WRAP_COLLECTIVE(MPI_Scatter, MPI_Iscatter, a, d)
WRAP_COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, a, e)
WRAP_COLLECTIVE(MPI_Allgather, MPI_Iallgather, a, d)
WRAP_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, a, d)
WRAP_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, a, d)
WRAP_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, a, e)
WRAP_COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, a, e)
WRAP_COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, a, e)
WRAP_COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, a, e)
WRAP_COLLECTIVE(MPI_Reduce, MPI_Ireduce, a, b)
WRAP_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, a, b)
WRAP_COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, a, b)
WRAP_COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, a, b)
WRAP_COLLECTIVE(MPI_Scan, MPI_Iscan, a, b)
WRAP_COLLECTIVE(MPI_Exscan, MPI_Iexscan, a, b)
WRAP(MPI_Test, NULL, NULL)
WRAP(MPI_Iprobe, NULL, NULL)
WRAP(MPI_Improbe, NULL, NULL)
WRAP(MPI_Testany, NULL, NULL)
WRAP(MPI_Testsome, NULL, NULL)
WRAP(MPI_Testall, NULL, NULL)
WRAP(MPI_Wait, NULL, NULL)
WRAP(MPI_Probe, NULL, NULL)
WRAP(MPI_Mprobe, NULL, NULL)
WRAP(MPI_Cancel, NULL, NULL)
WRAP(MPI_Barrier, NULL, NULL)
WRAP(MPI_Ibarrier, NULL, NULL)
WRAP(MPI_Comm_dup, NULL, NULL)
WRAP(MPI_Comm_split, NULL, NULL)
WRAP(MPI_Comm_free, NULL, NULL)
WRAP(MPI_Type_commit, NULL, NULL)
WRAP(MPI_Type_free, NULL, NULL)
