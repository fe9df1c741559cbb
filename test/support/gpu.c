#include "gpu.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "world.h"

struct sim_controls sim;
int32_t gpu_count;
gw_memory memories[5];
int memory_count;
gw_memory usual_memory;

struct search {
    const char *file, *path;
};

static int find_library(struct dl_phdr_info *library, size_t size, void *data)
{
    struct search *search = data;
    (void)size;
    if (strstr(library->dlpi_name, search->file))
        search->path = library->dlpi_name;
    return search->path != NULL;
}

static void *symbol_in(const char *file, const char *name)
{
    struct search search = {file, NULL};
    dl_iterate_phdr(find_library, &search);
    void *library = search.path ? dlopen(search.path, RTLD_NOW | RTLD_NOLOAD) : NULL;
    return library ? dlsym(library, name) : NULL;
}

void *gpu_symbol(const char *name)
{
    void *symbol = symbol_in("libamdhip64", name);
    return symbol ? symbol : symbol_in("libcuda.so", name);
}

bool gpu_is_cuda(void)
{
    char runtime[64] = "";
    MUST(gw_query("device.runtime", sizeof runtime, runtime));
    return strncmp(runtime, "CUDA", 4) == 0;
}

/* The two vendors' functions differ only in name. */
static void *find(void *library, const char *hip, const char *cuda)
{
    const char *name = gpu_is_cuda() ? cuda : hip;
    void *function = library ? dlsym(library, name) : gpu_symbol(name);
    if (!function)
        give_up("there is no %s", name);
    return function;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a call. */
#define CALL(library, hip, cuda, types, arguments)                                                 \
    do {                                                                                           \
        int(*function) types;                                                                      \
        *(void **)&function = find(library, #hip, #cuda);                                          \
        int code = function arguments;                                                             \
        if (code != 0)                                                                             \
            give_up("%s failed with error %d", gpu_is_cuda() ? #cuda : #hip, code);                \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Asking about kernels makes Gangway load the compiler. */
static void *open_compiler(void)
{
    char kernels[64];
    MUST(gw_query("device.kernels", sizeof kernels, kernels));
    struct search search = {gpu_is_cuda() ? "libnvrtc.so" : "libhiprtc.so", NULL};
    dl_iterate_phdr(find_library, &search);
    return search.path ? dlopen(search.path, RTLD_NOW | RTLD_NOLOAD) : NULL;
}

static char *compile(const char *source)
{
    char architecture[256];
    char target[300];
    MUST(gw_query("device.architecture", sizeof architecture, architecture));
    snprintf(target, sizeof target, "--gpu-architecture=%s", architecture);
    void *rtc = open_compiler();
    void *program = NULL;
    size_t bytes = 0;
    CALL(rtc, hiprtcCreateProgram, nvrtcCreateProgram,
         (void **, const char *, const char *, int, void *, void *),
         (&program, source, "test.hip", 0, NULL, NULL));
    int (*build)(void *, int, const char **);
    *(void **)&build = find(rtc, "hiprtcCompileProgram", "nvrtcCompileProgram");
    if (build(program, 2, (const char *[]){target, "-std=c++17"}) != 0) {
        CALL(rtc, hiprtcGetProgramLogSize, nvrtcGetProgramLogSize, (void *, size_t *),
             (program, &bytes));
        char *log = calloc(bytes + 1, 1);
        CALL(rtc, hiprtcGetProgramLog, nvrtcGetProgramLog, (void *, char *), (program, log));
        give_up("a test's kernel does not compile: %s", log);
    }
    CALL(rtc, hiprtcGetCodeSize, nvrtcGetCUBINSize, (void *, size_t *), (program, &bytes));
    char *image = malloc(bytes);
    CALL(rtc, hiprtcGetCode, nvrtcGetCUBIN, (void *, char *), (program, image));
    CALL(rtc, hiprtcDestroyProgram, nvrtcDestroyProgram, (void **), (&program));
    return image;
}

/* On CUDA, a thread has no context until it selects a device. */
static void take_context(void)
{
    int32_t device = 0;
    MUST(gw_device_current(&device));
    MUST(gw_device_select(device));
}

void *gpu_load_kernel(const char *source, const char *name)
{
    /* Tests take several kernels from one source in turn. HIP may read an image until the end. */
    static char *compiled;
    static char *image;
    if (!compiled || strcmp(compiled, source) != 0) {
        free(compiled);
        compiled = strdup(source);
        image = compile(source);
    }
    void *module = NULL;
    void *kernel = NULL;
    take_context();
    CALL(NULL, hipModuleLoadData, cuModuleLoadData, (void **, const void *), (&module, image));
    CALL(NULL, hipModuleGetFunction, cuModuleGetFunction, (void **, void *, const char *),
         (&kernel, module, name));
    return kernel;
}

void gpu_launch(void *kernel, unsigned blocks, unsigned threads, gw_stream stream, void **arguments)
{
    take_context();
    CALL(NULL, hipModuleLaunchKernel, cuLaunchKernel,
         (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
          void **, void **),
         (kernel, blocks, 1, 1, threads, 1, 1, 0, stream, arguments, NULL));
}

const char *memory_name(gw_memory memory)
{
    static const char *const names[] = {"auto", "host", "pinned", "managed", "device", "pool"};
    return names[memory];
}

bool memory_is_on_gpu(gw_memory memory)
{
    return memory != GW_MEMORY_HOST && memory != GW_MEMORY_PINNED;
}

static void choose_memories(void)
{
    const char *wanted = getenv("GANGWAY_TEST_ARRAYTYPE");
    bool all = !wanted || !*wanted;
    gw_memory last = gpu_count > 0 ? GW_MEMORY_POOL : GW_MEMORY_HOST;
    memory_count = 0;
    for (gw_memory memory = GW_MEMORY_HOST; memory <= last; memory++)
        if (all || strcmp(wanted, memory_name(memory)) == 0)
            memories[memory_count++] = memory;
    if (memory_count == 0)
        give_up("GANGWAY_TEST_ARRAYTYPE is %s; it must be %s", wanted,
                gpu_count > 0 ? "host, pinned, managed, device or pool" : "host without a GPU");
    usual_memory = memory_count > 1 ? GW_MEMORY_DEVICE : memories[0];
}

void gpu_open(void)
{
    MUST(gw_device_count(&gpu_count));
#define X(name) *(void **)&sim.name = gpu_count > 0 ? gpu_symbol("hipsim_" #name) : NULL;
    SIM_CONTROLS(X)
#undef X
    choose_memories();
}

void copy_now(void *to, const void *from, int64_t bytes)
{
    if (sim.version)
        CHECK_EQ(sim.copy_now(to, from, (size_t)bytes), 0);
    else
        MUST(gw_copy(to, from, bytes, GW_STREAM_NONE));
}
