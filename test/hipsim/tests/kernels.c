#include "tests/check.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARGUMENTS(...) ((void *[]){__VA_ARGS__})

static hipError_t load_for(const char *target, hipModule_t *module)
{
    hiprtcProgram program;
    const char *options[] = {target, "-O3", "-DBOUND=64", "-Itest/hipsim/tests"};
    OK(hiprtcCreateProgram(&program, "#include <hip/hip_runtime.h>\n#include \"my/own.h\"", NULL, 1,
                           (const char *[]){"#include <kernels.hip>"},
                           (const char *[]){"my/own.h"}));
    OK(hiprtcCompileProgram(program, 4, options));
    size_t bytes;
    OK(hiprtcGetCodeSize(program, &bytes));
    char *code = malloc(bytes);
    OK(hiprtcGetCode(program, code));
    OK(hiprtcDestroyProgram(&program));
    hipError_t error = hipModuleLoadData(module, code);
    free(code);
    return error;
}

static hipModule_t module;

static hipFunction_t kernel(const char *name)
{
    if (!module)
        OK(load_for("--gpu-architecture=gfx90a:xnack-", &module));
    hipFunction_t function;
    OK(hipModuleGetFunction(&function, module, name));
    return function;
}

static hipError_t launch(const char *name, unsigned blocks, unsigned threads, hipStream_t stream,
                         void **arguments)
{
    return hipModuleLaunchKernel(kernel(name), blocks, 1, 1, threads, 1, 1, 0, stream, arguments,
                                 NULL);
}

static void add_one(int *target, unsigned threads)
{
    OK(launch("add_one", 1, threads, NULL, ARGUMENTS(&target)));
    OK(hipStreamSynchronize(NULL));
}

TEST(kernel_runs_late_with_the_arguments_of_its_launch)
{
    int *device = device_ints(120);
    struct {
        char tag;
        double factor;
        int *target;
    } how = {1, 3.0, device};
    char offset = 4;
    OK(hipModuleLaunchKernel(kernel("scale"), 2, 3, 1, 5, 4, 1, 0, NULL, ARGUMENTS(&offset, &how),
                             NULL));
    memset(&how, 0, sizeof how);
    OK(hipModuleUnload(module));
    CHECK(peek(device) != 5);
    OK(hipStreamSynchronize(NULL));
    for (int i = 0; i < 120; i++)
        EQUAL(peek(device + i), 3 * i + 5);
    EQUAL(hipsim_counter("launches"), 1);
}

TEST(kernel_follows_pointers_to_every_kind_of_memory)
{
    int **table = (int **)pinned_ints(10), registered[2] = {0, 7};
    kernel("follow");
    table[0] = device_ints(1);
    table[1] = pinned_ints(1);
    OK(hipMallocManaged((void **)&table[2], 4, hipMemAttachGlobal));
    OK(hipMallocAsync((void **)&table[3], 4, NULL));
    OK(hipHostRegister(registered, sizeof registered, 0));
    OK(hipHostGetDevicePointer((void **)&table[4], registered, 0));
    OK(launch("follow", 1, 5, NULL, ARGUMENTS(&table)));
    while (hipStreamQuery(NULL) == hipErrorNotReady)
        continue;
    for (int i = 0; i < 5; i++)
        EQUAL(peek(table[i]), 10 + i);
    add_one(table[4], 2);
    CHECK(registered[0] == 15 && registered[1] == 8);
}

TEST(running_kernel_and_host_see_each_others_flags_in_registered_pages)
{
    setenv("HIPSIM_SEED", "0", 1);
    int *page = memset(aligned_alloc(4096, 4096), 0, 4096), *mine, *theirs;
    OK(hipHostRegister(page, 4096, 0));
    OK(hipHostGetDevicePointer((void **)&mine, page, 0));
    theirs = mine + 2;
    OK(launch("meet", 1, 2, NULL, ARGUMENTS(&mine, &theirs)));
    await_value(page + 2, 1);
    EQUAL(hipStreamQuery(NULL), hipErrorNotReady);
    __atomic_store_n(page, 1, __ATOMIC_RELEASE);
    OK(hipStreamSynchronize(NULL));
    OK(hipHostUnregister(page));
    free(page);
}

DEATH_TEST(kernel_faults_on_malloc_memory, SIGABRT, "it is from malloc or the stack")
{
    static int unknown;
    add_one(&unknown, 1);
}

DEATH_TEST(kernel_faults_on_freed_memory, SIGABRT, "memory that has been freed")
{
    int *device = device_ints(1);
    add_one(device, 1);
    OK(hipFree(device));
    add_one(device, 1);
}

DEATH_TEST(kernel_faults_past_the_end, SIGABRT, "it is byte 256 of 256 bytes of device memory")
{
    add_one(device_ints(64), 65);
}

TEST(block_shares_memory_across_barriers)
{
    int *total = pinned_ints(1);
    OK(launch("sum_places", 3, 64, NULL, ARGUMENTS(&total)));
    OK(hipDeviceSynchronize());
    EQUAL(*total, 191 * 192 / 2);
    add_one(total, 1);
    EQUAL(*total, 191 * 192 / 2 + 1);
}

TEST(kernels_on_two_queues_run_together)
{
    int *first = device_ints(1), *second = device_ints(1);
    OK(launch("meet", 1, 2, new_stream(hipStreamNonBlocking), ARGUMENTS(&first, &second)));
    OK(launch("meet", 1, 2, new_stream(hipStreamNonBlocking), ARGUMENTS(&second, &first)));
    OK(hipDeviceSynchronize());
    CHECK(peek(first) == 1 && peek(second) == 1);
}

TEST(helper_ends_with_the_program_even_while_a_kernel_spins)
{
    setenv("HIPSIM_SEED", "0", 1);
    int *never = pinned_ints(1), *started = pinned_ints(1);
    OK(launch("meet", 1, 2, NULL, ARGUMENTS(&never, &started)));
    await_value(started, 1);
}

static void exchange(int socket, hipIpcMemHandle_t *handle)
{
    EQUAL(write(socket, handle, sizeof *handle), sizeof *handle);
    EQUAL(read(socket, handle, sizeof *handle), sizeof *handle);
}

TEST(processes_meet_in_ipc_memory)
{
    int ends[2], status;
    OK(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
    pid_t child = fork();
    int socket = ends[child == 0];
    close(ends[child != 0]);
    unsigned flag = BY_VERSION(0, 1, 1);
    int *mine = device_ints(8);
    void *theirs;
    hipIpcMemHandle_t handle, stale;
    OK(hipIpcGetMemHandle(&handle, mine + 3));
    EQUAL(hipIpcOpenMemHandle(&theirs, handle, flag), hipErrorInvalidContext);
    exchange(socket, &handle);
    EQUAL(hipIpcOpenMemHandle(&theirs, handle, !flag), hipErrorInvalidValue);
    OK(hipIpcOpenMemHandle(&theirs, handle, flag));
    OK(launch("meet", 1, 2, NULL, ARGUMENTS(&mine, &theirs)));
    OK(hipIpcCloseMemHandle(theirs));
    EQUAL(peek(mine), 1);

    stale = handle;
    exchange(socket, &handle);
    OK(hipFree(mine));
    exchange(socket, &handle);
    EQUAL(hipIpcOpenMemHandle(&theirs, stale, flag), hipErrorInvalidDevicePointer);
    if (child > 0)
        CHECK(waitpid(child, &status, 0) == child && status == 0);
}

TEST(bad_launches_are_refused)
{
    int *local = device_ints(1);
    hipFunction_t function = kernel("add_one");
    EQUAL(launch("add_one", 0, 1, NULL, ARGUMENTS(&local)), hipErrorInvalidConfiguration);
    EQUAL(launch("add_one", 1, 1025, NULL, ARGUMENTS(&local)), hipErrorInvalidValue);
    EQUAL(launch("add_one", 1, 1, NULL, NULL), hipErrorInvalidValue);
    EQUAL(launch("scale", 1, 65, NULL, NULL), hipErrorLaunchFailure);
    OK(hipSetDevice(1));
    int *remote = device_ints(1);
    EQUAL(launch("add_one", 1, 1, NULL, ARGUMENTS(&remote)), hipErrorInvalidDevice);
    OK(hipSetDevice(0));
    EQUAL(launch("add_one", 1, 1, NULL, ARGUMENTS(&remote)), hipErrorIllegalAddress);
    OK(hipDeviceEnablePeerAccess(1, 0));
    add_one(remote, 1);
    EQUAL(hipModuleGetFunction(&function, module, "mangled"), hipErrorNotFound);
    OK(hipModuleUnload(module));
    EQUAL(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, ARGUMENTS(&local), NULL),
          hipErrorInvalidHandle);
    EQUAL(load_for("--offload-arch=gfx942", &module), hipErrorNoBinaryForGpu);
    EQUAL(hipModuleLoadData(&module, "text"), hipErrorInvalidImage);
}

TEST(compile_errors_reach_the_log)
{
    hiprtcProgram program;
    OK(hiprtcCreateProgram(&program, "\nint64_t wide = missing;", "bad.hip", 0, NULL, NULL));
    EQUAL(hiprtcCompileProgram(program, 0, NULL), HIPRTC_ERROR_COMPILATION);
    size_t bytes;
    OK(hiprtcGetProgramLogSize(program, &bytes));
    char *log = calloc(bytes + 1, 1);
    OK(hiprtcGetProgramLog(program, log));
    CHECK(strstr(log, "bad.hip:2:"));
    EQUAL(strstr(log, "bad.hip:2:1:") != NULL, hipsim_version() == 7); /* no int64_t there */
    free(log);
}

TEST(no_signal_handler_is_installed)
{
    struct sigaction before[SIGSYS + 1], after;
    for (int signal = 1; signal <= SIGSYS; signal++)
        sigaction(signal, NULL, &before[signal]);
    add_one(device_ints(1), 1);
    for (int signal = 1; signal <= SIGSYS; signal++) {
        sigaction(signal, NULL, &after);
        CHECK(after.sa_handler == before[signal].sa_handler);
    }
}
