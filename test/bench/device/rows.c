#include "rows.h"
#include "../c/measure.h"

const int thread_level = MPI_THREAD_SINGLE;

const family families[] = {
    {"/transfer/", row_device_transfer},
    {"/staging/", row_device_staging},
    {"/enqueued/heap/", row_enqueued_by_heap},
    {"/enqueued/rccl/", row_enqueued_by_rccl},
    {"/8/", row_instructions},
    {"/sendrecv/", row_sendrecv},
    {"/irecv-isend/", row_irecv_isend},
    {"/alltoall/", row_alltoall},
    {"/small-allreduce/", row_small_allreduce},
    {"/large-allreduce/", row_large_allreduce},
    {"/halo/", row_halo_step},
    {0},
};
