#include "runtime/handles.h"

#include "runtime/calls.h"

/* From the top, a handle holds its kind, a serial number and the index of its slot. */
enum { KIND_SHIFT = 60, INDEX_BITS = 24, INDEX_MASK = (1 << INDEX_BITS) - 1 };

static struct slot {
    uintptr_t handle;
    void *object;
    size_t next_free;
} * slots;
static size_t slot_count, first_free;

static void grow(void)
{
    size_t count = slot_count ? 2 * slot_count : 64;
    if (count > INDEX_MASK + 1)
        sim_abort("%zu streams, events and modules are alive; destroy some", slot_count);
    slots = sim_resize(slots, count * sizeof *slots);
    for (; slot_count < count; slot_count++)
        slots[slot_count] = (struct slot){.next_free = slot_count + 1};
}

void *handle_open(enum handle_kind kind, void *object)
{
    static uint32_t serial;
    if (first_free == slot_count)
        grow();
    struct slot *slot = &slots[first_free];
    slot->handle = (uintptr_t)kind << KIND_SHIFT | (uintptr_t)++serial << INDEX_BITS | first_free;
    slot->object = object;
    first_free = slot->next_free;
    return (void *)slot->handle;
}

void *handle_find(enum handle_kind kind, const void *handle)
{
    uintptr_t bits = (uintptr_t)handle;
    size_t index = bits & INDEX_MASK;
    bool open = bits >> KIND_SHIFT == kind && index < slot_count && slots[index].handle == bits;
    return open ? slots[index].object : NULL;
}

void handle_close(const void *handle)
{
    size_t index = (uintptr_t)handle & INDEX_MASK;
    slots[index] = (struct slot){.next_free = first_free};
    first_free = index;
}
