/* The small collectives with which ranks settle things. MPI's errors must return. */
#ifndef GW_MPI_GROUP_H
#define GW_MPI_GROUP_H

#include "mpi/library.h"

struct group {
    mpi_handle native;
    int32_t rank, size;
};

/* Replace each of `values` by its largest over the ranks. */
gw_status group_agree(struct group group, int64_t *values, int32_t count);

gw_status group_broadcast(struct group group, void *data, int64_t bytes, int32_t root);

/* `all` has room for `bytes` from each rank. */
gw_status group_gather(struct group group, const void *own, int64_t bytes, void *all);

/* Send the r-th `bytes` of `out` to rank r, and receive its own into `in` likewise. */
gw_status group_transpose(struct group group, const void *out, int64_t bytes, void *in);

/* Succeed if all did. Otherwise all get the status and message of the lowest rank that failed. */
gw_status group_share_failure(struct group group, gw_status own);

#endif
