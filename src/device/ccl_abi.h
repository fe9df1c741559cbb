/*
 * The parts of NCCL's ABI that Gangway uses, all of which RCCL has under the same names.
 * test/unit/internal/ccl_abi.cpp checks every line against the real headers.
 */
#ifndef GW_DEVICE_CCL_ABI_H
#define GW_DEVICE_CCL_ABI_H

#include <stddef.h>

enum {
    NCCL_OLDEST = 21003, /* 2.10.3, which brought bf16 and is in ROCm 5.0 */
    NCCL_VERSION_MAJOR_UNIT = 10000,
    NCCL_VERSION_MINOR_UNIT = 100,

    NCCL_OK = 0,

    NCCL_SUM = 0,
    NCCL_PROD = 1,
    NCCL_MAX = 2,
    NCCL_MIN = 3,

    NCCL_I8 = 0,
    NCCL_U8 = 1,
    NCCL_I32 = 2,
    NCCL_U32 = 3,
    NCCL_I64 = 4,
    NCCL_U64 = 5,
    NCCL_F16 = 6,
    NCCL_F32 = 7,
    NCCL_F64 = 8,
    NCCL_BF16 = 9
};

struct nccl_id {
    char bytes[128];
};

/* X(name, result, parameters). Handles are pointers and enums are ints. */
#define NCCL_FUNCTIONS(X)                                                                          \
    X(ncclGetVersion, int, (int *))                                                                \
    X(ncclGetErrorString, const char *, (int))                                                     \
    X(ncclGetUniqueId, int, (struct nccl_id *))                                                    \
    X(ncclCommInitRank, int, (void **, int, struct nccl_id, int))                                  \
    X(ncclCommDestroy, int, (void *))                                                              \
    X(ncclGroupStart, int, (void))                                                                 \
    X(ncclGroupEnd, int, (void))                                                                   \
    X(ncclSend, int, (const void *, size_t, int, int, void *, void *))                             \
    X(ncclRecv, int, (void *, size_t, int, int, void *, void *))                                   \
    X(ncclBroadcast, int, (const void *, void *, size_t, int, int, void *, void *))                \
    X(ncclAllGather, int, (const void *, void *, size_t, int, void *, void *))                     \
    X(ncclReduce, int, (const void *, void *, size_t, int, int, int, void *, void *))              \
    X(ncclAllReduce, int, (const void *, void *, size_t, int, int, void *, void *))                \
    X(ncclReduceScatter, int, (const void *, void *, size_t, int, int, void *, void *))

/* From 2.13. */
#define NCCL_OPTIONAL_FUNCTIONS(X) X(ncclGetLastError, const char *, (void *))

#endif
