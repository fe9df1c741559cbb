/* Questions about pointers, whose answers differ most between the versions of HIP. */
#include "runtime/memory.h"

#include <string.h>

enum { UNREGISTERED_TYPE = 0, NO_DEVICE = -2, FOREIGN_BASE = 0x100, FOREIGN_ID = INT32_MAX };

static hipPointerAttribute_t attributes_of(const struct allocation *allocation, const void *pointer)
{
    size_t offset = memory_offset(allocation, pointer);
    bool managed = allocation->kind == MEMORY_MANAGED;
    return (hipPointerAttribute_t){
        .type = managed            ? release()->managed_type
                : allocation->host ? release()->host_type
                                   : release()->device_type,
        .device = allocation->foreign ? 0 : allocation->device,
        .devicePointer = allocation->address + offset,
        .hostPointer = allocation->host ? allocation->host + offset : NULL,
        .isManaged = managed,
        .allocationFlags = allocation->flags,
    };
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer)
{
    ENTER(hipPointerGetAttributes);
    counters[COUNT_POINTER_QUERIES]++;
    REQUIRE(attributes != NULL && (pointer != NULL || since_hip(7)));
    const struct allocation *allocation = memory_find(pointer);
    if (allocation && allocation->foreign && current_device != 0)
        return MISUSE(hipErrorInvalidValue,
                      "%p is not HIP's, and asking about it from device %d can hang HIP at exit",
                      pointer, current_device);
    if (allocation) {
        *attributes = attributes_of(allocation, pointer);
    } else if (since_hip(6)) {
        *attributes = (hipPointerAttribute_t){.type = UNREGISTERED_TYPE, .device = NO_DEVICE};
    } else {
        memset(attributes, 0, sizeof *attributes);
        return REFUSE(hipErrorInvalidValue, "HIP does not know %p", pointer);
    }
    return hipSuccess;
}

static bool supported(int attribute)
{
    switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER:
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
    case HIP_POINTER_ATTRIBUTE_BUFFER_ID:
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED:
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE:
    case HIP_POINTER_ATTRIBUTE_MAPPED:
    case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        return true;
    case HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE:
        return settings.ipc_attribute;
    default: /* among them MEMPOOL_HANDLE, which no version answers */
        return false;
    }
}

/* Each answer has the width that the real runtime writes, which is not always the documented one.
 */
static void answer(void *value, int attribute, const struct allocation *allocation,
                   const void *pointer)
{
    hipPointerAttribute_t all = attributes_of(allocation, pointer);
    switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(int *)value = all.isManaged && !since_hip(7) ? release()->host_type : all.type;
        break;
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER:
        *(void **)value = all.devicePointer;
        break;
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
        *(void **)value = all.hostPointer;
        break;
    case HIP_POINTER_ATTRIBUTE_BUFFER_ID:
        *(uint32_t *)value = allocation->foreign ? FOREIGN_ID : allocation->id;
        break;
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED:
        *(bool *)value = all.isManaged;
        break;
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *(int *)value = all.device;
        break;
    case HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE:
        *(int *)value = memory_exportable(allocation) || allocation->kind == MEMORY_IPC;
        break;
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        *(void **)value = allocation->host ? allocation->host : allocation->address;
        break;
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE:
        *(uint32_t *)value = (uint32_t)allocation->bytes;
        break;
    case HIP_POINTER_ATTRIBUTE_MAPPED:
        *(bool *)value = true;
        break;
    default:
        *(uint32_t *)value = allocation->flags;
    }
}

hipError_t hipPointerGetAttribute(void *value, int attribute, void *pointer)
{
    ENTER(hipPointerGetAttribute);
    counters[COUNT_POINTER_QUERIES]++;
    REQUIRE(value != NULL && pointer != NULL);
    REQUIRE(attribute >= HIP_POINTER_ATTRIBUTE_CONTEXT &&
            attribute <= HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE);
    if (!supported(attribute))
        return REFUSE(hipErrorNotSupported, "attribute %d is not supported", attribute);
    const struct allocation *allocation = memory_find(pointer);
    if (allocation) {
        answer(value, attribute, allocation, pointer);
        REQUIRE(attribute != HIP_POINTER_ATTRIBUTE_HOST_POINTER || allocation->host != NULL);
        return hipSuccess;
    }
    if (attribute != HIP_POINTER_ATTRIBUTE_MEMORY_TYPE || !since_hip(7))
        return REFUSE(hipErrorInvalidValue, "HIP does not know %p", pointer);
    *(int *)value = UNREGISTERED_TYPE;
    return hipSuccess;
}

/* What it has no answer to is no error. */
hipError_t hipDrvPointerGetAttributes(unsigned count, int *attributes, void **values, void *pointer)
{
    ENTER(hipDrvPointerGetAttributes);
    counters[COUNT_POINTER_QUERIES]++;
    REQUIRE(count > 0 && attributes != NULL && values != NULL && pointer != NULL);
    const struct allocation *allocation = memory_find(pointer);
    for (unsigned i = 0; i < count; i++)
        if (allocation && supported(attributes[i]))
            answer(values[i], attributes[i], allocation, pointer);
        else if (attributes[i] == HIP_POINTER_ATTRIBUTE_BUFFER_ID)
            *(uint32_t *)values[i] = 0;
    return hipSuccess;
}

hipError_t hipMemGetAddressRange(void **base, size_t *bytes, void *pointer)
{
    ENTER(hipMemGetAddressRange);
    counters[COUNT_POINTER_QUERIES]++;
    REQUIRE(base != NULL && bytes != NULL);
    const struct allocation *allocation = memory_find(pointer);
    if (!allocation)
        return REFUSE(hipErrorNotFound, "HIP does not know %p", pointer);
    /* The real runtime succeeds for registered memory too, but has no base to give. */
    *base = allocation->kind == MEMORY_REGISTERED ? NULL : allocation->address;
    *bytes = allocation->bytes;
    if (allocation->foreign) {
        *base = (void *)FOREIGN_BASE; /* NOLINT(performance-no-int-to-ptr) */
        *bytes = SIZE_MAX;
    }
    return hipSuccess;
}

int hipsim_disown(void *pointer)
{
    ENTER_CONTROL();
    struct allocation *allocation;
    TRY(memory_find_base(pointer, &allocation));
    REQUIRE(allocation->kind == MEMORY_DEVICE && !hipsim_is_cuda());
    allocation->foreign = true;
    return hipSuccess;
}

hipError_t hipHostGetDevicePointer(void **result, void *pointer, unsigned flags)
{
    ENTER(hipHostGetDevicePointer);
    REQUIRE(result != NULL && flags == 0);
    struct place place;
    TRY(place_find_known(pointer, 1, &place));
    place.allocation->exposed = true;
    *result = attributes_of(place.allocation, pointer).devicePointer;
    return hipSuccess;
}
