/* The rows device/FAMILY/ARGUMENT, instructions/8/CALL/MEMORY and expert/FAMILY/COUNT. */
#ifndef BENCH_DEVICE_ROWS_H
#define BENCH_DEVICE_ROWS_H

void row_device_transfer(const char *what);
void row_device_staging(const char *size);
void row_enqueued_by_heap(const char *what);
void row_enqueued_by_rccl(const char *what);
void row_instructions(const char *which);

void row_sendrecv(const char *what);
void row_irecv_isend(const char *what);
void row_alltoall(const char *what);
void row_small_allreduce(const char *what);
void row_large_allreduce(const char *what);
void row_halo_step(const char *what);

#endif
