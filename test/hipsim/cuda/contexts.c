/* Starting the driver, its devices, and each thread's stack of contexts. All are primary ones. */
#include "cuda/driver.h"

#include <stdio.h>

enum need { NOTHING, INIT, CONTEXT };
enum { STACK_DEPTH = 32 };

static const enum need needs[CALL_COUNT] = {
#define DRIVER(name, need, parameters) [CALL_##name] = (need),
#include "cuda/functions.def"
};

static bool initialised;
static int retained[MAX_DEVICES]; /* a context's handle is the address of its count */

static _Thread_local int *stack[STACK_DEPTH];
static _Thread_local int depth;

void *context_of(int device)
{
    return &retained[device];
}

CUresult driver_result(hipError_t error)
{
    bool only_in_hip =
        error == hipErrorInvalidConfiguration || error == hipErrorInvalidPitchValue ||
        error == hipErrorInvalidDevicePointer || error == hipErrorInvalidMemcpyDirection;
    return only_in_hip ? CUDA_ERROR_INVALID_VALUE : error;
}

CUresult driver_enter(enum call call)
{
    LOCKED;
    CUresult injected = sim_enter_library(call);
    if (injected)
        return REFUSE(injected, "made to fail by hipsim_fail_call");
    /* Asking is the only way to learn this, so it is no failure. */
    if (needs[call] >= INIT && !initialised)
        return CUDA_ERROR_NOT_INITIALIZED;
    if (needs[call] == CONTEXT && depth == 0)
        return REFUSE(CUDA_ERROR_INVALID_CONTEXT, "this thread has no current context");
    if (needs[call] == CONTEXT && *stack[depth - 1] == 0)
        return MISUSE(hipErrorContextIsDestroyed, "the current context has been released");
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    *text = error == CUDA_ERROR_NO_DEVICE ? "no CUDA-capable device is detected"
                                          : hipGetErrorString(error);
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version)
{
    ENTER_DRIVER(cuDriverGetVersion);
    DEMAND(version != NULL);
    *version = SIMULATED_MAJOR * 1000 + SIMULATED_MINOR * 10;
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags)
{
    ENTER_DRIVER(cuInit);
    TRY(hipInit(flags));
    LOCKED;
    initialised = true;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    ENTER_DRIVER(cuDeviceGetCount);
    return hipGetDeviceCount(count);
}

CUresult cuDeviceGet(int *device, int ordinal)
{
    ENTER_DRIVER(cuDeviceGet);
    return hipDeviceGet(device, ordinal);
}

CUresult cuDeviceGetName(char *name, int size, int device)
{
    ENTER_DRIVER(cuDeviceGetName);
    TRY(hipDeviceGetName(name, size, device));
    snprintf(name, (size_t)size, "Simulated NVIDIA GPU (hipsim)");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *id, int size, int device)
{
    ENTER_DRIVER(cuDeviceGetPCIBusId);
    return hipDeviceGetPCIBusId(id, size, device);
}

CUresult cuDeviceGetAttribute(int *value, int attribute, int device)
{
    ENTER_DRIVER(cuDeviceGetAttribute);
    LOCKED;
    const int attributes[][2] = {
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
        {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 4},
        {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, SIMULATED_SM / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, SIMULATED_SM % 10},
        {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
        {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, settings.pageable},
    };
    REQUIRE(value != NULL);
    TRY(sim_check_device(device));
    for (size_t i = 0; i < LENGTH(attributes); i++)
        if (attributes[i][0] == attribute) {
            *value = attributes[i][1];
            return CUDA_SUCCESS;
        }
    return MISUSE(CUDA_ERROR_INVALID_VALUE, "the simulator does not have attribute %d", attribute);
}

CUresult cuDeviceGetP2PAttribute(int *value, int attribute, int device, int peer)
{
    ENTER_DRIVER(cuDeviceGetP2PAttribute);
    DEMAND(attribute == CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED ||
           attribute == CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED);
    return device == peer ? CUDA_ERROR_INVALID_DEVICE : hipDeviceCanAccessPeer(value, device, peer);
}

CUresult cuDeviceCanAccessPeer(int *can, int device, int peer)
{
    ENTER_DRIVER(cuDeviceCanAccessPeer);
    return hipDeviceCanAccessPeer(can, device, peer);
}

CUresult cuDevicePrimaryCtxRetain(void **context, int device)
{
    ENTER_DRIVER(cuDevicePrimaryCtxRetain);
    LOCKED;
    REQUIRE(context != NULL);
    TRY(sim_check_device(device));
    retained[device]++;
    *context = context_of(device);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(int device)
{
    ENTER_DRIVER(cuDevicePrimaryCtxRelease_v2);
    LOCKED;
    TRY(sim_check_device(device));
    if (retained[device] == 0)
        return MISUSE(CUDA_ERROR_INVALID_CONTEXT, "the context of device %d is not retained",
                      device);
    retained[device]--;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active)
{
    ENTER_DRIVER(cuDevicePrimaryCtxGetState);
    LOCKED;
    REQUIRE(flags != NULL && active != NULL);
    TRY(sim_check_device(device));
    *flags = 0;
    *active = retained[device] > 0;
    return CUDA_SUCCESS;
}

/* Take `dropped` contexts off the stack, and put `context` on it unless that is null. */
static CUresult restack(int dropped, int *context)
{
    LOCKED;
    if (context && (uintptr_t)context - (uintptr_t)retained >= sizeof retained)
        return MISUSE(CUDA_ERROR_INVALID_CONTEXT, "%p is no context", (void *)context);
    if (context && depth - dropped == STACK_DEPTH)
        sim_abort("%s: %d contexts have been pushed and not popped", sim_call_name(), depth);
    depth -= dropped;
    if (context)
        stack[depth++] = context;
    current_device = depth > 0 ? (int)(stack[depth - 1] - retained) : 0;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(void **context)
{
    ENTER_DRIVER(cuCtxGetCurrent);
    *context = depth > 0 ? stack[depth - 1] : NULL;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(void *context)
{
    ENTER_DRIVER(cuCtxSetCurrent);
    return restack(depth > 0, context);
}

CUresult cuCtxPushCurrent_v2(void *context)
{
    ENTER_DRIVER(cuCtxPushCurrent_v2);
    return context ? restack(0, context) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuCtxPopCurrent_v2(void **context)
{
    ENTER_DRIVER(cuCtxPopCurrent_v2);
    if (context)
        *context = stack[depth - 1];
    return restack(1, NULL);
}

CUresult cuCtxGetDevice(int *device)
{
    ENTER_DRIVER(cuCtxGetDevice);
    return hipGetDevice(device);
}

CUresult cuCtxSynchronize(void)
{
    ENTER_DRIVER(cuCtxSynchronize);
    return hipDeviceSynchronize();
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    ENTER_DRIVER(cuCtxGetStreamPriorityRange);
    return hipDeviceGetStreamPriorityRange(least, greatest);
}
