/*
 * The choice of runtime, and each one's entries, on the simulated devices. Every test has a fresh
 * process. SIM is the simulator's folder, and its CUDA face is on the library path.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/ccl.h"
#include "device/device.h"
#include "device/hip_abi.h"
#undef fail
#include "tests/check.h"

#define HIP_FILE  "hip6/libamdhip64.so.6"
#define CUDA_FILE "cuda/libcuda.so.1"

#define FAILS(call, status, words)                                                                 \
    do {                                                                                           \
        EQUAL(call, status);                                                                       \
        fprintf(stderr, "%s\n", status_message());                                                 \
        CHECK(strstr(status_message(), words));                                                    \
    } while (0)

/* Call a function of `library` whose arguments are integers and pointers. */
#define CALL(library, name, ...) ((long (*)())dlsym(library, #name))(__VA_ARGS__)
#define DRIVER(name, ...)        ((int)CALL(open_library(CUDA_FILE), name, __VA_ARGS__))

static void *open_library(const char *file)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("SIM"), file);
    void *library = dlopen(path, RTLD_NOW);
    CHECK(library);
    return library;
}

static void use(const char *runtime)
{
    setenv("GANGWAY_RUNTIME", runtime, 1);
    open_library(strcmp(runtime, "hip") == 0 ? HIP_FILE : CUDA_FILE);
    OK(device_require());
}

static int32_t devices_in_the_process(void)
{
    int32_t count = -1;
    OK(device_find(false, &count));
    return count;
}

static void *current_context(void)
{
    void *context = &context;
    OK(DRIVER(cuCtxGetCurrent, &context));
    return context;
}

static bool has_context(int device)
{
    int flags = 0;
    int active = 0;
    OK(DRIVER(cuDevicePrimaryCtxGetState, device, &flags, &active));
    return active;
}

/* The choice --------------------------------------------------------------------------------- */

TEST(cuda_is_left_alone_until_its_host_starts_it)
{
    unsetenv("GANGWAY_RUNTIME");
    void *cuda = open_library(CUDA_FILE);
    EQUAL(devices_in_the_process(), 0);
    EQUAL(CALL(cuda, hipsim_counter, "calls.cuInit"), 0);
    OK(DRIVER(cuInit, 0));
    EQUAL(devices_in_the_process(), 2);
    EQUAL(gpu->vendor, VENDOR_NVIDIA);
    CHECK(gpu->major == 12 && gpu->minor == 4);
}

TEST(runtime_without_a_gpu_does_not_end_the_search)
{
    unsetenv("GANGWAY_RUNTIME");
    setenv("ROCR_VISIBLE_DEVICES", "", 1);
    open_library(HIP_FILE);
    EQUAL(devices_in_the_process(), 0);
    EQUAL(gpu->vendor, VENDOR_AMD);
    OK(device_require());
    EQUAL(gpu->vendor, VENDOR_NVIDIA);
}

TEST(hip_is_chosen_over_a_cuda_that_nobody_started)
{
    unsetenv("GANGWAY_RUNTIME");
    open_library(CUDA_FILE);
    open_library(HIP_FILE);
    OK(device_require());
    EQUAL(gpu->vendor, VENDOR_AMD);
}

TEST(two_runtimes_with_gpus_need_the_setting)
{
    int32_t count = 0;
    unsetenv("GANGWAY_RUNTIME");
    open_library(HIP_FILE);
    OK(DRIVER(cuInit, 0));
    for (int attempt = 0; attempt < 2; attempt++)
        FAILS(device_find(false, &count), GW_ERR_DEVICE, "GANGWAY_RUNTIME=cuda");
    use("cuda");
    EQUAL(gpu->vendor, VENDOR_NVIDIA);
}

TEST(no_gpu_is_explained_for_both_vendors)
{
    unsetenv("GANGWAY_RUNTIME");
    setenv("HIPSIM_DEVICES", "0", 1);
    open_library(HIP_FILE);
    FAILS(device_require(), GW_ERR_NO_DEVICE, "no device: HIP 6.2 finds no GPU");
    FAILS(device_require(), GW_ERR_NO_DEVICE, "/dev/kfd. CUDA 12.4 finds no GPU");
}

TEST(driver_that_fails_to_start_is_no_device)
{
    int32_t count = -1;
    setenv("GANGWAY_RUNTIME", "cuda", 1);
    void *cuda = open_library(CUDA_FILE);
    OK((int)CALL(cuda, hipsim_fail_call, "cuDriverGetVersion", 1L, 34));
    FAILS(device_require(), GW_ERR_NO_DEVICE, "stub");
    OK((int)CALL(cuda, hipsim_fail_call, "cuInit", 1L, 0));
    OK(device_find(true, &count));
    EQUAL(count, 0);
}

/* CUDA's contexts ---------------------------------------------------------------------------- */

static void *work_without_a_context(void *memory)
{
    gw_memory kind = GW_MEMORY_AUTO;
    int32_t device = GW_DEVICE_AUTO;
    gw_stream stream = NULL;
    gw_status status = GW_OK;
    void *pinned = NULL;
    OK(device_locate(memory, &kind, &device));
    CHECK(kind == GW_MEMORY_DEVICE && device == 1);
    ON_DEVICE(status, device, gpu->stream_create(false, &stream));
    OK(status);
    OK(device_allocate(GW_MEMORY_PINNED, 8, &pinned));
    OK(gpu->copy(pinned, memory, 8, stream));
    OK(gpu->stream_synchronize(stream));
    OK(device_free(GW_MEMORY_DEVICE, memory));
    return NULL;
}

static void *only_call_mpi(void *context)
{
    CHECK(current_context() == NULL);
    device_adopt();
    CHECK(current_context() == context);
    return NULL;
}

TEST(thread_without_a_context_takes_one_that_is_in_use)
{
    void *memory = NULL;
    pthread_t thread;
    use("cuda");
    only_call_mpi(NULL);
    OK(gpu->set_device(1));
    OK(device_allocate(GW_MEMORY_DEVICE, 8, &memory));
    OK(pthread_create(&thread, NULL, only_call_mpi, current_context()));
    OK(pthread_join(thread, NULL));
    OK(pthread_create(&thread, NULL, work_without_a_context, memory));
    OK(pthread_join(thread, NULL));
    CHECK(has_context(1) && !has_context(0));
}

TEST(hosts_context_is_followed_and_restored)
{
    void *hosts = NULL;
    int32_t device = -1;
    gw_status status = GW_OK;
    use("cuda");
    OK(DRIVER(cuDevicePrimaryCtxRetain, &hosts, 1));
    OK(DRIVER(cuCtxSetCurrent, hosts));
    OK(gpu->get_device(&device));
    EQUAL(device, 1);
    ON_DEVICE(status, 0, gpu->get_device(&device));
    CHECK(status == GW_OK && device == 0 && current_context() == hosts);
}

/* HIP's oddities ----------------------------------------------------------------------------- */

static bool is_found_on(void *pointer, gw_memory expected, int32_t expected_device)
{
    gw_memory memory = GW_MEMORY_AUTO;
    int32_t device = GW_DEVICE_AUTO;
    OK(device_locate(pointer, &memory, &device));
    return memory == expected && device == expected_device;
}

TEST(memory_of_openmp_is_on_the_current_device)
{
    char *own = NULL;
    use("hip");
    OK(device_allocate(GW_MEMORY_DEVICE, 8, (void **)&own));
    for (int32_t device = 0; device < 2; device++) {
        char *foreign = NULL;
        OK(gpu->set_device(device));
        OK(device_allocate(GW_MEMORY_DEVICE, 8, (void **)&foreign));
        OK((int)CALL(gpu->library, hipsim_disown, foreign));
        CHECK(is_found_on(foreign + 1, GW_MEMORY_DEVICE, device));
        CHECK(is_found_on(own + 1, GW_MEMORY_DEVICE, 0));
        CHECK(is_found_on(&device, GW_MEMORY_HOST, GW_DEVICE_AUTO));
    }
}

TEST(gpu_without_uncached_memory_shares_fine_grained)
{
    void *memory = NULL;
    struct ipc_handle handle;
    struct hip_pointer_attributes attributes;
    use("hip");
    for (long failing = 0; failing < 2; failing++) {
        OK((int)CALL(gpu->library, hipsim_fail_call, "hipExtMallocWithFlags", failing, 0));
        OK(gpu->allocate_shared(8, &memory, &handle));
        OK((int)CALL(gpu->library, hipPointerGetAttributes, &attributes, memory));
        EQUAL(attributes.allocation_flags, failing ? HIP_DEVICE_FINE_GRAINED : HIP_DEVICE_UNCACHED);
    }
}

static bool empty_stream_counts_as_idle(const char *file)
{
    bool idle = false;
    setenv("GANGWAY_RUNTIME", "hip", 1);
    open_library(file);
    OK(device_require());
    OK(gpu->stream_is_idle(NULL, &idle));
    return idle;
}

TEST(stream_query_spares_an_event_from_hip_6_2)
{
    CHECK(empty_stream_counts_as_idle(HIP_FILE));
}

TEST(stream_query_is_not_trusted_where_it_writes_no_caches_back)
{
    CHECK(!empty_stream_counts_as_idle("hip5/libamdhip64.so.5"));
}

/* Both runtimes ------------------------------------------------------------------------------ */

#define ON_BOTH(name)                                                                              \
    static void name(const char *runtime);                                                         \
    TEST(name##_on_hip)                                                                            \
    {                                                                                              \
        name("hip");                                                                               \
    }                                                                                              \
    TEST(name##_on_cuda)                                                                           \
    {                                                                                              \
        name("cuda");                                                                              \
    }                                                                                              \
    static void name(const char *runtime)

struct offer {
    struct ipc_handle handle;
    struct device_description device;
};

static void clear_what_is_offered(const char *runtime, int channel)
{
    struct offer offer;
    bool reached = true;
    char *theirs = NULL;
    EQUAL(read(channel, &offer, sizeof offer), sizeof offer);
    use(runtime);
    OK(gpu->set_device(1));
    OK(gpu->reaches("0000:ff:00.0", &reached));
    CHECK(!reached);
    OK(gpu->reaches(offer.device.address, &reached));
    CHECK(reached);
    OK(gpu->map(&offer.handle, (void **)&theirs));
    OK(gpu->clear(theirs + 1, 2, NULL));
    OK(gpu->stream_synchronize(NULL));
    OK(gpu->unmap(theirs));
    _exit(0);
}

ON_BOTH(shared_memory_is_written_by_another_process)
{
    int ends[2];
    OK(pipe(ends));
    pid_t child = fork();
    if (child == 0)
        clear_what_is_offered(runtime, ends[0]);
    struct offer offer;
    void *own = NULL;
    char bytes[] = "abcd";
    int status = -1;
    use(runtime);
    OK(gpu->describe(0, &offer.device));
    OK(gpu->allocate_shared(4, &own, &offer.handle));
    OK(gpu->copy(own, bytes, 4, NULL));
    EQUAL(write(ends[1], &offer, sizeof offer), sizeof offer);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    OK(gpu->copy(bytes, own, 4, NULL));
    OK(memcmp(bytes, "a\0\0d", 4));
}

ON_BOTH(collectives_library_is_found_in_the_process)
{
    bool hip = strcmp(runtime, "hip") == 0;
    use(runtime);
    void *library = open_library(hip ? "hip6/ccl/librccl.so.1" : "cuda/ccl/libnccl.so.2");
    OK(ccl_require());
    OK(strcmp(ccl_name(), hip ? "RCCL 2.20.5" : "NCCL 2.20.5"));

    struct ccl_id id;
    struct ccl_member *comm = &(struct ccl_member){.device = 1};
    double *values = NULL;
    OK(gpu->set_device(1));
    OK(ccl_make_id(&id));
    OK(ccl_join(&id, 0, 1, comm));
    OK(device_allocate(GW_MEMORY_PINNED, 4 * sizeof *values, (void **)&values));
    memcpy(values, (double[]){1, 2, 0, 0}, 4 * sizeof *values);
    struct ccl_call call = {CCL_ALLREDUCE, values, values + 2, 16, .type = GW_C64, .op = GW_SUM};
    OK(ccl_queue(&call, comm, (gw_stream)STREAM_LEGACY));
    OK(gpu->stream_synchronize(NULL));
    CHECK(values[2] == 1 && values[3] == 2);

    /* A failure inside a group must not leave the group open. */
    struct ccl_block out = {8, 8};
    struct ccl_block in = {16, 8};
    call = (struct ccl_call){CCL_ALLTOALL, values, values, 0, &out, &in, .ranks = 1};
    OK((int)CALL(library, hipsim_fail_call, "ncclRecv", 1L, 0));
    FAILS(ccl_queue(&call, comm, NULL), GW_ERR_DEVICE, "ncclRecv failed: unhandled system error");
    OK(ccl_queue(&call, comm, NULL));
    ccl_leave(comm);
    CHECK(values[2] == 2);
}

TEST(rccl_of_another_hip_is_refused)
{
    use("hip");
    open_library("hip7/ccl/librccl.so.1");
    FAILS(ccl_require(), GW_ERR_UNSUPPORTED, "libamdhip64.so.7, but HIP 6.2 is in use");
}

TEST(collectives_library_reduces_only_what_it_gets_right)
{
    CHECK(ccl_reduces(GW_BF16, GW_SUM) && ccl_reduces(GW_U64, GW_MIN));
    CHECK(ccl_reduces(GW_C32, GW_SUM) && ccl_reduces(GW_BOOL, GW_LAND));
    CHECK(!ccl_reduces(GW_F64, GW_MAX) && !ccl_reduces(GW_F16, GW_MIN));
    CHECK(!ccl_reduces(GW_C32, GW_PROD) && !ccl_reduces(GW_I16, GW_SUM));
    CHECK(!ccl_reduces(GW_BOOL, GW_LXOR) && !ccl_reduces(GW_BOOL, GW_SUM));
    CHECK(!ccl_reduces(GW_U8, GW_LAND) && !ccl_reduces(GW_I32, GW_BOR));
    CHECK(!ccl_reduces(GW_F64_I64, GW_MINLOC) && !ccl_reduces(GW_OPAQUE(4), GW_SUM));
}
