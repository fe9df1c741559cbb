#include "tests/check.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

DEATH_TEST(host_faults_on_device_memory, SIGSEGV, "")
{
    *(volatile int *)device_ints(1) = 1;
}

DEATH_TEST(host_faults_on_freed_pinned_memory, SIGSEGV, "")
{
    volatile int *pinned = pinned_ints(1);
    OK(hipHostFree((void *)pinned));
    pinned_ints(1);
    *pinned = 1;
}

TEST(single_copy_path_cannot_read_device_memory)
{
    int value;
    struct iovec local = {&value, sizeof value}, remote = {device_ints(1), sizeof value};
    EQUAL(process_vm_readv(getpid(), &local, 1, &remote, 1, 0), -1);
    CHECK(errno == EFAULT || errno == EPERM); /* a container may forbid the call */
}

/* Linux puts the helper's libraries and stacks at random, within a TiB of where it put ours. */
TEST(device_addresses_are_far_from_the_libraries)
{
    intptr_t distance = (intptr_t)device_ints(1) - (intptr_t)stderr;
    CHECK(labs(distance) > (intptr_t)2 << 40);
}

TEST(fresh_memory_holds_garbage)
{
    int *device = device_ints(1000);
    CHECK(peek(device) != 0 && peek(device + 999) != 0);
}

TEST(three_gibibytes_can_be_allocated)
{
    size_t count = (size_t)3 << 28;
    int *device = device_ints(count), value = 7;
    OK(hipMemcpy(device + count - 1, &value, sizeof value, hipMemcpyHostToDevice));
    EQUAL(peek(device + count - 1), 7);
    OK(hipFree(device));
}

TEST(device_runs_out_of_memory)
{
    setenv("HIPSIM_MEMORY_MB", "1", 1);
    int *first = device_ints(200000);
    size_t available, total;
    OK(hipMemGetInfo(&available, &total));
    EQUAL(total - available, 800000);
    void *second;
    EQUAL(hipMalloc(&second, 800000), hipErrorOutOfMemory);
    EQUAL(hipHostMalloc(&second, SIZE_MAX, 0), hipErrorOutOfMemory);
    OK(hipFree(first));
    OK(hipMalloc(&second, 800000));
}

DEATH_TEST(copies_stay_within_live_allocations, 0, "it is byte 4 of 16 bytes of device memory")
{
    int *device = device_ints(4), host[8] = {0};
    EQUAL(hipMemcpy(host, device + 1, 16, hipMemcpyDefault), hipErrorInvalidValue);
    EQUAL(hipMemcpy(device, device + 1, 8, hipMemcpyDefault), hipErrorInvalidValue);
    EQUAL(hipMemset(device, 0, 17), hipErrorInvalidValue);
    EQUAL(hipFree(device + 1), hipErrorInvalidValue);
    OK(hipFree(device));
    EQUAL(hipMemcpy(host, device, 4, hipMemcpyDefault), hipErrorInvalidValue);
    EQUAL(hipFree(device), hipErrorInvalidValue);
}

TEST(copies_in_2d_follow_their_pitches)
{
    int *device = device_ints(10), rows[] = {1, 2, 3, 4, 5, 6}, found[10];
    OK(hipMemset(device, 0, sizeof found));
    OK(hipMemcpy2DAsync(device, 16, rows, 8, 8, 3, hipMemcpyHostToDevice, NULL));
    OK(hipMemcpy(found, device, sizeof found, hipMemcpyDeviceToHost));
    OK(memcmp(found, (int[]){1, 2, 0, 0, 3, 4, 0, 0, 5, 6}, sizeof found));
    EQUAL(hipsim_counter("copies.2d"), 1);
    EQUAL(hipMemcpy2DAsync(device, 4, rows, 8, 8, 3, hipMemcpyDefault, NULL),
          hipErrorInvalidPitchValue);
    EQUAL(hipMemcpy2DAsync(device, 20, rows, 8, 8, 3, hipMemcpyDefault, NULL),
          hipErrorInvalidValue);
    EQUAL(hipMemcpy2DAsync(device + 8, (size_t)-16, rows, 8, 8, 3, hipMemcpyDefault, NULL),
          hipErrorInvalidValue);
}

TEST(only_pageable_copies_block)
{
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    int *device = device_ints(1), *pinned = pinned_ints(1), pageable = 0;
    write_late(stream, device, 5);
    OK(hipMemcpyAsync(pinned, device, 4, hipMemcpyDeviceToHost, stream));
    EQUAL(*pinned, 0);
    EQUAL(hipsim_counter("host_waits"), 0);
    OK(hipMemcpyAsync(&pageable, device, 4, hipMemcpyDeviceToHost, stream));
    CHECK(pageable == 5 && *pinned == 5);
    EQUAL(hipsim_counter("host_waits"), 1);
}

TEST(copy_within_a_device_returns_early_from_hip_6)
{
    int *from = device_ints(1), *to = device_ints(1);
    write_late(NULL, from, 5);
    OK(hipMemcpy(to, from, 4, hipMemcpyDeviceToDevice));
    EQUAL(peek(to) == 5, hipsim_version() == 5);
}

TEST(freeing_waits_for_the_whole_device)
{
    int *pinned = pinned_ints(1);
    write_late(new_stream(hipStreamNonBlocking), pinned, 5);
    OK(hipFree(device_ints(1)));
    EQUAL(*pinned, 5);
    EQUAL(hipsim_counter("device_syncs"), 1);
}

DEATH_TEST(pool_memory_freed_on_another_stream_faults, SIGABRT, "freed while that work was queued")
{
    hipStream_t user = new_stream(hipStreamNonBlocking), owner = new_stream(hipStreamNonBlocking);
    void *pool;
    OK(hipMallocAsync(&pool, 4, owner));
    write_late(user, pool, 1);
    OK(hipFreeAsync(pool, owner));
    OK(hipStreamSynchronize(user));
}

TEST(pool_memory_is_freed_in_stream_order)
{
    hipMemPool_t pool;
    void *memory;
    int *pinned = pinned_ints(1);
    OK(hipDeviceGetDefaultMemPool(&pool, 0));
    OK(hipMallocFromPoolAsync(&memory, 4, pool, NULL));
    write_late(NULL, memory, 5);
    OK(hipMemcpyAsync(pinned, memory, 4, hipMemcpyDefault, NULL));
    OK(hipFreeAsync(memory, NULL));
    OK(hipStreamSynchronize(NULL));
    EQUAL(*pinned, 5);
    EQUAL(hipsim_copy_now(pinned, memory, 4), hipErrorInvalidValue);
}

TEST(pointers_are_classified_as_by_this_version)
{
    hipPointerAttribute_t found;
    OK(hipSetDevice(1));
    int *device = device_ints(4), on_stack = 0;
    OK(hipPointerGetAttributes(&found, device + 3));
    CHECK(found.device == 1 && found.devicePointer == device + 3 && !found.hostPointer);
    EQUAL(found.type, BY_VERSION(1, 2, 2));
    OK(hipPointerGetAttributes(&found, pinned_ints(1)));
    EQUAL(found.type, BY_VERSION(0, 1, 1));
    void *managed, *base;
    OK(hipMallocManaged(&managed, 4, hipMemAttachGlobal));
    OK(hipPointerGetAttributes(&found, managed));
    CHECK(found.isManaged && found.type == BY_VERSION(0, 3, 3));
    EQUAL(hipPointerGetAttributes(&found, &on_stack), BY_VERSION(1, 0, 0));
    EQUAL(found.device, BY_VERSION(0, -2, -2));
    EQUAL(hipPointerGetAttributes(&found, NULL), BY_VERSION(1, 1, 0));
    size_t bytes;
    OK(hipMemGetAddressRange(&base, &bytes, device + 3));
    CHECK(base == device && bytes == 16);
}

TEST(a_host_address_can_become_device_memory)
{
    void *host = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *device;
    OK(hipsim_place_next_allocation(host));
    EQUAL(hipMalloc(&device, 4), hipErrorOutOfMemory);
    OK(hipsim_place_next_allocation(host));
    OK(munmap(host, 4096));
    OK(hipMalloc(&device, 4));
    CHECK(device == host);
    write_late(NULL, device, 5);
    OK(hipStreamSynchronize(NULL));
    EQUAL(peek(device), 5);
    CHECK((void *)device_ints(1) != host);
}
