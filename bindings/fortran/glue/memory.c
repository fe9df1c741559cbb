/* Devices, memory and streams. */
#include <inttypes.h>

#include "array.h"

void gwf_device_count(int32_t *count, STAT)
{
    FORWARD(gw_device_count, count);
}

void gwf_device_select(int32_t device, STAT)
{
    FORWARD(gw_device_select, device);
}

void gwf_device_current(int32_t *device, STAT)
{
    FORWARD(gw_device_current, device);
}

void gwf_local_rank(int32_t *rank, STAT)
{
    FORWARD(gw_local_rank, rank);
}

void gwf_malloc(gw_memory memory, const Descriptor *bytes, void **pointer, STAT)
{
    Call call;
    call_begin(&call, "gw_malloc", NULL, NULL);
    const int64_t size = call_count(&call, "bytes", bytes, 0);
    *pointer = NULL;
    RUN(&call, gw_malloc(memory, size, pointer));
    call_end(&call, stat, errmsg);
}

void gwf_free(gw_memory memory, void *pointer, STAT)
{
    FORWARD(gw_free, memory, pointer);
}

void gwf_copy(const Descriptor *to, const Descriptor *from, TRAILING, const Descriptor *count)
{
    Call call;
    Array target;
    Array source;
    call_begin(&call, "gw_copy", NULL, stream);
    const gw_view *a = array_counted(&call, "to", to, count, &target);
    const gw_view *b = array_counted(&call, "from", from, count, &source);
    if (!array_is_contiguous(&target) || !array_is_contiguous(&source))
        call_fail(&call, GW_ERR_ARGUMENT,
                  "%s is not contiguous; copy sections with gw_sendrecv on GW_COMM_SELF",
                  array_is_contiguous(&target) ? "from" : "to");
    else if (a->type != b->type)
        call_fail(&call, GW_ERR_MISMATCH, "to and from must have the same type and kind");
    else if (a->bytes != b->bytes)
        call_fail(&call, GW_ERR_MISMATCH,
                  "to holds %" PRId64 " elements but from holds %" PRId64 "; they must be equal",
                  a->bytes / target.element_bytes, b->bytes / source.element_bytes);
    RUN(&call, gw_copy(a->base, b->base, a->bytes, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_memory_query(const Descriptor *buffer, gw_memory *memory, int32_t *device, STAT)
{
    Call call;
    Array array;
    call_begin(&call, "gw_memory_query", NULL, NULL);
    if (descriptor_is_c_ptr(buffer)) {
        array.view.base = descriptor_pointer(buffer);
    } else {
        array_read(&call, "buffer", buffer, &array);
        array_view(&call, "buffer", &array, 0);
    }
    RUN(&call, gw_memory_query(array.view.base, memory, device));
    call_end(&call, stat, errmsg);
}

void gwf_stream_create(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_create", NULL, NULL);
    if (!descriptor_holds_address(stream))
        call_fail(&call, GW_ERR_ARGUMENT, "stream must be a type(c_ptr) or an integer(c_intptr_t)");
    RUN(&call, gw_stream_create(stream->base_addr));
    call_end(&call, stat, errmsg);
}

void gwf_stream_destroy(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_destroy", NULL, stream);
    RUN(&call, gw_stream_destroy(call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_stream_synchronize(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_synchronize", NULL, stream);
    RUN(&call, gw_stream_synchronize(call.stream));
    call_end(&call, stat, errmsg);
}

static void point_at(Descriptor *array, void *base, const CFI_index_t *extents,
                     const int64_t *lower)
{
    CFI_CDESC_T(CFI_MAX_RANK) storage;
    Descriptor *target = (Descriptor *)&storage;
    CFI_index_t bounds[CFI_MAX_RANK];
    for (int axis = 0; axis < array->rank; axis++)
        bounds[axis] = lower ? lower[axis] : 1;
    CFI_establish(target, base, CFI_attribute_pointer, array->type, array->elem_len, array->rank,
                  extents);
    CFI_setpointer(array, target, bounds);
}

static void allocate(Descriptor *array, const Descriptor *shape, STAT, const Descriptor *lower,
                     const gw_memory *memory)
{
    Call call;
    call_begin(&call, "gw_allocate", NULL, NULL);
    if (descriptor_length(shape) != array->rank)
        call_fail(&call, GW_ERR_ARGUMENT, "array has rank %d but shape holds %" PRId64 " extents",
                  array->rank, descriptor_length(shape));
    const int64_t *wanted = call_integers(&call, "shape", shape, array->rank);
    const int64_t *bounds = call_integers(&call, "lower", lower, array->rank);
    CFI_index_t extents[CFI_MAX_RANK];
    int64_t bytes = (int64_t)array->elem_len;
    for (int axis = 0; axis < array->rank && call.status == GW_OK; axis++) {
        extents[axis] = wanted[axis] > 0 ? wanted[axis] : 0;
        if (__builtin_mul_overflow(bytes, extents[axis], &bytes))
            call_fail(&call, GW_ERR_NO_MEMORY, "shape is larger than any memory");
    }
    void *base = NULL;
    /* An empty array needs an address too, or it would not be associated. */
    RUN(&call, gw_malloc(memory ? *memory : GW_MEMORY_DEVICE, bytes > 0 ? bytes : 1, &base));
    if (call.status == GW_OK)
        point_at(array, base, extents, bounds);
    call_end(&call, stat, errmsg);
}

static void deallocate(Descriptor *array, STAT, const gw_memory *memory)
{
    Call call;
    call_begin(&call, "gw_deallocate", NULL, NULL);
    if (!array->base_addr)
        call_fail(&call, GW_ERR_ARGUMENT, "array is not associated");
    RUN(&call, gw_free(memory ? *memory : GW_MEMORY_DEVICE, array->base_addr));
    if (call.status == GW_OK)
        CFI_setpointer(array, NULL, NULL);
    call_end(&call, stat, errmsg);
}

#define ALLOCATORS(type)                                                                           \
    __typeof__(allocate) gwf_allocate_##type __attribute__((alias("allocate")));                   \
    __typeof__(deallocate) gwf_deallocate_##type __attribute__((alias("deallocate")))

ALLOCATORS(i8);
ALLOCATORS(i16);
ALLOCATORS(i32);
ALLOCATORS(i64);
ALLOCATORS(f32);
ALLOCATORS(f64);
ALLOCATORS(c32);
ALLOCATORS(c64);
ALLOCATORS(logical);
