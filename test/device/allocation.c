/* The record of allocations. */
#include "device/allocation.h"

#include <malloc.h>
#include <pthread.h>

#include "simulated.h"

static struct allocation_facts examine(const void *pointer)
{
    struct allocation_facts facts;
    OK(allocation_examine(pointer, &facts));
    return facts;
}

static char *allocate_at(char *address, gw_memory memory, int64_t bytes)
{
    OK(SIM(place_next_allocation)(address));
    CHECK(allocate(memory, bytes) == address);
    return address;
}

/* The start of `bytes` of device addresses that Gangway has never been shown. */
static char *vacant(int64_t bytes)
{
    char *address = allocate(GW_MEMORY_DEVICE, bytes);
    OK(device_free(GW_MEMORY_DEVICE, address));
    return address;
}

static void free_and_trim(char *memory)
{
    void *pool = NULL;
    OK(RUNTIME(hipFreeAsync, cuMemFreeAsync, memory, NULL));
    OK(RUNTIME(hipDeviceGetDefaultMemPool, cuDeviceGetDefaultMemPool, &pool, 0));
    OK(RUNTIME(hipMemPoolTrimTo, cuMemPoolTrimTo, pool, (size_t)0));
}

TEST(known_allocation_costs_one_query)
{
    char *memory = allocate(GW_MEMORY_DEVICE, 1000);
    OK(gpu->set_device(1));
    struct allocation_facts facts = examine(memory + 999);
    CHECK(facts.base == memory && facts.bytes == 1000 && facts.exportable && facts.first_seen);
    CHECK(!facts.reuses_address && !facts.foreign);
    SIM(reset_counters)();
    facts = examine(memory + 5);
    CHECK(facts.base == memory && facts.bytes == 1000 && facts.exportable && !facts.first_seen);
    EQUAL(SIM(counter)("device_calls"), 1);
    OK(device_free(GW_MEMORY_DEVICE, memory));
    EQUAL(allocation_examine(memory, &facts), GW_ERR_ARGUMENT);
}

static void check_pool(bool virtual_on_hip_7, int exports_on_hip_7)
{
    char *memory = allocate(GW_MEMORY_POOL, 1000);
    bool hip_7 = SIM(version)() == 7 && !SIM(is_cuda)();
    for (int i = 0; i < 3; i++) {
        EQUAL(examine(memory + i).exportable, hip_7 ? !virtual_on_hip_7 : !SIM(is_cuda)());
        CHECK(SIM(is_cuda)() || RUNTIME(hipGetLastError, none, 0) == 0);
    }
    EQUAL(SIM(counter)("calls.hipIpcGetMemHandle"), hip_7 ? exports_on_hip_7 : 0);
}

TEST(export_is_tried_once_where_no_attribute_tells)
{
    check_pool(true, 1);
}

TEST(export_that_works_is_believed)
{
    setenv("DEBUG_HIP_MEM_POOL_VMHEAP", "0", 1);
    check_pool(false, 1);
}

TEST(attribute_saves_the_export)
{
    setenv("HIPSIM_IPC_ATTRIBUTE", "1", 1);
    check_pool(true, 0);
    CHECK(examine(allocate(GW_MEMORY_DEVICE, 8)).exportable);
}

TEST(address_after_a_trim_is_reused_if_its_memory_could_be_exported)
{
    char *memory = allocate(GW_MEMORY_POOL, 1000);
    bool exportable = examine(memory).exportable;
    free_and_trim(memory);
    allocate_at(memory, GW_MEMORY_POOL, 1000);
    for (int i = 0; i < 2; i++) {
        EQUAL(examine(memory).first_seen, i == 0);
        EQUAL(examine(memory).reuses_address, exportable);
    }
}

TEST(every_part_of_a_freed_range_is_remembered)
{
    char *start = vacant(4 << 16);
    examine(allocate_at(start + (1 << 16), GW_MEMORY_DEVICE, 2 << 16));
    OK(device_free(GW_MEMORY_DEVICE, start + (1 << 16)));
    for (int part = 0; part < 4; part++) {
        char *memory = allocate_at(start + (part << 16), GW_MEMORY_POOL, 1 << 16);
        EQUAL(examine(memory).reuses_address, part == 1 || part == 2);
    }
    for (int part = 0; part < 4; part++)
        free_and_trim(start + (part << 16));
    struct allocation_facts facts = examine(allocate_at(start, GW_MEMORY_DEVICE, 4 << 16));
    CHECK(facts.first_seen && facts.reuses_address && facts.bytes == 4 << 16);
}

TEST(memory_of_openmp_is_foreign_and_disturbs_no_record)
{
    char *own = allocate(GW_MEMORY_DEVICE, 8);
    if (SIM(is_cuda)()) /* whose driver knows such memory as its own */
        return;
    examine(own);
    for (int32_t device = 0; device < 2; device++) {
        OK(gpu->set_device(device));
        char *foreign = allocate(GW_MEMORY_DEVICE, 8);
        OK(SIM(disown)(foreign));
        struct allocation_facts facts = examine(foreign + 1);
        CHECK(facts.foreign && facts.exportable && !facts.reuses_address && !facts.first_seen);
    }
    CHECK(!examine(own).first_seen && !examine(own).reuses_address);
    EQUAL(SIM(counter)("errors"), 0);
}

TEST(record_stays_small_and_forgets_no_address)
{
    enum { COUNT = 10000 };
    static char *addresses[COUNT];
    char *kept = allocate(GW_MEMORY_DEVICE, 8);
    examine(kept);
    int before = (int)mallinfo2().uordblks;
    for (int i = 0; i < COUNT; i++) {
        CHECK(!examine(addresses[i] = allocate(GW_MEMORY_DEVICE, 8)).reuses_address);
        OK(device_free(GW_MEMORY_DEVICE, addresses[i]));
    }
    CHECK((int)mallinfo2().uordblks - before < COUNT);
    CHECK(!examine(kept).first_seen && !examine(kept).reuses_address);
    for (int i = 0; i < COUNT; i += 99)
        CHECK(examine(allocate_at(addresses[i], GW_MEMORY_DEVICE, 8)).reuses_address);
}

enum { SHARED = 200, THREADS = 4 };
static char *shared[SHARED];
static _Atomic int firsts;

static void *examine_all(void *unused)
{
    for (int i = 0; i < SHARED; i++)
        firsts += examine(shared[i]).first_seen;
    return unused;
}

TEST(only_one_thread_sees_an_allocation_first)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < SHARED; i++)
        shared[i] = allocate(GW_MEMORY_POOL, 8);
    for (int i = 0; i < THREADS; i++)
        OK(pthread_create(&threads[i], NULL, examine_all, NULL));
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    EQUAL(firsts, SHARED);
}
