#include "launch.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* The text of gangway_device.h, for the kernels to include. */
static const char header[] = {
#include "device_header_source.inc"
};

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "kernels: %s failed\n", what);
    exit(EXIT_FAILURE);
}

/* Look in the HIP runtime that Gangway has loaded, then in the hiprtc of the same version. */
static void *find(const char *name)
{
    for (int major = 7; major >= 5; major--) {
        char path[32];
        snprintf(path, sizeof path, "libamdhip64.so.%d", major);
        void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
        if (library && !dlsym(library, name)) {
            snprintf(path, sizeof path, "libhiprtc.so.%d", major);
            library = dlopen(path, RTLD_NOW);
        }
        if (library && dlsym(library, name))
            return dlsym(library, name);
    }
    fail(name);
}

#define HIP(name, parameters, ...)                                                                 \
    do {                                                                                           \
        static int(*function) parameters; /* NOLINT(bugprone-macro-parentheses) */                 \
        if (!function)                                                                             \
            *(void **)&function = find(#name);                                                     \
        if (function(__VA_ARGS__) != 0)                                                            \
            fail(#name);                                                                           \
    } while (0)

static void *compile(const char *source)
{
    void *program = NULL;
    void *module = NULL;
    size_t bytes = 0;
    HIP(hiprtcCreateProgram,
        (void **, const char *, const char *, int, const char **, const char **), &program, source,
        "kernels.hip", 1, (const char *[]){header}, (const char *[]){"gangway_device.h"});
    HIP(hiprtcCompileProgram, (void *, int, void *), program, 0, NULL);
    HIP(hiprtcGetCodeSize, (void *, size_t *), program, &bytes);
    static char *code; /* HIP may read it for as long as the module is loaded */
    code = malloc(bytes);
    if (!code)
        fail("malloc");
    HIP(hiprtcGetCode, (void *, char *), program, code);
    HIP(hiprtcDestroyProgram, (void **), &program);
    HIP(hipModuleLoadData, (void **, const void *), &module, code);
    return module;
}

void launch_kernel(const char *source, const char *name, int blocks, int threads, void **arguments,
                   void *stream)
{
    static void *module;
    void *kernel = NULL;
    if (!module)
        module = compile(source);
    HIP(hipModuleGetFunction, (void **, void *, const char *), &kernel, module, name);
    HIP(hipModuleLaunchKernel,
        (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
         void **, void **),
        kernel, blocks, 1, 1, threads, 1, 1, 0, stream, arguments, NULL);
}
