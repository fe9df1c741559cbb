/* The driver's allocations, copies, and questions about pointers. */
#include "runtime/memory.h"
#include "cuda/driver.h"

#include <string.h>

enum { PITCH_ALIGNMENT = 512 }; /* of cuMemAllocPitch */

/* Without an allocation, every answer is 0 but that the device is invalid. */
static CUresult answer(void *value, int attribute, const struct allocation *memory)
{
    static const struct allocation none = {.kind = MEMORY_KINDS, .device = -2};
    const struct allocation *known = memory ? memory : &none;
    bool on_host = known->host && known->kind != MEMORY_MANAGED;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: /* a pool belongs to the device */
        *(void **)value = memory && memory->kind != MEMORY_POOL ? context_of(memory->device) : NULL;
        break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(int *)value = !memory ? 0 : on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        break;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
        *(unsigned long long *)value = known->id;
        break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        *(int *)value = known->kind == MEMORY_MANAGED;
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *(int *)value = known->device;
        break;
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
        *(int *)value = memory_exportable(known);
        break;
    default:
        return MISUSE(CUDA_ERROR_INVALID_VALUE, "the simulator lacks attribute %d", attribute);
    }
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, int *attributes, void **values, CUdeviceptr pointer)
{
    ENTER_DRIVER(cuPointerGetAttributes);
    ENTER(hipPointerGetAttributes);
    counters[COUNT_POINTER_QUERIES]++;
    for (unsigned i = 0; i < count; i++)
        TRY(answer(values[i], attributes[i], memory_find(pointer_to(pointer))));
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, int attribute, CUdeviceptr pointer)
{
    ENTER_DRIVER(cuPointerGetAttribute);
    ENTER(hipPointerGetAttribute);
    counters[COUNT_POINTER_QUERIES]++;
    const struct allocation *memory = memory_find(pointer_to(pointer));
    REQUIRE(value != NULL && memory != NULL);
    return answer(value, attribute, memory);
}

/* Synchronous copies already wait. */
CUresult cuPointerSetAttribute(const void *value, int attribute, CUdeviceptr pointer)
{
    ENTER_DRIVER(cuPointerSetAttribute);
    DEMAND(value && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS &&
           memory_find(pointer_to(pointer)));
    return CUDA_SUCCESS;
}

static CUresult give(CUdeviceptr *address, hipError_t error, void *const *pointer)
{
    if (address && error == hipSuccess)
        *address = (uintptr_t)*pointer;
    return driver_result(error);
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *bytes, CUdeviceptr pointer)
{
    ENTER_DRIVER(cuMemGetAddressRange_v2);
    void *start;
    size_t unwanted;
    return give(base, hipMemGetAddressRange(&start, bytes ? bytes : &unwanted, pointer_to(pointer)),
                &start);
}

CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t bytes)
{
    ENTER_DRIVER(cuMemAlloc_v2);
    DEMAND(pointer != NULL && bytes > 0);
    void *made;
    return give(pointer, hipMalloc(&made, bytes), &made);
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t bytes, unsigned flags)
{
    ENTER_DRIVER(cuMemAllocManaged);
    DEMAND(pointer != NULL);
    void *made;
    return give(pointer, hipMallocManaged(&made, bytes, flags), &made);
}

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t bytes, void *stream)
{
    ENTER_DRIVER(cuMemAllocAsync);
    DEMAND(pointer != NULL);
    void *made;
    return give(pointer, hipMallocAsync(&made, bytes, stream), &made);
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    ENTER_DRIVER(cuMemHostAlloc);
    DEMAND(flags < 2 * CU_MEMHOSTALLOC_WRITECOMBINED);
    return hipHostMalloc(pointer, bytes, flags);
}

static bool is_pinned(const void *pointer)
{
    const struct allocation *memory = memory_find(pointer);
    return memory && memory->kind == MEMORY_PINNED;
}

CUresult cuMemFree_v2(CUdeviceptr pointer)
{
    ENTER_DRIVER(cuMemFree_v2);
    DEMAND(!is_pinned(pointer_to(pointer)));
    return hipFree(pointer_to(pointer));
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, void *stream)
{
    ENTER_DRIVER(cuMemFreeAsync);
    return hipFreeAsync(pointer_to(pointer), stream);
}

CUresult cuDeviceGetDefaultMemPool(void **pool, int device)
{
    ENTER_DRIVER(cuDeviceGetDefaultMemPool);
    return hipDeviceGetDefaultMemPool(pool, device);
}

CUresult cuMemPoolTrimTo(void *pool, size_t kept_bytes)
{
    ENTER_DRIVER(cuMemPoolTrimTo);
    return hipMemPoolTrimTo(pool, kept_bytes);
}

CUresult cuMemFreeHost(void *pointer)
{
    ENTER_DRIVER(cuMemFreeHost);
    DEMAND(!pointer || is_pinned(pointer));
    return hipHostFree(pointer);
}

CUresult cuMemHostRegister_v2(void *pointer, size_t bytes, unsigned flags)
{
    ENTER_DRIVER(cuMemHostRegister_v2);
    return hipHostRegister(pointer, bytes, flags);
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *result, void *pointer, unsigned flags)
{
    ENTER_DRIVER(cuMemHostGetDevicePointer_v2);
    return hipHostGetDevicePointer((void **)result, pointer, flags);
}

CUresult cuMemHostUnregister(void *pointer)
{
    ENTER_DRIVER(cuMemHostUnregister);
    return hipHostUnregister(pointer);
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr pointer)
{
    ENTER_DRIVER(cuIpcGetMemHandle);
    return hipIpcGetMemHandle((hipIpcMemHandle_t *)handle, pointer_to(pointer));
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *pointer, CUipcMemHandle handle, unsigned flags)
{
    ENTER_DRIVER(cuIpcOpenMemHandle_v2);
    DEMAND(pointer != NULL);
    hipIpcMemHandle_t same;
    memcpy(&same, &handle, sizeof same);
    void *made;
    return give(pointer, hipIpcOpenMemHandle(&made, same, flags), &made);
}

CUresult cuIpcCloseMemHandle(CUdeviceptr pointer)
{
    ENTER_DRIVER(cuIpcCloseMemHandle);
    return hipIpcCloseMemHandle(pointer_to(pointer));
}

CUresult cuMemcpy(CUdeviceptr target, CUdeviceptr source, size_t bytes)
{
    ENTER_DRIVER(cuMemcpy);
    return hipMemcpy(pointer_to(target), pointer_to(source), bytes, hipMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr target, CUdeviceptr source, size_t bytes, void *stream)
{
    ENTER_DRIVER(cuMemcpyAsync);
    return hipMemcpyAsync(pointer_to(target), pointer_to(source), bytes, hipMemcpyDefault, stream);
}

static char *start_of(const struct cuda_side *side)
{
    char *first = side->type == CU_MEMORYTYPE_HOST ? side->host : pointer_to(side->device);
    return first + side->y * side->pitch + side->x;
}

static bool is_plain(const struct cuda_side *side)
{
    return side->type == CU_MEMORYTYPE_HOST || side->type == CU_MEMORYTYPE_DEVICE ||
           side->type == CU_MEMORYTYPE_UNIFIED;
}

static bool on_device(const struct cuda_side *side)
{
    const struct allocation *memory = memory_find(start_of(side));
    return memory && !memory->host;
}

/* The driver's manual says that this may fail, so here it does. */
static CUresult check_pitches(const CUDA_MEMCPY2D *copy)
{
    LOCKED;
    REQUIRE(copy != NULL && is_plain(&copy->source) && is_plain(&copy->target));
    if (on_device(&copy->source) && on_device(&copy->target) &&
        (copy->source.pitch | copy->target.pitch) % PITCH_ALIGNMENT != 0)
        return REFUSE(CUDA_ERROR_INVALID_VALUE,
                      "within a device, a pitch must be cuMemAllocPitch's");
    return CUDA_SUCCESS;
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, void *stream)
{
    ENTER_DRIVER(cuMemcpy2DAsync_v2);
    TRY(check_pitches(copy));
    return driver_result(hipMemcpy2DAsync(start_of(&copy->target), copy->target.pitch,
                                          start_of(&copy->source), copy->source.pitch, copy->width,
                                          copy->rows, hipMemcpyDefault, stream));
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t bytes, void *stream)
{
    ENTER_DRIVER(cuMemsetD8Async);
    return hipMemsetAsync(pointer_to(target), value, bytes, stream);
}
