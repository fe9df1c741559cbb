/*
 * Launches kernels.hip for the examples. A real solver would compile it with hipcc, or use OpenMP
 * or OpenACC. Here hiprtc compiles it at the first launch, so that the examples build without ROCm.
 */
#include <dlfcn.h>
#include <gangway.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] = {
#include "examples_source.inc"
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

static void *compile(void)
{
    void *program = NULL;
    void *module = NULL;
    size_t bytes = 0;
    HIP(hiprtcCreateProgram, (void **, const char *, const char *, int, void *, void *), &program,
        source, "kernels.hip", 0, NULL, NULL);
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

static void launch(const char *name, int threads, void **arguments, void *stream)
{
    enum { BLOCK = 256 };
    static void *module;
    void *kernel = NULL;
    if (!module)
        module = compile();
    HIP(hipModuleGetFunction, (void **, void *, const char *), &kernel, module, name);
    HIP(hipModuleLaunchKernel,
        (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
         void **, void **),
        kernel, (threads + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, stream, arguments, NULL);
}

void launch_diffuse(double *next, const double *field, int nx, int ny, void *stream)
{
    launch("diffuse", nx * ny, (void *[]){&next, &field, &nx, &ny}, stream);
}

void launch_column_peaks(double *peaks, const double *field, int nx, int ny, void *stream)
{
    launch("column_peaks", ny, (void *[]){&peaks, &field, &nx, &ny}, stream);
}

void launch_diffuse3d(double *next, const double *field, int n[3], double rate, int part,
                      void *stream)
{
    launch("diffuse3d", n[0] * n[1] * n[2],
           (void *[]){&next, &field, &n[0], &n[1], &n[2], &rate, &part}, stream);
}

void launch_spread_rank(gw_heap_context context, int *slots, void *stream)
{
    launch("spread_rank", context.ranks, (void *[]){&context, &slots}, stream);
}
