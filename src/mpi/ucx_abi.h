/* The little of UCX's ABI that Gangway uses. test/unit/internal/ucx_abi.c checks it. */
#ifndef GW_MPI_UCX_ABI_H
#define GW_MPI_UCX_ABI_H

#include <stddef.h>
#include <stdint.h>

enum {
    UCX_API_MAJOR = 1,
    UCX_API_MINOR = 10,
    UCX_PARAM_FEATURES = 1 << 0,
    UCX_FEATURE_TAG = 1 << 0,
    UCX_ATTR_MEMORY_TYPES = 1 << 2,
    UCX_LIBRARY_THREAD_LEVEL = 1 << 0,
    UCX_THREADS_MULTIPLE = 2,
    UCX_MEMORY_CUDA = 1,
    UCX_MEMORY_CUDA_MANAGED = 2,
    UCX_MEMORY_ROCM = 3,
    UCX_MEMORY_ROCM_MANAGED = 4,
    UCX_EVENT_ALLOCATED = 1 << 20,
    UCX_NO_DEVICE = UINT8_MAX
};

/* UCX touches only the fields in `field_mask`, but may copy the struct as it knows it. */
struct ucx_params {
    uint64_t field_mask, features;
    char rest[256];
};

struct ucx_attributes {
    uint64_t field_mask;
    size_t request_size;
    int thread_mode;
    uint64_t memory_types;
    char rest[256];
};

struct ucx_library_attributes {
    uint64_t field_mask;
    int max_thread_level;
    char rest[256];
};

struct ucx_memory_event {
    const void *address;
    size_t size;
    int mem_type;
    uint8_t device; /* only the newest versions have it */
    char rest[64];
};

#endif
