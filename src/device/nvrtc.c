#include "device/nvrtc.h"

#include "device/cuda_abi.h"
#include "device/functions.h"
#include "device/rtc.h"
#include "device/toolkit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct functions {
    NVRTC_FUNCTIONS(DECLARE)
} nvrtc;

static const struct binding bindings[] = {NVRTC_FUNCTIONS(REQUIRED)};

static int32_t newest; /* a driver loads the code of its own major version and of older ones */
static char identity[PATH_MAX + 64];

void nvrtc_attach(int32_t driver_major)
{
    newest = driver_major;
}

static bool bind(void *library)
{
    int major = 0;
    int minor = 0;
    Dl_info info;
    if (!library || library_bind(library, bindings, COUNT_OF(bindings), &nvrtc) ||
        nvrtc.nvrtcVersion(&major, &minor) != CUDA_OK || major > newest ||
        !dladdr(dlsym(library, "nvrtcVersion"), &info))
        return false;
    snprintf(identity, sizeof identity, "nvrtc %d.%d at %s", major, minor, info.dli_fname);
    return true;
}

static void load(void)
{
    bool bound = bind(toolkit_present("libnvrtc.", "nvrtcVersion"));
    for (int32_t major = newest; major >= CUDA_OLDEST && !bound; major--) {
        char file[32];
        snprintf(file, sizeof file, "libnvrtc.so.%d", major);
        bound = bind(toolkit_open(VENDOR_NVIDIA, (const char *[]){file}, 1, NULL));
    }
}

const char *nvrtc_identity(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return identity[0] ? identity : NULL;
}

/* The newest architecture that the compiler knows and that is not above `wanted`, or `wanted`. */
static int nearest_known(int wanted)
{
    int known[128] = {0};
    int count = 0;
    int nearest = 0;
    if (nvrtc.nvrtcGetNumSupportedArchs(&count) != CUDA_OK || count > (int)COUNT_OF(known) ||
        nvrtc.nvrtcGetSupportedArchs(known) != CUDA_OK)
        return wanted;
    for (int i = 0; i < count; i++)
        if (known[i] <= wanted)
            nearest = MAX(nearest, known[i]);
    return nearest ? nearest : wanted;
}

/*
 * Machine code if possible, since a driver refuses PTX from a newer minor version. For a GPU that
 * is newer than the compiler, PTX, which the driver finishes.
 */
gw_status nvrtc_compile(const char *source, const char *architecture, void **image, size_t *bytes)
{
    int wanted = (int)strtol(architecture + strlen("sm_"), NULL, 10);
    int known = nearest_known(wanted);
    bool native = known == wanted;
    char target[64];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d", native ? "sm" : "compute", known);
    /* Round as the host does. Sources that the host shares can't include a header for memcpy. */
    const char *options[] = {target, "--std=c++17", "--fmad=false", "-D__builtin_memcpy=memcpy"};
    struct rtc rtc = {"nvrtc",
                      nvrtc.nvrtcCreateProgram,
                      nvrtc.nvrtcCompileProgram,
                      nvrtc.nvrtcGetProgramLogSize,
                      nvrtc.nvrtcGetProgramLog,
                      native ? nvrtc.nvrtcGetCUBINSize : nvrtc.nvrtcGetPTXSize,
                      native ? nvrtc.nvrtcGetCUBIN : nvrtc.nvrtcGetPTX,
                      nvrtc.nvrtcDestroyProgram};
    return rtc_compile(&rtc, source, options, COUNT_OF(options), image, bytes);
}
