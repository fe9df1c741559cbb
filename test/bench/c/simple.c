/* Calls that Gangway only passes on, and what its guards cost when written in plain MPI. */
#include "arrays.h"
#include "rows.h"

#include <string.h>

void row_small_requests(const char *size)
{
    vectors v = vectors_new(parse_size(size));
    measure(&(contest){spoil_vectors,
                       holds_peers_data,
                       {{"gangway", requests_by_gangway, &v, 0}, {"mpi", requests_by_mpi, &v, 0}}});
    vectors_free(&v);
}

void row_contiguous(const char *size)
{
    vectors v = vectors_new(parse_size(size));
    measure(&(contest){spoil_vectors,
                       holds_peers_data,
                       {{"gangway", sendrecv_by_gangway, &v, 0}, {"mpi", sendrecv_by_mpi, &v, 0}}});
    vectors_free(&v);
}

static void with_plain_receive(void *work)
{
    vectors *v = work;
    MPI_Request send;
    MPI_Isend(v->send, v->count, MPI_DOUBLE, peer, 0, v->mpi_comm, &send);
    MPI_Recv(v->recv, v->count, MPI_DOUBLE, peer, 0, v->mpi_comm, MPI_STATUS_IGNORE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

static void with_matched_probe(void *work)
{
    vectors *v = work;
    MPI_Request send;
    MPI_Message message;
    MPI_Status status;
    int count = 0;
    MPI_Isend(v->send, v->count, MPI_DOUBLE, peer, 0, v->mpi_comm, &send);
    MPI_Mprobe(peer, 0, v->mpi_comm, &message, &status);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    if (count > v->count)
        die("the message is too long");
    MPI_Mrecv(v->recv, v->count, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

static MPI_Datatype overlapping;

static void with_overlapping_receive(void *work)
{
    vectors *v = work;
    MPI_Request send;
    MPI_Isend(v->send, v->count, MPI_DOUBLE, peer, 0, v->mpi_comm, &send);
    MPI_Recv(v->recv, 2, overlapping, peer, 0, v->mpi_comm, MPI_STATUS_IGNORE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

static void with_swapped_handler(void *work)
{
    vectors *v = work;
    MPI_Errhandler hosts;
    MPI_Comm_get_errhandler(v->mpi_comm, &hosts);
    MPI_Comm_set_errhandler(v->mpi_comm, MPI_ERRORS_RETURN);
    sendrecv_by_mpi(v);
    MPI_Comm_set_errhandler(v->mpi_comm, hosts);
    MPI_Errhandler_free(&hosts);
}

void row_guard(const char *which)
{
    bool handler = strcmp(which, "handler") == 0;
    bool probe = strcmp(which, "probe") == 0;
    if (!handler && !probe && strcmp(which, "overlap") != 0)
        die("the guard must be overlap, probe or handler");
    void (*guarded)(void *) = handler ? with_swapped_handler
                              : probe ? with_matched_probe
                                      : with_overlapping_receive;
    vectors v = vectors_new(sizeof(double));
    MPI_Type_create_resized(MPI_DOUBLE, 0, 0, &overlapping);
    MPI_Type_commit(&overlapping);
    measure(&(contest){spoil_vectors,
                       holds_peers_data,
                       {{"guarded", guarded, &v, 0},
                        {"mpi", sendrecv_by_mpi, &v, 0},
                        {handler ? NULL : "isend+recv", with_plain_receive, &v, 0}}});
    MPI_Type_free(&overlapping);
    vectors_free(&v);
}
