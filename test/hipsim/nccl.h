/* The part of RCCL's and NCCL's ABI that the stand-in implements, under their own names. */
#ifndef HIPSIM_NCCL_H
#define HIPSIM_NCCL_H

#include <stddef.h>

typedef int ncclResult_t;
typedef void *ncclComm_t;

typedef struct {
    char internal[128];
} ncclUniqueId;

enum {
    ncclSuccess = 0,
    ncclUnhandledCudaError = 1,
    ncclSystemError = 2,
    ncclInternalError = 3,
    ncclInvalidArgument = 4,
    ncclInvalidUsage = 5,
};

enum {
    ncclSum = 0,
    ncclProd = 1,
    ncclMax = 2,
    ncclMin = 3,
};

enum {
    ncclInt8 = 0,
    ncclUint8 = 1,
    ncclInt32 = 2,
    ncclUint32 = 3,
    ncclInt64 = 4,
    ncclUint64 = 5,
    ncclFloat16 = 6,
    ncclFloat32 = 7,
    ncclFloat64 = 8,
    ncclBfloat16 = 9,
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define CCL(result, name, parameters, arguments)                                                   \
    result name parameters;                                                                        \
    result hipsim_##name parameters;
#include "ccl/functions.def"

#endif
