/* Calls of 8 bytes or none, on the world or on a duplicate of it. */
#include "arrays.h"
#include "rows.h"

#include <string.h>
#include <time.h>

static void on_communicator(const char *which, contest c)
{
    vectors v = vectors_new(sizeof(double));
    bool duplicate = strcmp(which, "dup") == 0;
    if (duplicate) {
        MUST(gw_comm_dup(GW_COMM_WORLD, &v.comm));
        MPI_Comm_dup(MPI_COMM_WORLD, &v.mpi_comm);
    } else if (strcmp(which, "world") != 0) {
        die("the communicator must be world or dup");
    }
    c.sides[0].work = c.sides[1].work = &v;
    measure(&c);
    if (duplicate) {
        MUST(gw_release(v.comm));
        MPI_Comm_free(&v.mpi_comm);
    }
    vectors_free(&v);
}

void row_small_sendrecv(const char *communicator)
{
    on_communicator(communicator, (contest){spoil_vectors,
                                            holds_peers_data,
                                            {{"gangway", sendrecv_by_gangway, NULL, 0},
                                             {"mpi", sendrecv_by_mpi, NULL, 0}}});
}

void row_small_allreduce(const char *communicator)
{
    on_communicator(communicator, (contest){spoil_vectors,
                                            holds_sum,
                                            {{"gangway", allreduce_by_gangway, NULL, 0},
                                             {"mpi", allreduce_by_mpi, NULL, 0}}});
}

/* A barrier has no result, so it is judged by whether a rank that is late holds up its peer. */
static bool came_late, held_up;

static void be_late_once(void *work)
{
    (void)work;
    came_late = true;
    held_up = false;
}

static bool was_held_up(void *work)
{
    (void)work;
    return held_up;
}

static void enter(void (*barrier)(const vectors *v), const vectors *v)
{
    if (!came_late) {
        barrier(v);
        return;
    }
    struct timespec times[2]; /* the ranks share the clock */
    nanosleep(&(struct timespec){.tv_nsec = 1000000L * rank}, NULL);
    clock_gettime(CLOCK_MONOTONIC, &times[0]);
    barrier(v);
    clock_gettime(CLOCK_MONOTONIC, &times[1]);
    double last_in = (double)times[0].tv_sec + 1e-9 * (double)times[0].tv_nsec;
    MPI_Allreduce(MPI_IN_PLACE, &last_in, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    held_up = (double)times[1].tv_sec + 1e-9 * (double)times[1].tv_nsec >= last_in;
    came_late = false;
}

static void gangways_barrier(const vectors *v)
{
    MUST(gw_barrier(v->comm, v->stream));
}

static void mpis_barrier(const vectors *v)
{
    MPI_Barrier(v->mpi_comm);
}

static void barrier_by_gangway(void *work)
{
    enter(gangways_barrier, work);
}

static void barrier_by_mpi(void *work)
{
    enter(mpis_barrier, work);
}

void row_barrier(const char *communicator)
{
    on_communicator(communicator, (contest){be_late_once,
                                            was_held_up,
                                            {{"gangway", barrier_by_gangway, NULL, 0},
                                             {"mpi", barrier_by_mpi, NULL, 0}}});
}

static void min_by_gangway(void *work)
{
    vectors *v = work;
    MUST(gw_allreduce(&v->send_view, &v->recv_view, GW_MIN, v->comm, v->stream));
}

static void min_by_mpi(void *work)
{
    vectors *v = work;
    MPI_Allreduce(v->send, v->recv, v->count, MPI_DOUBLE, MPI_MIN, v->mpi_comm);
}

static bool holds_min(void *work)
{
    return ((const vectors *)work)->recv[0] == datum(0, 0);
}

void row_small_min(const char *communicator)
{
    on_communicator(communicator, (contest){spoil_vectors,
                                            holds_min,
                                            {{"gangway", min_by_gangway, NULL, 0},
                                             {"mpi", min_by_mpi, NULL, 0}}});
}

static void iallreduce_by_gangway(void *work)
{
    vectors *v = work;
    gw_request request = GW_NULL;
    MUST(gw_iallreduce(&v->send_view, &v->recv_view, GW_SUM, v->comm, v->stream, &request));
    MUST(gw_wait(&request, NULL));
}

static void iallreduce_by_mpi(void *work)
{
    vectors *v = work;
    MPI_Request request;
    MPI_Iallreduce(v->send, v->recv, v->count, MPI_DOUBLE, MPI_SUM, v->mpi_comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void row_small_iallreduce(const char *communicator)
{
    on_communicator(communicator, (contest){spoil_vectors,
                                            holds_sum,
                                            {{"gangway", iallreduce_by_gangway, NULL, 0},
                                             {"mpi", iallreduce_by_mpi, NULL, 0}}});
}
