#include "tests/check.h"

#include <dlfcn.h>
#include <stdio.h>

TEST(runtime_is_this_version)
{
    int version;
    OK(hipRuntimeGetVersion(&version));
    EQUAL(version / 10000000, hipsim_version());
    EQUAL(hipsim_counter("device_calls"), 0);
    char name[64];
    snprintf(name, sizeof name, "libamdhip64.so.%d", hipsim_version());
    void *library = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
    CHECK(library && dlvsym(library, "hipPointerGetAttribute", "hip_5.0"));
    EQUAL(dlsym(library, "hiprtcCreateProgram") != NULL, hipsim_version() < 7);
    EQUAL(dlsym(library, "hipGetDevicePropertiesR0600") != NULL, hipsim_version() > 5);
    OK(hipDeviceGetName(name, sizeof name, 0));
    CHECK(strstr(name, "Simulated"));
}

TEST(last_error_follows_this_version)
{
    EQUAL(hipSetDevice(2), hipErrorInvalidDevice);
    OK(hipsim_stream_hold(NULL));
    EQUAL(hipPeekAtLastError(), hipErrorInvalidDevice);
    OK(hipSetDevice(0));
    EQUAL(hipGetLastError(), BY_VERSION(0, 0, 101));
    OK(hipGetLastError());
    EQUAL(hipStreamQuery(NULL), hipErrorNotReady);
    EQUAL(hipGetLastError(), BY_VERSION(600, 600, 0));
}

TEST(no_device_is_an_error)
{
    setenv("HIPSIM_DEVICES", "0", 1);
    int count = -1;
    void *memory;
    EQUAL(hipGetDeviceCount(&count), hipErrorNoDevice);
    EQUAL(count, 0);
    EQUAL(hipMalloc(&memory, 4), BY_VERSION(101, 100, 100));
}

TEST(visible_devices_filter_in_two_steps)
{
    setenv("HIPSIM_DEVICES", "4", 1);
    setenv("ROCR_VISIBLE_DEVICES", "3,1,2", 1);
    setenv("HIP_VISIBLE_DEVICES", "2,0,7,1", 1);
    int count;
    char id[16];
    OK(hipGetDeviceCount(&count));
    EQUAL(count, 2);
    OK(hipDeviceGetPCIBusId(id, sizeof id, 1));
    OK(strcmp(id, "0000:13:00.0"));
}

DEATH_TEST(bad_setting_is_named, SIGABRT, "HIPSIM_DEVICES is \"two\"")
{
    setenv("HIPSIM_DEVICES", "two", 1);
    hipInit(0);
}

TEST(counters_count_and_reset)
{
    int *device = device_ints(25), *pinned = pinned_ints(10);
    OK(hipFree(device_ints(50)));
    OK(hipMemcpy(device, pinned, 40, hipMemcpyDefault));
    write_late(new_stream(0), device, 1);
    const struct {
        const char *name;
        int64_t before, after;
    } counters[] = {
        {"allocations", 3, 0},
        {"allocations.pinned", 1, 0},
        {"frees.device", 1, 0},
        {"live_bytes", 140, 140},
        {"peak_bytes.device", 300, 100},
        {"copies", 1, 0},
        {"copies.h2d", 1, 0},
        {"copies.d2h", 0, 0},
        {"copied_bytes", 40, 0},
        {"streams", 1, 0},
        {"live_streams", 1, 1},
        {"device_calls", 6, 0},
        {"calls.hipMalloc", 2, 0},
        {"calls.hipNothing", -1, -1},
        {"frees.", -1, -1},
    };
    for (int reset = 0; reset < 2; reset++) {
        for (size_t i = 0; i < sizeof counters / sizeof *counters; i++) {
            fprintf(stderr, "%s\n", counters[i].name);
            EQUAL(hipsim_counter(counters[i].name), reset ? counters[i].after : counters[i].before);
        }
        hipsim_reset_counters();
    }
}

TEST(nth_call_fails_once)
{
    void *memory;
    OK(hipsim_fail_call("hipMalloc", 2, 0));
    OK(hipMalloc(&memory, 4));
    OK(hipSetDevice(0));
    EQUAL(hipMalloc(&memory, 4), hipErrorOutOfMemory);
    OK(hipMalloc(&memory, 4));
    EQUAL(hipsim_counter("allocations"), 2);

    OK(hipsim_fail_call(NULL, 2, hipErrorLaunchFailure));
    OK(hipSetDevice(0));
    EQUAL(hipFree(memory), hipErrorLaunchFailure);
    EQUAL(hipsim_cancel_failures(), 0);
    OK(hipsim_fail_call("*", 1, 0));
    EQUAL(hipsim_cancel_failures(), 1);
    OK(hipFree(memory));
    EQUAL(hipsim_fail_call("hipNothing", 1, 0), hipErrorInvalidValue);
}

TEST(hiprtc_can_be_hidden)
{
    setenv("HIPSIM_NO_HIPRTC", "1", 1);
    hiprtcProgram program;
    EQUAL(hiprtcCreateProgram(&program, "", NULL, 0, NULL, NULL),
          HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
}
