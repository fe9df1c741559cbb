/* HIP's ways to get memory and to give it back. */
#include "runtime/handles.h"
#include "runtime/memory.h"
#include "runtime/stream.h"

#include <stdlib.h>

enum { MALLOC_UNCACHED = 3 }; /* from HIP 5.5 */

static hipError_t allocate(void **pointer, size_t bytes, enum memory_kind kind, int device,
                           unsigned flags)
{
    REQUIRE(pointer != NULL);
    *pointer = NULL;
    if (bytes == 0)
        return hipSuccess;
    struct allocation model = {.kind = kind, .device = device, .flags = flags, .bytes = bytes};
    struct allocation *allocation;
    TRY(memory_allocate(model, &allocation));
    *pointer = allocation->address;
    return hipSuccess;
}

hipError_t hipMalloc(void **pointer, size_t bytes)
{
    ENTER(hipMalloc);
    return allocate(pointer, bytes, MEMORY_DEVICE, current_device, 0);
}

hipError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags)
{
    ENTER(hipExtMallocWithFlags);
    REQUIRE(flags <= (since_hip(6) ? MALLOC_UNCACHED : hipMallocSignalMemory));
    REQUIRE(flags != hipMallocSignalMemory || bytes == 8);
    enum memory_kind kind = flags == hipMallocSignalMemory ? MEMORY_PINNED : MEMORY_DEVICE;
    return allocate(pointer, bytes, kind, current_device, flags);
}

hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    ENTER(hipMallocManaged);
    REQUIRE(bytes > 0 && (flags == hipMemAttachGlobal || flags == hipMemAttachHost));
    return allocate(pointer, bytes, MEMORY_MANAGED, current_device, 0);
}

hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags)
{
    ENTER(hipHostMalloc);
    const unsigned coherent_and_not = hipHostMallocCoherent | 0x80000000U;
    REQUIRE((flags & coherent_and_not) != coherent_and_not);
    return allocate(pointer, bytes, MEMORY_PINNED, current_device, flags);
}

static hipError_t find_freeable(void *pointer, struct allocation **allocation)
{
    TRY(memory_find_base(pointer, allocation));
    enum memory_kind kind = (*allocation)->kind;
    if (kind == MEMORY_REGISTERED || kind == MEMORY_IPC)
        return MISUSE(hipErrorInvalidValue, "%s memory is not HIP's to free",
                      memory_kind_names[kind]);
    return hipSuccess;
}

static hipError_t free_now(void *pointer)
{
    if (!pointer)
        return hipSuccess;
    struct allocation *allocation;
    TRY(find_freeable(pointer, &allocation));
    if (allocation->kind == MEMORY_POOL && since_hip(7)) {
        memory_release(allocation);
        memory_retire(allocation);
    } else {
        memory_free_when_idle(allocation);
    }
    return hipSuccess;
}

hipError_t hipFree(void *pointer)
{
    ENTER(hipFree);
    return free_now(pointer);
}

hipError_t hipHostFree(void *pointer)
{
    ENTER(hipHostFree);
    const struct allocation *allocation = memory_find(pointer);
    if (allocation && !allocation->host)
        return MISUSE(hipErrorInvalidValue, "%p is %s", pointer, memory_describe(pointer));
    return free_now(pointer);
}

hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    ENTER(hipHostRegister);
    REQUIRE(pointer != NULL && bytes > 0 && flags < 16);
    struct allocation model = {.kind = MEMORY_REGISTERED,
                               .device = current_device,
                               .flags = flags,
                               .bytes = bytes,
                               .host = pointer};
    struct allocation *allocation;
    return memory_allocate(model, &allocation);
}

hipError_t hipHostUnregister(void *pointer)
{
    ENTER(hipHostUnregister);
    struct allocation *allocation = memory_find(pointer);
    if (!allocation || allocation->kind != MEMORY_REGISTERED || allocation->host != pointer ||
        allocation->released)
        return REFUSE(hipErrorHostMemoryNotRegistered, "%p was not registered", pointer);
    memory_free_when_idle(allocation);
    return hipSuccess;
}

hipError_t hipMemGetInfo(size_t *available, size_t *total)
{
    ENTER(hipMemGetInfo);
    if (available)
        *available = settings.memory_bytes - memory_in_use(current_device);
    if (total)
        *total = settings.memory_bytes;
    return hipSuccess;
}

/* Pools keep no memory: what is freed into one faults like any other. ------------------------- */

struct pool {
    int device;
};

struct queued_free {
    struct work work;
    struct allocation *allocation;
};

static hipMemPool_t default_pools[MAX_DEVICES];

static hipMemPool_t new_pool(int device)
{
    struct pool *pool = sim_new(sizeof *pool);
    pool->device = device;
    return handle_open(HANDLE_POOL, pool);
}

static hipError_t pool_find(hipMemPool_t handle, struct pool **pool)
{
    *pool = handle_find(HANDLE_POOL, handle);
    if (!*pool)
        return MISUSE(hipErrorInvalidValue, "pool %p was destroyed or never made", handle);
    return hipSuccess;
}

static hipError_t get_default_pool(hipMemPool_t *pool, int device)
{
    REQUIRE(pool != NULL);
    TRY(sim_check_device(device));
    if (!default_pools[device])
        default_pools[device] = new_pool(device);
    *pool = default_pools[device];
    return hipSuccess;
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *pool, int device)
{
    ENTER(hipDeviceGetDefaultMemPool);
    return get_default_pool(pool, device);
}

hipError_t hipDeviceGetMemPool(hipMemPool_t *pool, int device)
{
    ENTER(hipDeviceGetMemPool);
    return get_default_pool(pool, device);
}

hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties)
{
    ENTER(hipMemPoolCreate);
    REQUIRE(pool != NULL && properties != NULL);
    REQUIRE(properties->allocType == hipMemAllocationTypePinned);
    REQUIRE(properties->location.type == hipMemLocationTypeDevice);
    TRY(sim_check_device(properties->location.id));
    *pool = new_pool(properties->location.id);
    return hipSuccess;
}

hipError_t hipMemPoolDestroy(hipMemPool_t pool)
{
    ENTER(hipMemPoolDestroy);
    struct pool *found;
    TRY(pool_find(pool, &found));
    REQUIRE(pool != default_pools[found->device]);
    handle_close(pool);
    free(found);
    return hipSuccess;
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t kept_bytes)
{
    ENTER(hipMemPoolTrimTo);
    struct pool *found;
    (void)kept_bytes;
    return pool_find(pool, &found);
}

hipError_t hipMallocAsync(void **pointer, size_t bytes, hipStream_t stream)
{
    ENTER(hipMallocAsync);
    struct stream *on;
    TRY(stream_find(stream, &on));
    return allocate(pointer, bytes, MEMORY_POOL, on->device, 0);
}

hipError_t hipMallocFromPoolAsync(void **pointer, size_t bytes, hipMemPool_t pool,
                                  hipStream_t stream)
{
    ENTER(hipMallocFromPoolAsync);
    struct stream *on;
    struct pool *from;
    TRY(stream_find(stream, &on));
    TRY(pool_find(pool, &from));
    return allocate(pointer, bytes, MEMORY_POOL, from->device, 0);
}

static void retire(struct work *work)
{
    memory_retire(((struct queued_free *)work)->allocation);
}

hipError_t hipFreeAsync(void *pointer, hipStream_t stream)
{
    ENTER(hipFreeAsync);
    REQUIRE(pointer != NULL);
    struct stream *on;
    struct allocation *allocation;
    TRY(stream_find(stream, &on));
    TRY(find_freeable(pointer, &allocation));
    memory_release(allocation);
    /* Here early is harsh: memory that the stream has finished with goes at once. */
    if (stream_idle(on)) {
        memory_retire(allocation);
        return hipSuccess;
    }
    struct queued_free *queued = sim_new(sizeof *queued);
    queued->work.run = retire;
    queued->allocation = allocation;
    stream_push(on, &queued->work);
    return hipSuccess;
}
