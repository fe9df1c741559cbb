#include "tests/check.h"

#define IPC_CAPABLE HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE

static int *pool_ints(size_t count)
{
    void *memory;
    OK(hipMallocAsync(&memory, count * sizeof(int), NULL));
    return memory;
}

/* `capable` is -1 where the attribute is not supported. */
static void check_pool(bool exportable, int capable)
{
    hipIpcMemHandle_t handle;
    hipMemPool_t pool;
    int *memory = pool_ints(1), found = -1;
    EQUAL(hipIpcGetMemHandle(&handle, memory), exportable ? hipSuccess : hipErrorInvalidValue);
    EQUAL(hipPointerGetAttribute(&pool, HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, memory),
          hipErrorNotSupported);
    EQUAL(hipPointerGetAttribute(&found, IPC_CAPABLE, memory),
          capable < 0 ? hipErrorNotSupported : hipSuccess);
    OK(hipDrvPointerGetAttributes(1, (int[]){IPC_CAPABLE}, (void *[]){&found}, memory));
    EQUAL(found, capable);
}

TEST(pool_memory_is_exportable_before_hip_7)
{
    check_pool(hipsim_version() < 7, -1);
}

TEST(a_later_hip_7_says_that_pool_memory_is_not_exportable)
{
    setenv("HIPSIM_IPC_ATTRIBUTE", "1", 1);
    check_pool(hipsim_version() < 7, BY_VERSION(-1, -1, 0));
}

TEST(pools_without_virtual_memory_are_exportable)
{
    setenv("HIPSIM_IPC_ATTRIBUTE", "1", 1);
    setenv("DEBUG_HIP_MEM_POOL_VMHEAP", "0", 1);
    check_pool(true, BY_VERSION(-1, -1, 1));
}

static uint32_t id_of(void *pointer)
{
    uint32_t id;
    OK(hipPointerGetAttribute(&id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, pointer));
    return id;
}

TEST(a_mapping_never_shows_the_next_allocation_at_its_address)
{
    setenv("DEBUG_HIP_MEM_POOL_VMHEAP", "0", 1);
    struct hipsim_ipc_handle handle;
    hipMemPool_t pool;
    void *stale, *fresh;
    int *old = pool_ints(100);
    uint32_t id = id_of(old);
    OK(hipsim_copy_now(old, &(int){5}, 4));
    OK(hipsim_ipc_export(old, &handle));
    OK(hipsim_ipc_open(&handle, 0, &stale));
    EQUAL(peek(stale), 5);
    OK(hipsim_place_next_allocation(old));
    EQUAL(hipMalloc(&fresh, 4), hipErrorOutOfMemory);
    OK(hipsim_ipc_close(stale));

    OK(hipsim_ipc_open(&handle, 0, &stale));
    OK(hipFreeAsync(old, NULL));
    OK(hipDeviceGetDefaultMemPool(&pool, 0));
    OK(hipMemPoolTrimTo(pool, 0));
    OK(hipsim_place_next_allocation(old));
    CHECK(pool_ints(1000) == old && id_of(old) != id);
    OK(hipsim_copy_now(old, &(int){6}, 4));
    OK(hipsim_copy_now(old + 999, &(int){7}, 4));
    EQUAL(hipsim_ipc_open(&handle, 0, &fresh), hipErrorInvalidDevicePointer);
    CHECK(peek(stale) != 6);
    OK(hipsim_ipc_export(old, &handle));
    OK(hipsim_ipc_open(&handle, 0, &fresh));
    CHECK(peek(fresh) == 6 && peek((int *)fresh + 999) == 7);
}

TEST(what_lies_under_hip_moves_no_counter)
{
    struct hipsim_ipc_handle handle;
    struct hipsim_allocation found;
    void *mapped;
    int *device = device_ints(4);
    OK(hipsim_disown(device));
    EQUAL(hipIpcGetMemHandle(&(hipIpcMemHandle_t){0}, device), hipErrorInvalidValue);
    hipGetLastError();
    hipsim_reset_counters();
    OK(hipsim_ipc_export(device + 1, &handle));
    OK(hipsim_ipc_open(&handle, 1, &mapped));
    OK(hipsim_allocation_at((int *)mapped + 3, &found));
    CHECK(found.base == mapped && !found.host_base && found.bytes == 16);
    CHECK(found.kind == HIPSIM_IPC && found.device == 1);
    OK(hipsim_ipc_close(mapped));
    CHECK(hipsim_allocation_at(mapped, &found) && hipsim_ipc_export(mapped, &handle));
    const char *const names[] = {"device_calls", "allocations", "frees", "device_syncs", "errors"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        EQUAL(hipsim_counter(names[i]), 0);
    OK(hipGetLastError());
}

static size_t freed_bytes;

static void note_free(void *pointer, size_t bytes)
{
    struct hipsim_allocation found;
    OK(hipsim_allocation_at(pointer, &found));
    freed_bytes += bytes;
}

TEST(only_hip_free_of_device_memory_is_announced)
{
    hipsim_on_free(note_free);
    OK(hipFree(device_ints(1)));
    OK(hipFree(pool_ints(10)));
    OK(hipFreeAsync(pool_ints(100), NULL));
    OK(hipHostFree(pinned_ints(1000)));
    EQUAL(freed_bytes, 4);
}
