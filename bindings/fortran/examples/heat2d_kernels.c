/*
 * The kernels of heat2d.f90. A real solver would compile them with hipcc, or use OpenMP or OpenACC.
 * These are compiled by hiprtc at the first launch, so that the example builds without ROCm.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] =
    "#define AT(i, j) ((i) + (j) * (nx + 2))\n"
    "#define THREAD (int)(blockIdx.x * blockDim.x + threadIdx.x)\n"
    "extern \"C\" __global__ void diffuse(double *next, const double *u, int nx, int ny)\n"
    "{\n"
    "    const int i = THREAD % nx + 1, j = THREAD / nx + 1;\n"
    "    if (j > ny) return;\n"
    "    const double around = u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)] +\n"
    "                          u[AT(i, j + 1)];\n"
    "    next[AT(i, j)] = 0.5 * u[AT(i, j)] + 0.125 * around;\n"
    "}\n"
    "extern \"C\" __global__ void column_peaks(double *peaks, const double *u, int nx, int ny)\n"
    "{\n"
    "    const int j = THREAD + 1;\n"
    "    if (j > ny) return;\n"
    "    for (int i = 1; i <= nx; i++)\n"
    "        if (u[AT(i, j)] > peaks[j - 1]) peaks[j - 1] = u[AT(i, j)];\n"
    "}\n";

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "heat2d: %s failed\n", what);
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
        source, "heat2d.hip", 0, NULL, NULL);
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
