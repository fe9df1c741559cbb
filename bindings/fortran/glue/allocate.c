/* Memory for the program, from a device or from a symmetric heap, and pointer arrays over it. */
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "integers.h"

/* A Fortran pointer has no room for the buffer handle of a heap's allocation, so it is kept here.
 */
typedef struct Allocation {
    uintptr_t base;
    uint64_t bytes;
    gw_buffer buffer;
    struct Allocation *next;
} Allocation;

static Allocation *allocations;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *take_from_heap(Call *call, gw_heap heap, int64_t bytes)
{
    void *base = NULL;
    gw_buffer buffer = GW_NULL;
    RUN_TOGETHER(call, gw_heap_allocate(heap, bytes, &base, &buffer),
                 gw_heap_allocate(heap, -1, &base, &buffer));
    if (call->status != GW_OK)
        return NULL;
    Allocation *fresh = malloc(sizeof *fresh);
    if (!fresh) {
        gw_release(buffer);
        call_fail(call, GW_ERR_NO_MEMORY, "can't allocate a record of the allocation");
        return NULL;
    }
    pthread_mutex_lock(&lock);
    *fresh = (Allocation){(uintptr_t)base, bytes > 0 ? (uint64_t)bytes : 1, buffer, allocations};
    allocations = fresh;
    pthread_mutex_unlock(&lock);
    return base;
}

/* Returns whether `pointer` lies in a heap's allocation. */
static bool return_to_heap(Call *call, const char *name, const void *pointer)
{
    pthread_mutex_lock(&lock);
    Allocation **link = &allocations;
    while (*link && (uintptr_t)pointer - (*link)->base >= (*link)->bytes)
        link = &(*link)->next;
    Allocation *found = *link;
    const bool whole = found && found->base == (uintptr_t)pointer;
    if (whole)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    if (whole) {
        RUN(call, gw_release(found->buffer));
        free(found);
        return true;
    }
    if (found)
        call_fail(call, GW_ERR_ARGUMENT, "%s is part of an allocation in a heap; pass all of it",
                  name);
    return found != NULL;
}

static void give_back(Call *call, const char *name, gw_memory memory, void *pointer)
{
    if (call->status == GW_OK && !return_to_heap(call, name, pointer))
        RUN(call, gw_free(memory, pointer));
}

void gwf2_malloc(const Descriptor *memory, const Descriptor *bytes, void **pointer, STAT)
{
    Call call;
    call_begin(&call, "gw_malloc", NULL, NULL);
    const int64_t size = call_count(&call, "bytes", bytes, 0);
    *pointer = NULL;
    const gw_memory kind = call_int(&call, "memory", memory);
    RUN(&call, gw_malloc(kind, size, pointer));
    call_end(&call, stat, errmsg);
}

void gwf2_heap_malloc(const gw_heap *heap, const Descriptor *bytes, void **pointer, STAT)
{
    Call call;
    call_begin(&call, "gw_heap_malloc", NULL, NULL);
    *pointer = take_from_heap(&call, *heap, call_integer(&call, "bytes", bytes));
    call_end(&call, stat, errmsg);
}

void gwf2_free(const Descriptor *memory, void *pointer, STAT)
{
    Call call;
    call_begin(&call, "gw_free", NULL, NULL);
    give_back(&call, "pointer", call_int(&call, "memory", memory), pointer);
    call_end(&call, stat, errmsg);
}

typedef struct Bounds {
    CFI_index_t lower[CFI_MAX_RANK];
    CFI_index_t extent[CFI_MAX_RANK];
    int64_t bytes;
} Bounds;

static Bounds read_bounds(Call *call, const Descriptor *array, const Descriptor *shape,
                          const Descriptor *lower)
{
    if (descriptor_length(shape) != array->rank)
        call_fail(call, GW_ERR_ARGUMENT, "array has rank %d but shape holds %" PRId64 " extents",
                  array->rank, descriptor_length(shape));
    const int64_t *extents = call_integers(call, "shape", shape, array->rank);
    const int64_t *firsts = call_integers(call, "lower", lower, array->rank);
    Bounds bounds = {.bytes = (int64_t)array->elem_len};
    for (int axis = 0; axis < array->rank && call->status == GW_OK; axis++) {
        bounds.lower[axis] = firsts ? firsts[axis] : 1;
        bounds.extent[axis] = extents[axis] > 0 ? extents[axis] : 0;
        if (__builtin_mul_overflow(bounds.bytes, bounds.extent[axis], &bounds.bytes))
            call_fail(call, GW_ERR_NO_MEMORY, "shape is larger than any memory");
    }
    return bounds;
}

static void point_at(Descriptor *array, void *base, const Bounds *bounds)
{
    CFI_CDESC_T(CFI_MAX_RANK) storage;
    Descriptor *target = (Descriptor *)&storage;
    CFI_establish(target, base, CFI_attribute_pointer, array->type, array->elem_len, array->rank,
                  bounds->extent);
    CFI_setpointer(array, target, bounds->lower);
}

static void allocate(Descriptor *array, const Descriptor *shape, STAT, const Descriptor *lower,
                     const Descriptor *memory)
{
    Call call;
    call_begin(&call, "gw_allocate", NULL, NULL);
    const Bounds bounds = read_bounds(&call, array, shape, lower);
    const gw_memory kind = call_optional_int(&call, "memory", memory, GW_MEMORY_DEVICE);
    void *base = NULL;
    /* An empty array needs an address too, or it would not be associated. */
    RUN(&call, gw_malloc(kind, bounds.bytes > 0 ? bounds.bytes : 1, &base));
    if (call.status == GW_OK)
        point_at(array, base, &bounds);
    call_end(&call, stat, errmsg);
}

static void heap_allocate(const gw_heap *heap, Descriptor *array, const Descriptor *shape, STAT,
                          const Descriptor *lower)
{
    Call call;
    call_begin(&call, "gw_heap_allocate", NULL, NULL);
    const Bounds bounds = read_bounds(&call, array, shape, lower);
    void *base = take_from_heap(&call, *heap, bounds.bytes);
    if (call.status == GW_OK)
        point_at(array, base, &bounds);
    call_end(&call, stat, errmsg);
}

static void deallocate(Descriptor *array, STAT, const Descriptor *memory)
{
    Call call;
    call_begin(&call, "gw_deallocate", NULL, NULL);
    if (!array->base_addr)
        call_fail(&call, GW_ERR_ARGUMENT, "array is not associated");
    give_back(&call, "array", call_optional_int(&call, "memory", memory, GW_MEMORY_DEVICE),
              array->base_addr);
    if (call.status == GW_OK)
        CFI_setpointer(array, NULL, NULL);
    call_end(&call, stat, errmsg);
}

#define ALLOCATORS(type)                                                                           \
    __typeof__(allocate) gwf2_allocate_##type __attribute__((alias("allocate")));                  \
    __typeof__(heap_allocate) gwf2_heap_allocate_##type __attribute__((alias("heap_allocate")));   \
    __typeof__(deallocate) gwf2_deallocate_##type __attribute__((alias("deallocate")))

ALLOCATORS(i8);
ALLOCATORS(i16);
ALLOCATORS(i32);
ALLOCATORS(i64);
ALLOCATORS(f32);
ALLOCATORS(f64);
ALLOCATORS(c32);
ALLOCATORS(c64);
ALLOCATORS(logical);
