#include "device/hiprtc.h"

#include "device/functions.h"
#include "device/hip_abi.h"
#include "device/rtc.h"
#include "device/runtime.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static struct functions {
    HIPRTC_FUNCTIONS(DECLARE)
} rtc;

static const struct binding bindings[] = {HIPRTC_FUNCTIONS(REQUIRED)};

static void *hip;
static int32_t runtime_version;
static char identity[PATH_MAX + 64];

void hiprtc_attach(void *hip_library, int32_t hip_version)
{
    hip = hip_library;
    runtime_version = hip_version;
}

static bool bind(void *library)
{
    int major = 0;
    int minor = 0;
    Dl_info info;
    if (!library || library_bind(library, bindings, COUNT_OF(bindings), &rtc) ||
        rtc.hiprtcVersion(&major, &minor) != HIP_OK ||
        !dladdr(dlsym(library, "hiprtcVersion"), &info))
        return false;
    snprintf(identity, sizeof identity, "hiprtc %d.%d of HIP %d at %s", major, minor,
             runtime_version, info.dli_fname);
    return true;
}

/* A compiler from another installation may make code that this runtime can't load. */
static void load(void)
{
    char file[32];
    char sibling[PATH_MAX];
    snprintf(file, sizeof file, "libhiprtc.so.%d", runtime_version / HIP_VERSION_MAJOR_UNIT);
    library_sibling(dlsym(hip, "hipMalloc"), file, sibling);
    void *library = dlopen(sibling, RTLD_NOW);
    if (!library)
        library = dlsym(hip, "hiprtcVersion") ? hip : dlopen(file, RTLD_NOW);
    if (!bind(library))
        identity[0] = '\0';
}

const char *hiprtc_identity(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return identity[0] ? identity : NULL;
}

gw_status hiprtc_compile(const char *source, const char *architecture, void **image, size_t *bytes)
{
    char target[DEVICE_TEXT + 32];
    snprintf(target, sizeof target, "--gpu-architecture=%s", architecture);
    const char *options[] = {target, "-O3", "-ffp-contract=off"}; /* round as the host does */
    struct rtc functions = {"hiprtc",
                            rtc.hiprtcCreateProgram,
                            rtc.hiprtcCompileProgram,
                            rtc.hiprtcGetProgramLogSize,
                            rtc.hiprtcGetProgramLog,
                            rtc.hiprtcGetCodeSize,
                            rtc.hiprtcGetCode,
                            rtc.hiprtcDestroyProgram};
    return rtc_compile(&functions, source, options, COUNT_OF(options), image, bytes);
}
