#include "arrays.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, CACHE_LINE = 64 };

int64_t parse_size(const char *text)
{
    static const char units[] = "KMG";
    char *end = NULL;
    int64_t size = strtoll(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (size <= 0 || (*end && (!unit || end[1])))
        die("\"%s\" is not a size such as 1000 or 64K", text);
    return unit ? size << 10 * (unit - units + 1) : size;
}

void *zeroed_pages(int64_t bytes)
{
    void *memory = aligned_alloc(PAGE, (size_t)(bytes + PAGE - 1) / PAGE * PAGE);
    if (!memory)
        die("can't allocate %lld bytes", (long long)bytes);
    return memset(memory, 0, (size_t)bytes);
}

gw_view host_vector(void *base, gw_type type, int64_t count)
{
    gw_view view;
    MUST(gw_view_dense(base, type, 1, &count, &view));
    view.memory = GW_MEMORY_HOST;
    return view;
}

gw_view with_buffer(gw_view view)
{
    MUST(gw_buffer_wrap(view.base, view.bytes, view.memory, GW_DEVICE_AUTO, 0, NULL, &view.buffer));
    return view;
}

void write_to(const gw_view *vector)
{
    volatile char *bytes = vector->base;
    for (int64_t at = 0; at < vector->bytes; at += CACHE_LINE)
        bytes[at] = bytes[at];
}

void read_from(const gw_view *vector)
{
    const volatile char *bytes = vector->base;
    for (int64_t at = 0; at < vector->bytes; at += CACHE_LINE)
        (void)bytes[at];
}

vectors vectors_at(double *send, double *recv, int64_t bytes)
{
    int count = (int)(bytes / (int64_t)sizeof *send);
    for (int i = 0; i < count; i++)
        send[i] = datum(rank, i);
    return (vectors){.send = send,
                     .recv = recv,
                     .count = count,
                     .send_view = host_vector(send, GW_F64, count),
                     .recv_view = host_vector(recv, GW_F64, count),
                     .stream = GW_STREAM_NONE,
                     .comm = GW_COMM_WORLD,
                     .mpi_comm = MPI_COMM_WORLD};
}

vectors vectors_new(int64_t bytes)
{
    vectors v = vectors_at(zeroed_pages(bytes), zeroed_pages(bytes), bytes);
    v.send_view = with_buffer(v.send_view);
    v.recv_view = with_buffer(v.recv_view);
    return v;
}

void vectors_free(vectors *v)
{
    MUST(gw_release(v->send_view.buffer));
    MUST(gw_release(v->recv_view.buffer));
    free(v->send);
    free(v->recv);
}

void use_vectors(void *work)
{
    const vectors *v = work;
    read_from(&v->recv_view);
    write_to(&v->send_view);
}

void spoil_vectors(void *work)
{
    vectors *v = work;
    for (int i = 0; i < v->count; i++)
        v->recv[i] = SPOILT;
}

bool holds_peers_data(void *work)
{
    const vectors *v = work;
    for (int i = 0; i < v->count; i++)
        if (v->recv[i] != datum(peer, i))
            return false;
    return true;
}

bool holds_sum(void *work)
{
    const vectors *v = work;
    for (int i = 0; i < v->count; i++)
        if (v->recv[i] != datum(0, i) + datum(1, i))
            return false;
    return true;
}

void sendrecv_by_gangway(void *work)
{
    vectors *v = work;
    MUST(gw_sendrecv(&v->send_view, peer, 0, &v->recv_view, peer, 0, v->comm, v->stream, NULL));
}

void sendrecv_by_mpi(void *work)
{
    vectors *v = work;
    MPI_Sendrecv(v->send, v->count, MPI_DOUBLE, peer, 0, v->recv, v->count, MPI_DOUBLE, peer, 0,
                 v->mpi_comm, MPI_STATUS_IGNORE);
}

void requests_by_gangway(void *work)
{
    vectors *v = work;
    gw_request requests[2];
    MUST(gw_irecv(&v->recv_view, peer, 0, v->comm, v->stream, &requests[0]));
    MUST(gw_isend(&v->send_view, peer, 0, v->comm, v->stream, &requests[1]));
    MUST(gw_waitall(2, requests, NULL, 0));
}

void requests_by_mpi(void *work)
{
    vectors *v = work;
    MPI_Request requests[2];
    MPI_Status *volatile ignore = MPI_STATUSES_IGNORE; /* which GCC takes for too short an array */
    MPI_Irecv(v->recv, v->count, MPI_DOUBLE, peer, 0, v->mpi_comm, &requests[0]);
    MPI_Isend(v->send, v->count, MPI_DOUBLE, peer, 0, v->mpi_comm, &requests[1]);
    MPI_Waitall(2, requests, ignore);
}

void allreduce_by_gangway(void *work)
{
    vectors *v = work;
    MUST(gw_allreduce(&v->send_view, &v->recv_view, GW_SUM, v->comm, v->stream));
}

void allreduce_by_mpi(void *work)
{
    vectors *v = work;
    MPI_Allreduce(v->send, v->recv, v->count, MPI_DOUBLE, MPI_SUM, v->mpi_comm);
}
