/* A CUdevice is the device's ordinal, as the runtime API takes for granted too. */
#include "device/cuda_driver.h"

#include "device/capture.h"
#include "device/device.h"

#include <dlfcn.h>

struct cuda_functions cuda;

#define FUNCTION(name, result, parameters) {#name, offsetof(struct cuda_functions, name), false},
static const struct binding bindings[] = {CUDA_FUNCTIONS(FUNCTION)};

static int32_t device_count;
static _Atomic(void *) primaries[MAX_DEVICES];

gw_status cuda_check(const char *function, int code)
{
    const char *text = NULL;
    if (code == CUDA_OK)
        return GW_OK;
    if (code >= CAPTURE_FIRST_ERROR && code <= CAPTURE_LAST_ERROR)
        return capture_failure(function);
    cuda.cuGetErrorString(code, &text);
    return fail(code == CUDA_OUT_OF_MEMORY ? GW_ERR_NO_MEMORY : GW_ERR_DEVICE, "%s failed: %s (%d)",
                function, text ? text : "unknown error", code);
}

bool cuda_started(void *library)
{
    static _Atomic(void *) symbol;
    int (*count)(int *) = NULL;
    int devices = 0;
    if (!symbol)
        symbol = dlsym(library, "cuDeviceGetCount");
    *(void **)&count = symbol;
    return count && count(&devices) == CUDA_OK;
}

gw_status cuda_start(void *library, int32_t *version, int32_t *devices)
{
    const char *missing = library_bind(library, bindings, COUNT_OF(bindings), &cuda);
    int code = cuda.cuDriverGetVersion ? cuda.cuDriverGetVersion(version) : CUDA_OK;
    if (code == CUDA_STUB_LIBRARY)
        return fail(GW_ERR_NO_DEVICE, "libcuda.so.1 is the toolkit's stub and not NVIDIA's driver; "
                                      "take the folder `stubs` out of LD_LIBRARY_PATH");
    if (missing || *version < CUDA_OLDEST * CUDA_VERSION_MAJOR_UNIT)
        return fail(GW_ERR_UNSUPPORTED,
                    "this driver is for CUDA %d%s%s, but Gangway needs one for CUDA %d or later",
                    *version / CUDA_VERSION_MAJOR_UNIT, missing ? " and has no " : "",
                    missing ? missing : "", CUDA_OLDEST);
    *devices = 0;
    code = cuda.cuInit(0);
    if (code == CUDA_NO_DEVICE)
        return GW_OK;
    /* Such as a kernel module that is missing, or of another version. */
    if (cuda_check("cuInit", code) != GW_OK)
        return GW_ERR_NO_DEVICE;
    TRY(DRIVER(cuDeviceGetCount, devices));
    device_count = MIN(*devices, MAX_DEVICES);
    return GW_OK;
}

/* Never released. Two threads may both retain it, and get the same. */
static int primary(int32_t device, void **context)
{
    if ((*context = primaries[device]))
        return CUDA_OK;
    int code = cuda.cuDevicePrimaryCtxRetain(context, device);
    if (code == CUDA_OK)
        primaries[device] = *context;
    return code;
}

static int32_t first_in_use(void)
{
    for (int32_t device = 0; device < device_count; device++) {
        unsigned flags = 0;
        int active = primaries[device] != NULL;
        if (active ||
            (cuda.cuDevicePrimaryCtxGetState(device, &flags, &active) == CUDA_OK && active))
            return device;
    }
    return -1;
}

bool cuda_in_use(void)
{
    return first_in_use() >= 0;
}

/*
 * The device of a thread that has no context. The runtime API says 0, but a context there would
 * cost every rank of a node hundreds of MB on one GPU, so a device that is in use comes first.
 */
static int32_t usual_device(void)
{
    int32_t device = first_in_use();
    return MAX(device, 0);
}

int cuda_bind(void)
{
    void *context = NULL;
    int code = cuda.cuCtxGetCurrent(&context);
    if (code != CUDA_OK || context)
        return code;
    code = primary(usual_device(), &context);
    return code == CUDA_OK ? cuda.cuCtxSetCurrent(context) : code;
}

/* Until Gangway has used some context, it has given MPI no GPU memory. */
bool cuda_adopt(void)
{
    for (int32_t device = 0; device < device_count; device++)
        if (primaries[device])
            return cuda_bind() == CUDA_OK;
    return false;
}

gw_status cuda_get_device(int32_t *device)
{
    void *context = NULL;
    TRY(DRIVER(cuCtxGetCurrent, &context));
    if (context)
        return DRIVER(cuCtxGetDevice, device);
    *device = usual_device();
    return GW_OK;
}

gw_status cuda_set_device(int32_t device)
{
    void *context = NULL;
    TRY(cuda_check("cuDevicePrimaryCtxRetain", primary(device, &context)));
    return DRIVER(cuCtxSetCurrent, context);
}

gw_status cuda_enter(int32_t device, int32_t *previous)
{
    void *current = NULL;
    void *wanted = NULL;
    TRY(cuda_check("cuDevicePrimaryCtxRetain", primary(device, &wanted)));
    TRY(CUDA(cuCtxGetCurrent, &current));
    if (current != wanted) {
        TRY(DRIVER(cuCtxPushCurrent_v2, wanted));
        *previous = device; /* any device would do: the driver's stack knows the way back */
    }
    return GW_OK;
}

void cuda_leave(int32_t previous)
{
    void *context = NULL;
    (void)previous;
    cuda.cuCtxPopCurrent_v2(&context);
}
