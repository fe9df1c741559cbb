#include "tally.h"

#include "../c/measure.h"

#include <sys/param.h>

enum {
    COPIES,
    LAUNCHES,
    MEMSETS,
    ALLOCATIONS,
    HOST_WAITS,
    DEVICE_SYNCS,
    POLLS,
    RECORDS,
    EVENT_WAITS,
    STREAM_POLLS,
    COUNTERS
};

static const char *const names[COUNTERS] = {
    [COPIES] = "copies",
    [LAUNCHES] = "launches",
    [MEMSETS] = "memsets",
    [ALLOCATIONS] = "allocations",
    [HOST_WAITS] = "host_waits",
    [DEVICE_SYNCS] = "device_syncs",
    [POLLS] = "polls",
    [RECORDS] = "calls.hipEventRecord",
    [EVENT_WAITS] = "calls.hipEventSynchronize",
    [STREAM_POLLS] = "calls.hipStreamQuery",
};

static bool counting;
static int64_t own[COUNTERS], in_mpi[COUNTERS];

void need_simulator(void)
{
    gpu_open();
    if (!sim.counter)
        die("this row needs the simulated device");
}

gw_view vector_in(gw_memory memory, int64_t count)
{
    void *base = NULL;
    gw_view view;
    MUST(gw_malloc(memory, count * (int64_t)sizeof(double), &base));
    MUST(gw_view_dense(base, GW_F64, 1, &count, &view));
    view.memory = memory;
    return view;
}

/* Put what has been counted since the last charge on one account. */
static void charge(int64_t *account)
{
    for (int i = 0; counting && i < COUNTERS; i++)
        account[i] += sim.counter(names[i]) - own[i] - in_mpi[i];
}

void tally_start(void)
{
    sim.reset_counters();
    memset(own, 0, sizeof own);
    memset(in_mpi, 0, sizeof in_mpi);
    counting = true;
}

/*
 * A call that blocks is a wait, and so is polling for one point in a stream, however long that
 * takes. The counters don't say what was polled, so every point that might have been is counted:
 * each event that nothing blocked on, and each query of a stream. But there are no more points than
 * pieces of work, which are the caller's late kernel and what was queued since.
 */
static int64_t waits(const int64_t *n)
{
    int64_t marks = MAX(n[RECORDS] - n[EVENT_WAITS] + n[STREAM_POLLS], 1);
    int64_t points = 1 + n[COPIES] + n[LAUNCHES] + n[MEMSETS];
    return n[HOST_WAITS] + n[DEVICE_SYNCS] + MIN(n[POLLS], MIN(marks, points));
}

static int64_t count_of(const char *what, const int64_t *account)
{
    if (strcmp(what, "waits") == 0)
        return waits(account);
    for (int i = 0; i < COUNTERS; i++)
        if (strcmp(what, names[i]) == 0)
            return account[i];
    die("there is no such counter");
}

void tally_stop(const char *what, tally *most)
{
    charge(own);
    counting = false;
    most->own = MAX(most->own, count_of(what, own));
    most->in_mpi = MAX(most->in_mpi, count_of(what, in_mpi));
}

void tally_report(const char *of_side, tally most)
{
    char its_mpi[64];
    (void)snprintf(its_mpi, sizeof its_mpi, "%s:mpi", of_side);
    report_count(of_side, most.own);
    report_count(its_mpi, most.in_mpi);
}

/*
 * The counters don't say who asked either, so they are read on the way into MPI and out of it. What
 * a function that is missing here does is charged to its caller.
 */
#define WRAP(name, parameters, arguments)                                                          \
    int name parameters                                                                            \
    {                                                                                              \
        charge(own);                                                                               \
        int code = P##name arguments;                                                              \
        charge(in_mpi);                                                                            \
        return code;                                                                               \
    }

/* clang-format off */
#define SEND   const void *send, int send_count, MPI_Datatype send_type
#define RECV   void *recv, int recv_count, MPI_Datatype recv_type
#define SENDS  const void *send, const int *send_counts, const int *send_starts, MPI_Datatype send_type
#define RECVS  void *recv, const int *recv_counts, const int *recv_starts, MPI_Datatype recv_type
#define SEND_  send, send_count, send_type
#define RECV_  recv, recv_count, recv_type
#define SENDS_ send, send_counts, send_starts, send_type
#define RECVS_ recv, recv_counts, recv_starts, recv_type

WRAP(MPI_Isend, (SEND, int dest, int tag, MPI_Comm comm, MPI_Request *request),
     (SEND_, dest, tag, comm, request))
WRAP(MPI_Irecv, (RECV, int source, int tag, MPI_Comm comm, MPI_Request *request),
     (RECV_, source, tag, comm, request))
WRAP(MPI_Imrecv, (RECV, MPI_Message *message, MPI_Request *request), (RECV_, message, request))
WRAP(MPI_Sendrecv,
     (SEND, int dest, int send_tag, RECV, int source, int recv_tag, MPI_Comm comm, MPI_Status *status),
     (SEND_, dest, send_tag, RECV_, source, recv_tag, comm, status))
WRAP(MPI_Mprobe, (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status),
     (source, tag, comm, message, status))
WRAP(MPI_Test, (MPI_Request *request, int *done, MPI_Status *status), (request, done, status))
WRAP(MPI_Wait, (MPI_Request *request, MPI_Status *status), (request, status))
WRAP(MPI_Waitall, (int count, MPI_Request requests[], MPI_Status statuses[]),
     (count, requests, statuses))
WRAP(MPI_Alltoall, (SEND, RECV, MPI_Comm comm), (SEND_, RECV_, comm))
WRAP(MPI_Alltoallv, (SENDS, RECVS, MPI_Comm comm), (SENDS_, RECVS_, comm))
WRAP(MPI_Allgatherv, (SEND, RECVS, MPI_Comm comm), (SEND_, RECVS_, comm))
WRAP(MPI_Allreduce,
     (const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
     (send, recv, count, type, op, comm))
/* clang-format on */
