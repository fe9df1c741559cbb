/*
 * The parts of CUDA's driver API and of NVRTC that Gangway uses, under the names that the libraries
 * export. Gangway builds without CUDA, so they are declared here. test/unit/internal/cuda_abi.cpp
 * checks every line against the real headers.
 */
#ifndef GW_DEVICE_CUDA_ABI_H
#define GW_DEVICE_CUDA_ABI_H

#include <stddef.h>

enum {
    CUDA_OLDEST = 12, /* from which every stream can wait for a word */
    CUDA_VERSION_MAJOR_UNIT = 1000,
    CUDA_VERSION_MINOR_UNIT = 10,

    CUDA_OK = 0,
    CUDA_INVALID_VALUE = 1,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_STUB_LIBRARY = 34,
    CUDA_NO_DEVICE = 100,
    CUDA_NOT_READY = 600,

    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76,
    CUDA_PAGEABLE_ACCESS = 88,
    CUDA_PEER_ACCESS = 2,
    CUDA_PEER_ATOMICS = 3,

    CUDA_POINTER_TYPE = 2,
    CUDA_POINTER_BUFFER_ID = 7,
    CUDA_POINTER_MANAGED = 8,
    CUDA_POINTER_DEVICE = 9,
    CUDA_POINTER_IPC_CAPABLE = 10,
    CUDA_MEMORY_HOST = 1,
    CUDA_MEMORY_DEVICE = 2,
    CUDA_MEMORY_UNIFIED = 4,

    CUDA_HOST_PORTABLE = 1,
    CUDA_HOST_MAPPED = 2,
    CUDA_ATTACH_GLOBAL = 1,
    CUDA_IPC_ENABLE_PEERS = 1,
    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_EVENT_DISABLE_TIMING = 2,
    CUDA_WAIT_EQUAL = 1
};

typedef unsigned long long cuda_address;

struct cuda_ipc_handle {
    char bytes[64];
};

struct cuda_rows {
    size_t x, y;
    int memory;
    void *host;
    cuda_address address;
    void *array;
    size_t pitch;
};

struct cuda_copy_2d {
    struct cuda_rows from, to;
    size_t width, rows;
};

/* X(name, result, parameters). Handles are pointers, and enums and devices are ints. */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuDriverGetVersion, int, (int *))                                                            \
    X(cuGetErrorString, int, (int, const char **))                                                 \
    X(cuInit, int, (unsigned))                                                                     \
    X(cuDeviceGetCount, int, (int *))                                                              \
    X(cuDeviceGetName, int, (char *, int, int))                                                    \
    X(cuDeviceGetAttribute, int, (int *, int, int))                                                \
    X(cuDeviceGetPCIBusId, int, (char *, int, int))                                                \
    X(cuDeviceGetP2PAttribute, int, (int *, int, int, int))                                        \
    X(cuDevicePrimaryCtxRetain, int, (void **, int))                                               \
    X(cuDevicePrimaryCtxGetState, int, (int, unsigned *, int *))                                   \
    X(cuCtxGetCurrent, int, (void **))                                                             \
    X(cuCtxSetCurrent, int, (void *))                                                              \
    X(cuCtxPushCurrent_v2, int, (void *))                                                          \
    X(cuCtxPopCurrent_v2, int, (void **))                                                          \
    X(cuCtxGetDevice, int, (int *))                                                                \
    X(cuCtxSynchronize, int, (void))                                                               \
    X(cuCtxGetStreamPriorityRange, int, (int *, int *))                                            \
    X(cuPointerGetAttributes, int, (unsigned, int *, void **, cuda_address))                       \
    X(cuMemGetAddressRange_v2, int, (cuda_address *, size_t *, cuda_address))                      \
    X(cuMemAlloc_v2, int, (cuda_address *, size_t))                                                \
    X(cuMemAllocManaged, int, (cuda_address *, size_t, unsigned))                                  \
    X(cuMemAllocAsync, int, (cuda_address *, size_t, void *))                                      \
    X(cuMemHostAlloc, int, (void **, size_t, unsigned))                                            \
    X(cuMemFree_v2, int, (cuda_address))                                                           \
    X(cuMemFreeHost, int, (void *))                                                                \
    X(cuIpcGetMemHandle, int, (struct cuda_ipc_handle *, cuda_address))                            \
    X(cuIpcOpenMemHandle_v2, int, (cuda_address *, struct cuda_ipc_handle, unsigned))              \
    X(cuIpcCloseMemHandle, int, (cuda_address))                                                    \
    X(cuMemHostRegister_v2, int, (void *, size_t, unsigned))                                       \
    X(cuMemHostGetDevicePointer_v2, int, (cuda_address *, void *, unsigned))                       \
    X(cuMemHostUnregister, int, (void *))                                                          \
    X(cuMemsetD8Async, int, (cuda_address, unsigned char, size_t, void *))                         \
    X(cuMemcpyAsync, int, (cuda_address, cuda_address, size_t, void *))                            \
    X(cuMemcpy2DAsync_v2, int, (const struct cuda_copy_2d *, void *))                              \
    X(cuStreamCreateWithPriority, int, (void **, unsigned, int))                                   \
    X(cuStreamDestroy_v2, int, (void *))                                                           \
    X(cuStreamGetFlags, int, (void *, unsigned *))                                                 \
    X(cuStreamQuery, int, (void *))                                                                \
    X(cuStreamSynchronize, int, (void *))                                                          \
    X(cuStreamIsCapturing, int, (void *, int *))                                                   \
    X(cuThreadExchangeStreamCaptureMode, int, (int *))                                             \
    X(cuStreamWaitEvent, int, (void *, void *, unsigned))                                          \
    X(cuStreamWaitValue32_v2, int, (void *, cuda_address, unsigned, unsigned))                     \
    X(cuStreamWriteValue32_v2, int, (void *, cuda_address, unsigned, unsigned))                    \
    X(cuEventCreate, int, (void **, unsigned))                                                     \
    X(cuEventRecord, int, (void *, void *))                                                        \
    X(cuEventQuery, int, (void *))                                                                 \
    X(cuEventSynchronize, int, (void *))                                                           \
    X(cuModuleLoadData, int, (void **, const void *))                                              \
    X(cuModuleGetFunction, int, (void **, void *, const char *))                                   \
    X(cuLaunchKernel, int,                                                                         \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))

/* All are there from NVRTC 11.2. */
#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcVersion, int, (int *, int *))                                                           \
    X(nvrtcGetNumSupportedArchs, int, (int *))                                                     \
    X(nvrtcGetSupportedArchs, int, (int *))                                                        \
    X(nvrtcCreateProgram, int,                                                                     \
      (void **, const char *, const char *, int, const char **, const char **))                    \
    X(nvrtcCompileProgram, int, (void *, int, const char **))                                      \
    X(nvrtcGetProgramLogSize, int, (void *, size_t *))                                             \
    X(nvrtcGetProgramLog, int, (void *, char *))                                                   \
    X(nvrtcGetCUBINSize, int, (void *, size_t *))                                                  \
    X(nvrtcGetCUBIN, int, (void *, char *))                                                        \
    X(nvrtcGetPTXSize, int, (void *, size_t *))                                                    \
    X(nvrtcGetPTX, int, (void *, char *))                                                          \
    X(nvrtcDestroyProgram, int, (void **))

#endif
