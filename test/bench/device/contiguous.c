/* Messages and collectives of contiguous arrays, by Gangway and by hand. */
#include "../c/arrays.h"
#include "duel.h"
#include "rows.h"

enum { MIB = 1 << 20 };

typedef struct job {
    vectors host;
    gw_view send, recv;
    int count;
    gw_view scratch; /* the expert's */
    void *add;
} job;

static void gangway_sendrecv(void *work, gw_stream stream)
{
    job *j = work;
    MUST(gw_sendrecv(&j->send, peer, 0, &j->recv, peer, 0, GW_COMM_WORLD, stream, NULL));
}

static void swap(const void *send, void *recv, int count)
{
    MPI_Sendrecv(send, count, MPI_DOUBLE, peer, 0, recv, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static void expert_sendrecv(void *work, gw_stream stream)
{
    job *j = work;
    HIP(hipStreamSynchronize, stream);
    swap(j->send.base, j->recv.base, j->count);
}

static void gangway_irecv_isend(void *work, gw_stream stream)
{
    job *j = work;
    gw_request requests[2];
    MUST(gw_irecv(&j->recv, peer, 0, GW_COMM_WORLD, stream, &requests[0]));
    MUST(gw_isend(&j->send, peer, 0, GW_COMM_WORLD, stream, &requests[1]));
    MUST(gw_wait(&requests[0], NULL));
    MUST(gw_wait(&requests[1], NULL));
}

static void expert_irecv_isend(void *work, gw_stream stream)
{
    job *j = work;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    HIP(hipStreamSynchronize, stream);
    MPI_Irecv(j->recv.base, j->count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(j->send.base, j->count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
}

static void gangway_alltoall(void *work, gw_stream stream)
{
    job *j = work;
    MUST(gw_alltoall(&j->send, &j->recv, GW_COMM_WORLD, stream));
}

static void expert_alltoall(void *work, gw_stream stream)
{
    job *j = work;
    int half = j->count / 2;
    HIP(hipStreamSynchronize, stream);
    MPI_Alltoall(j->send.base, half, MPI_DOUBLE, j->recv.base, half, MPI_DOUBLE, MPI_COMM_WORLD);
}

static bool holds_a_block_of_each(void *work)
{
    const vectors *v = work;
    int half = v->count / 2;
    for (int i = 0; i < v->count; i++)
        if (v->recv[i] != datum(i / half, rank * half + i % half))
            return false;
    return true;
}

static void gangway_allreduce(void *work, gw_stream stream)
{
    job *j = work;
    MUST(gw_allreduce(&j->send, &j->recv, GW_SUM, GW_COMM_WORLD, stream));
}

/*
 * This MPI reduces on the CPU, so it can't be given device memory. A message and a kernel would
 * only hide these two copies in UCX, which takes a short message through the host, and add a
 * launch.
 */
static void expert_small_allreduce(void *work, gw_stream stream)
{
    job *j = work;
    void *pinned = j->scratch.base;
    size_t bytes = (size_t)j->send.bytes;
    HIP(hipMemcpyAsync, pinned, j->send.base, bytes, hipMemcpyDeviceToHost, stream);
    HIP(hipStreamSynchronize, stream);
    MPI_Allreduce(MPI_IN_PLACE, pinned, j->count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    HIP(hipMemcpyAsync, j->recv.base, pinned, bytes, hipMemcpyHostToDevice, stream);
    HIP(hipStreamSynchronize, stream);
}

static const char add_source[] =
    "extern \"C\" __global__ void add(double *sum, const double *term, int count)"
    "{" FOR_EACH_I " sum[i] += term[i]; }";

/* Each rank sums one half, where the result belongs, and so needs no scratch. */
static void expert_large_allreduce(void *work, gw_stream stream)
{
    job *j = work;
    int half = j->count / 2;
    double *send = j->send.base;
    double *recv = j->recv.base;
    ptrdiff_t mine = (ptrdiff_t)rank * half;
    ptrdiff_t theirs = (ptrdiff_t)peer * half;
    HIP(hipStreamSynchronize, stream);
    swap(send + theirs, recv + mine, half);
    launch(j->add, stream, (void *[]){&(double *){recv + mine}, &(double *){send + mine}, &half});
    HIP(hipStreamSynchronize, stream);
    swap(recv + mine, recv + theirs, half);
}

static gw_view array_new(int count)
{
    gw_view view = vector_in(GW_MEMORY_POOL, count);
    MUST(gw_buffer_wrap(view.base, view.bytes, view.memory, GW_DEVICE_AUTO, 0, NULL, &view.buffer));
    return view;
}

static void array_free(const gw_view *view)
{
    MUST(gw_release(view->buffer));
    MUST(gw_free(view->memory, view->base));
}

static void count_on(int64_t bytes, const char *what, void (*gangway)(void *, gw_stream),
                     void (*expert)(void *, gw_stream), bool (*is_right)(void *))
{
    need_simulator();
    job j = {.host = vectors_new(bytes), .add = gpu_load_kernel(add_source, "add")};
    j.count = j.host.count;
    j.send = array_new(j.count);
    j.recv = array_new(j.count);
    j.scratch = vector_in(GW_MEMORY_PINNED, 1);
    count_both(&(duel){&j, gangway, expert, spoil_vectors, is_right,
                       .images = {j.host.send, j.host.recv}, .arrays = {j.send.base, j.recv.base},
                       bytes},
               what);
    array_free(&j.send);
    array_free(&j.recv);
    MUST(gw_free(GW_MEMORY_PINNED, j.scratch.base));
    vectors_free(&j.host);
}

void row_sendrecv(const char *what)
{
    count_on(MIB, what, gangway_sendrecv, expert_sendrecv, holds_peers_data);
}

void row_irecv_isend(const char *what)
{
    count_on(MIB, what, gangway_irecv_isend, expert_irecv_isend, holds_peers_data);
}

void row_alltoall(const char *what)
{
    count_on(MIB, what, gangway_alltoall, expert_alltoall, holds_a_block_of_each);
}

void row_small_allreduce(const char *what)
{
    count_on(sizeof(double), what, gangway_allreduce, expert_small_allreduce, holds_sum);
}

void row_large_allreduce(const char *what)
{
    count_on(INT64_C(16) * MIB, what, gangway_allreduce, expert_large_allreduce, holds_sum);
}
