/*
 * The parts of HIP's ABI that Gangway uses, and all the ways in which HIP 5, 6 and 7 differ.
 * Gangway builds without ROCm, so they are declared here. test/unit/internal/hip_abi.cpp checks
 * every line against the real headers.
 */
#ifndef GW_DEVICE_HIP_ABI_H
#define GW_DEVICE_HIP_ABI_H

#include <stddef.h>

enum {
    HIP_OLDEST = 5,
    HIP_NEWEST = 7,
    HIP_VERSION_MAJOR_UNIT = 10000000,
    HIP_VERSION_MINOR_UNIT = 100000,

    HIP_OK = 0,
    HIP_INVALID_VALUE = 1,
    HIP_OUT_OF_MEMORY = 2,
    HIP_NO_DEVICE = 100,
    HIP_INVALID_DEVICE = 101,
    HIP_INVALID_HANDLE = 400,
    HIP_NOT_FOUND = 500,
    HIP_NOT_READY = 600,

    HIP_COPY_DEFAULT = 4,
    HIP_STREAM_NON_BLOCKING = 1,
    HIP_ATTACH_GLOBAL = 1,
    HIP_WAIT_EQUAL = 1,
    HIP_LINK_XGMI = 4, /* HSA's number, which HIP passes on */
    HIP_PAGEABLE_ACCESS = 65,
    HIP_CAN_WAIT_VALUE = 10013,
    HIP_POINTER_BUFFER_ID = 7,
    HIP_POINTER_DEVICE = 9,
    HIP_POINTER_IPC_CAPABLE = 10
};

#define HIP_EVENT_RELEASE_TO_SYSTEM 0x80000000U
#define HIP_DEVICE_FINE_GRAINED     0x1U
#define HIP_DEVICE_UNCACHED         0x3U /* from 5.5 */
#define HIP_HOST_PORTABLE           0x1U
#define HIP_HOST_MAPPED             0x2U
#define HIP_HOST_COHERENT           0x40000000U

struct hip_pointer_attributes {
    int type;
    int device;
    void *device_pointer;
    void *host_pointer;
    int is_managed;
    unsigned allocation_flags;
};

struct hip_ipc_handle {
    char bytes[64];
};

/* hipDeviceProp_t is read as bytes. It starts with the device's name. */
#define HIP_PROPERTIES_CAPACITY 4096

struct hip_dialect {
    int host_type, device_type; /* values of hipMemoryType */
    const char *get_properties; /* from 6, the plain name still fills in the struct of 5 */
    size_t architecture_offset; /* of gcnArchName */
    int stores_not_ready;       /* hipErrorNotReady becomes the thread's last error */
    int virtual_pools;          /* pools may be virtual memory, which IPC can't export */
    unsigned ipc_flags;         /* hipIpcMemLazyEnablePeerAccess, the only ones that it takes */
};

static const struct hip_dialect hip_dialects[HIP_NEWEST - HIP_OLDEST + 1] = {
    {0, 1, "hipGetDeviceProperties", 396, 1, 0, 0},
    {1, 2, "hipGetDevicePropertiesR0600", 1160, 1, 0, 1},
    {1, 2, "hipGetDevicePropertiesR0600", 1160, 0, 1, 1},
};

/* X(name, result, parameters). Handles are pointers and enums are ints. */
#define HIP_FUNCTIONS(X)                                                                           \
    X(hipRuntimeGetVersion, int, (int *))                                                          \
    X(hipGetErrorString, const char *, (int))                                                      \
    X(hipGetLastError, int, (void))                                                                \
    X(hipGetDeviceCount, int, (int *))                                                             \
    X(hipGetDevice, int, (int *))                                                                  \
    X(hipSetDevice, int, (int))                                                                    \
    X(hipDeviceGetAttribute, int, (int *, int, int))                                               \
    X(hipDeviceGetPCIBusId, int, (char *, int, int))                                               \
    X(hipDeviceCanAccessPeer, int, (int *, int, int))                                              \
    X(hipExtGetLinkTypeAndHopCount, int, (int, int, unsigned *, unsigned *))                       \
    X(hipDeviceSynchronize, int, (void))                                                           \
    X(hipDeviceGetStreamPriorityRange, int, (int *, int *))                                        \
    X(hipPointerGetAttributes, int, (void *, const void *))                                        \
    X(hipDrvPointerGetAttributes, int, (unsigned, int *, void **, void *))                         \
    X(hipMemGetAddressRange, int, (void **, size_t *, void *))                                     \
    X(hipMalloc, int, (void **, size_t))                                                           \
    X(hipMallocManaged, int, (void **, size_t, unsigned))                                          \
    X(hipHostMalloc, int, (void **, size_t, unsigned))                                             \
    X(hipExtMallocWithFlags, int, (void **, size_t, unsigned))                                     \
    X(hipIpcGetMemHandle, int, (struct hip_ipc_handle *, void *))                                  \
    X(hipIpcOpenMemHandle, int, (void **, struct hip_ipc_handle, unsigned))                        \
    X(hipIpcCloseMemHandle, int, (void *))                                                         \
    X(hipHostRegister, int, (void *, size_t, unsigned))                                            \
    X(hipHostGetDevicePointer, int, (void **, void *, unsigned))                                   \
    X(hipHostUnregister, int, (void *))                                                            \
    X(hipMemsetAsync, int, (void *, int, size_t, void *))                                          \
    X(hipFree, int, (void *))                                                                      \
    X(hipHostFree, int, (void *))                                                                  \
    X(hipMemcpyAsync, int, (void *, const void *, size_t, int, void *))                            \
    X(hipMemcpy2DAsync, int, (void *, size_t, const void *, size_t, size_t, size_t, int, void *))  \
    X(hipStreamCreateWithPriority, int, (void **, unsigned, int))                                  \
    X(hipStreamDestroy, int, (void *))                                                             \
    X(hipStreamGetFlags, int, (void *, unsigned *))                                                \
    X(hipStreamQuery, int, (void *))                                                               \
    X(hipStreamSynchronize, int, (void *))                                                         \
    X(hipStreamIsCapturing, int, (void *, int *))                                                  \
    X(hipThreadExchangeStreamCaptureMode, int, (int *))                                            \
    X(hipStreamWaitEvent, int, (void *, void *, unsigned))                                         \
    X(hipEventCreateWithFlags, int, (void **, unsigned))                                           \
    X(hipEventRecord, int, (void *, void *))                                                       \
    X(hipEventElapsedTime, int, (float *, void *, void *))                                         \
    X(hipEventSynchronize, int, (void *))                                                          \
    X(hipModuleLoadData, int, (void **, const void *))                                             \
    X(hipModuleGetFunction, int, (void **, void *, const char *))                                  \
    X(hipModuleLaunchKernel, int,                                                                  \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))

/* Missing from early releases of HIP 5. */
#define HIP_OPTIONAL_FUNCTIONS(X)                                                                  \
    X(hipStreamWaitValue32, int, (void *, void *, unsigned, unsigned, unsigned))                   \
    X(hipStreamWriteValue32, int, (void *, void *, unsigned, unsigned))                            \
    X(hipMallocAsync, int, (void **, size_t, void *))

/* In libamdhip64 up to HIP 6, and in libhiprtc from about 5.3. */
#define HIPRTC_FUNCTIONS(X)                                                                        \
    X(hiprtcVersion, int, (int *, int *))                                                          \
    X(hiprtcCreateProgram, int,                                                                    \
      (void **, const char *, const char *, int, const char **, const char **))                    \
    X(hiprtcCompileProgram, int, (void *, int, const char **))                                     \
    X(hiprtcGetProgramLogSize, int, (void *, size_t *))                                            \
    X(hiprtcGetProgramLog, int, (void *, char *))                                                  \
    X(hiprtcGetCodeSize, int, (void *, size_t *))                                                  \
    X(hiprtcGetCode, int, (void *, char *))                                                        \
    X(hiprtcDestroyProgram, int, (void **))

#endif
