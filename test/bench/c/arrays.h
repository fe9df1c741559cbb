/* The arrays that rows work on, and what they should hold afterwards. */
#ifndef BENCH_ARRAYS_H
#define BENCH_ARRAYS_H

#include "measure.h"

/* Element `index` of a rank's data. Sums of these are exact. */
static inline double datum(int of_rank, int64_t index)
{
    return (double)(4 * index + of_rank + 1);
}

#define SPOILT (-1.0)

/* A number such as "64K" or "1G", in powers of 1024. */
int64_t parse_size(const char *text);

/* Zeros, aligned to a page. */
void *zeroed_pages(int64_t bytes);

/* A vector that says that it is in host memory. */
gw_view host_vector(void *base, gw_type type, int64_t count);

/* The same view, with a buffer handle, as the bindings and every request have. */
gw_view with_buffer(gw_view view);

/* What a program does between calls, as far as the caches can tell. Nothing changes. */
void write_to(const gw_view *vector);
void read_from(const gw_view *vector);

/* What most rows work on: an f64 vector to send, one to receive, and a communicator. */
typedef struct vectors {
    double *send, *recv;
    int count;
    gw_view send_view, recv_view;
    gw_stream stream;
    gw_comm comm;
    MPI_Comm mpi_comm;
} vectors;

/* On the world communicator, with this rank's data in `send`. New ones have buffer handles. */
vectors vectors_at(double *send, double *recv, int64_t bytes);
vectors vectors_new(int64_t bytes);
void vectors_free(vectors *v);

/* These take vectors, or a struct that starts with them. */
void use_vectors(void *work);
void spoil_vectors(void *work);
bool holds_peers_data(void *work);
bool holds_sum(void *work);
void sendrecv_by_gangway(void *work);
void sendrecv_by_mpi(void *work);
void requests_by_gangway(void *work);
void requests_by_mpi(void *work);
void allreduce_by_gangway(void *work);
void allreduce_by_mpi(void *work);

#endif
