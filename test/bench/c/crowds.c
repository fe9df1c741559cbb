/* The time for each of many live buffers or requests, against that for each of a tenth as many. */
#include "arrays.h"
#include "rows.h"

#include <stdlib.h>

/* Each buffer or request has one element of the vectors. */
typedef struct crowd {
    vectors v;
    gw_handle *handles;
    MPI_Request *requests;
    MPI_Status *statuses;
} crowd;

/* Messages go to the rank itself, so that no time is spent waiting for the other. */
static bool holds_own_data(void *work)
{
    const vectors *v = work;
    for (int i = 0; i < v->count; i++)
        if (v->recv[i] != datum(rank, i))
            return false;
    return true;
}

static gw_buffer wrap(double *base, int count)
{
    gw_buffer buffer = GW_NULL;
    MUST(gw_buffer_wrap(base, count * (int64_t)sizeof *base, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0,
                        NULL, &buffer));
    return buffer;
}

static void buffers_by_gangway(void *work)
{
    crowd *c = work;
    gw_view send = host_vector(c->v.send, GW_F64, 1);
    gw_view recv = send;
    for (int i = 0; i < c->v.count; i++)
        c->handles[i] = wrap(c->v.recv + i, 1);
    for (int i = 0; i < c->v.count; i++) {
        send.base = c->v.send + i;
        recv.buffer = c->handles[i];
        MUST(gw_sendrecv(&send, 0, 0, &recv, 0, 0, GW_COMM_SELF, GW_STREAM_NONE, NULL));
    }
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_release(c->handles[i]));
}

static void buffers_by_mpi(void *work)
{
    crowd *c = work;
    for (int i = 0; i < c->v.count; i++)
        MPI_Sendrecv(c->v.send + i, 1, MPI_DOUBLE, 0, 0, c->v.recv + i, 1, MPI_DOUBLE, 0, 0,
                     MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

/* All the receives are in flight before the first send. */
static void crowded_by_gangway(void *work)
{
    crowd *c = work;
    gw_view send = host_vector(c->v.send, GW_F64, 1);
    gw_view recv = send;
    send.buffer = wrap(c->v.send, c->v.count);
    recv.buffer = wrap(c->v.recv, c->v.count);
    for (int i = 0; i < c->v.count; i++, recv.offset += (int64_t)sizeof(double))
        MUST(gw_irecv(&recv, 0, i, GW_COMM_SELF, GW_STREAM_NONE, &c->handles[i]));
    for (int i = 0; i < c->v.count; i++, send.offset += (int64_t)sizeof(double))
        MUST(gw_send(&send, 0, i, GW_COMM_SELF, GW_STREAM_NONE));
    MUST(gw_waitall(c->v.count, c->handles, NULL, 0));
    MUST(gw_release(send.buffer));
    MUST(gw_release(recv.buffer));
}

static void crowded_by_mpi(void *work)
{
    crowd *c = work;
    for (int i = 0; i < c->v.count; i++)
        MPI_Irecv(c->v.recv + i, 1, MPI_DOUBLE, 0, i, MPI_COMM_SELF, &c->requests[i]);
    for (int i = 0; i < c->v.count; i++)
        MPI_Send(c->v.send + i, 1, MPI_DOUBLE, 0, i, MPI_COMM_SELF);
    MPI_Waitall(c->v.count, c->requests, c->statuses);
}

static void compare(int64_t count, void (*by_gangway)(void *), void (*by_mpi)(void *))
{
    crowd many = {vectors_new(count * (int64_t)sizeof(double)),
                  zeroed_pages(count * (int64_t)sizeof(gw_handle)),
                  zeroed_pages(count * (int64_t)sizeof(MPI_Request)),
                  zeroed_pages(count * (int64_t)sizeof(MPI_Status))};
    crowd few = many;
    few.v.count /= 10;
    measure(&(contest){spoil_vectors,
                       holds_own_data,
                       {{"many", by_gangway, &many, many.v.count},
                        {"many:mpi", by_mpi, &many, many.v.count},
                        {"few", by_gangway, &few, few.v.count},
                        {"few:mpi", by_mpi, &few, few.v.count}}});
    free(many.handles);
    free(many.requests);
    free(many.statuses);
    vectors_free(&many.v);
}

void row_buffers(const char *count)
{
    compare(parse_size(count), buffers_by_gangway, buffers_by_mpi);
}

void row_requests(const char *count)
{
    compare(parse_size(count), crowded_by_gangway, crowded_by_mpi);
}
