/* Where the CUDA face is stricter than HIP. */
#include "cuda_api.h"
#include "tests/check.h"

#include <dlfcn.h>
#include <pthread.h>

static void *start(int device)
{
    void *context;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, device));
    OK(cuCtxSetCurrent(context));
    return context;
}

static void *allocate_without_a_context(void *unused)
{
    CUdeviceptr memory;
    EQUAL(cuMemAlloc_v2(&memory, 8), CUDA_ERROR_INVALID_CONTEXT);
    return unused;
}

TEST(calls_need_init_and_each_thread_its_own_context)
{
    int count;
    EQUAL(cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
    OK(cuInit(0));
    allocate_without_a_context(NULL);
    start(0);
    pthread_t thread;
    OK(pthread_create(&thread, NULL, allocate_without_a_context, NULL));
    OK(pthread_join(thread, NULL));
    CHECK(!dlsym(RTLD_DEFAULT, "hipMalloc") && hipsim_is_cuda());
}

TEST(contexts_form_a_stack)
{
    void *second = start(1), *first = start(0), *popped;
    int device;
    OK(cuCtxPushCurrent_v2(second));
    OK(cuCtxGetDevice(&device));
    EQUAL(device, 1);
    OK(cuCtxPopCurrent_v2(&popped));
    OK(cuCtxPopCurrent_v2(&popped));
    CHECK(popped == first);
    EQUAL(cuCtxPopCurrent_v2(&popped), CUDA_ERROR_INVALID_CONTEXT);
}

TEST(an_empty_list_of_visible_devices_hides_all)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    EQUAL(cuInit(0), CUDA_ERROR_NO_DEVICE);
}

TEST(memory_has_the_drivers_rules)
{
    start(0);
    CUdeviceptr pool, managed, plain;
    CUipcMemHandle handle;
    void *pinned;
    EQUAL(cuMemAlloc_v2(&plain, 0), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemAlloc_v2(&plain, 2048));
    OK(cuMemAllocAsync(&pool, 2048, NULL));
    OK(cuMemAllocManaged(&managed, 8, 1));
    OK(cuMemHostAlloc(&pinned, 8, 0));
    EQUAL(cuIpcGetMemHandle(&handle, pool), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemFree_v2((uintptr_t)pinned), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuStreamWaitValue32_v2(NULL, managed, 1, CU_STREAM_WAIT_VALUE_EQ),
          CUDA_ERROR_INVALID_VALUE);
    CUDA_MEMCPY2D copy = {{.type = CU_MEMORYTYPE_UNIFIED, .device = plain, .pitch = 512},
                          {.type = CU_MEMORYTYPE_UNIFIED, .device = pool, .pitch = 512},
                          8,
                          2};
    OK(cuMemcpy2DAsync_v2(&copy, NULL));
    copy.target.pitch = 8;
    EQUAL(cuMemcpy2DAsync_v2(&copy, NULL), CUDA_ERROR_INVALID_VALUE);
    EQUAL(hipsim_counter("copies"), 1);
}

static int load(const char *option, void **module)
{
    static char code[1 << 20];
    void *program;
    OK(nvrtcCreateProgram(&program,
                          "#if defined(__HIP__) || defined(__hip_atomic_load)\n#error\n#endif\n"
                          "extern \"C\" __global__ void set(int *x) { *x = __CUDA_ARCH__; }",
                          NULL, 0, NULL, NULL));
    int result = nvrtcCompileProgram(program, 1, &option);
    if (result != NVRTC_SUCCESS)
        return -result;
    OK(nvrtcGetCUBIN(program, code));
    return cuModuleLoadData(module, code);
}

TEST(kernels_are_cuda_and_run_in_their_own_context)
{
    void *other = start(1), *own = start(0), *module = NULL, *function, *stream;
    int *word;
    EQUAL(load("-O3", &module), -NVRTC_ERROR_INVALID_OPTION);
    EQUAL(load("-arch=sm_90", &module), CUDA_ERROR_NO_BINARY_FOR_GPU);
    OK(load("-arch=sm_80", &module));
    OK(cuModuleGetFunction(&function, module, "set"));
    OK(cuMemHostAlloc((void **)&word, sizeof *word, 0));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
#define LAUNCH(rows)                                                                               \
    cuLaunchKernel(function, 1, rows, 1, 1, 1, 1, 0, stream, (void *[]){&word}, NULL)
    EQUAL(LAUNCH(65536), CUDA_ERROR_INVALID_VALUE);
    OK(cuCtxSetCurrent(other));
    EQUAL(LAUNCH(1), CUDA_ERROR_INVALID_HANDLE);
    OK(cuCtxSetCurrent(own));
    OK(LAUNCH(1));
    EQUAL(*word, (int)0xcbcbcbcb);
    OK(cuStreamSynchronize(stream));
    EQUAL(*word, 800);
}
