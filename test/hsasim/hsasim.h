/*
 * The HSA runtime's face of the simulated device: what UCX's rocm_copy and rocm_ipc need of
 * libhsa-runtime64. It lies under HIP, as the real one does, so it ignores HIP's streams and moves
 * none of HIP's counters when it copies or exports.
 */
#ifndef HSASIM_H
#define HSASIM_H

#include <hsa/hsa_ext_amd.h>

#include "hipsim.h"

/* Agents are numbered: the CPU, and then each device. A GPU's one pool has its agent's number. */
enum { CPU_AGENT = 1, FIRST_GPU_AGENT };

static inline hsa_status_t from_hip(int error)
{
    return error ? HSA_STATUS_ERROR_INVALID_ARGUMENT : HSA_STATUS_SUCCESS;
}

/* A function of the simulated HIP itself, whoever has interposed it. */
void *hip_function(const char *name);

#endif
