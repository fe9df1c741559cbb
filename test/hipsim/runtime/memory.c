#include "runtime/memory.h"

#include "runtime/helper.h"
#include "runtime/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define GIB      ((size_t)1 << 30)
#define RESERVED (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

enum { DEVICE_ALIGNMENT = 256, GARBAGE = 0xcb, GARBAGE_BYTES = 8 << 20 };

/* Addresses are handed out in turn, so a freed one stays bad until the whole range has gone by. */
static struct {
    char *start, *end, *next;
    int file;
    off_t next_offset;
    size_t page;
} arena;

/* The address ranges in use, sorted. Registered memory has two. */
static struct range {
    char *start, *end;
    struct allocation *allocation;
} * ranges;
static size_t range_count, range_capacity;

static size_t in_use[MAX_DEVICES];
static char *placement;
static hipsim_watcher *on_allocate, *on_free;

static size_t round_up(size_t value, size_t step)
{
    return (value + step - 1) / step * step;
}

/* Reserve exactly at `address`, or anywhere if that is null. */
static char *reserve(void *address, size_t bytes)
{
    char *pages = mmap(address, bytes, PROT_NONE, RESERVED, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (!address || pages == address)
        return pages;
    munmap(pages, bytes);
    return NULL;
}

static bool reserve_arena(uintptr_t address, size_t most)
{
    for (size_t bytes = most; bytes >= GIB; bytes /= 2)
        if ((arena.start = reserve((void *)address, bytes))) {
            arena.next = arena.start + arena.page;
            arena.end = arena.start + bytes;
            return true;
        }
    return false;
}

static void open_arena(void)
{
    arena.page = (size_t)sysconf(_SC_PAGESIZE);
    arena.file = memfd_create("hipsim-memory", MFD_CLOEXEC);
    if (arena.file < 0 || ftruncate(arena.file, (off_t)1 << 56) != 0)
        sim_abort("cannot make a file for device memory: %s", strerror(errno));

    /*
     * Far from where Linux puts things, here and in the helper; and not where other ranks are. Of
     * such addresses, the thread sanitizer allows only those below 512 GiB.
     */
    size_t pid = (size_t)getpid();
    if (!reserve_arena(((uintptr_t)1 << 45) + pid % 128 * 256 * GIB, 256 * GIB) &&
        !reserve_arena((1 + pid % 7) * 64 * GIB, 64 * GIB) && !reserve_arena(0, 256 * GIB))
        sim_abort("cannot reserve addresses for device memory: %s", strerror(errno));
}

static bool in_arena(const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)arena.start < (uintptr_t)(arena.end - arena.start);
}

/* Return the index of the first range that ends after `pointer`. */
static size_t range_after(const void *pointer)
{
    size_t low = 0, high = range_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)ranges[middle].end > (uintptr_t)pointer)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static struct allocation *first_within(const void *pointer, size_t bytes)
{
    size_t index = range_after(pointer);
    bool found = index < range_count && (uintptr_t)ranges[index].start < (uintptr_t)pointer + bytes;
    return found ? ranges[index].allocation : NULL;
}

static void add_range(char *start, struct allocation *allocation)
{
    if (range_count == range_capacity) {
        range_capacity = 2 * range_capacity + 64;
        ranges = sim_resize(ranges, range_capacity * sizeof *ranges);
    }
    size_t index = range_after(start);
    memmove(&ranges[index + 1], &ranges[index], (range_count++ - index) * sizeof *ranges);
    ranges[index] = (struct range){start, start + allocation->bytes, allocation};
}

static void remove_range(const char *start)
{
    size_t index = range_after(start);
    memmove(&ranges[index], &ranges[index + 1], (--range_count - index) * sizeof *ranges);
}

struct allocation *memory_find(const void *pointer)
{
    return first_within(pointer, 1);
}

struct allocation *memory_next(size_t *cursor)
{
    while (*cursor < range_count) {
        const struct range *range = &ranges[(*cursor)++];
        if (range->start == range->allocation->address)
            return range->allocation;
    }
    return NULL;
}

size_t memory_offset(const struct allocation *allocation, const void *pointer)
{
    size_t offset = (uintptr_t)pointer - (uintptr_t)allocation->address;
    return offset < allocation->bytes ? offset : (uintptr_t)pointer - (uintptr_t)allocation->host;
}

size_t memory_in_use(int device)
{
    return in_use[device];
}

/* Find free pages with an unmapped one on each side. */
static char *take_pages(size_t span)
{
    for (int laps = 0; laps < 2;) {
        if ((size_t)(arena.end - arena.next) < span + 2 * arena.page) {
            arena.next = arena.start + arena.page;
            laps++;
            continue;
        }
        char *pages = arena.next;
        const struct allocation *obstacle = first_within(pages, span + arena.page);
        arena.next = (obstacle ? obstacle->pages + obstacle->span : pages + span) + arena.page;
        if (!obstacle)
            return pages;
    }
    return NULL;
}

static char *take_placement(char *pages, size_t span)
{
    if (!in_arena(pages))
        return reserve(pages, span);
    return span <= (size_t)(arena.end - pages) && !first_within(pages, span) ? pages : NULL;
}

static bool uses_device_memory(enum memory_kind kind)
{
    return kind == MEMORY_DEVICE || kind == MEMORY_POOL;
}

bool memory_exportable(const struct allocation *allocation)
{
    return allocation->kind == MEMORY_DEVICE ||
           (allocation->kind == MEMORY_POOL && !settings.virtual_pools);
}

static hipError_t map_pages(struct allocation *allocation)
{
    enum memory_kind kind = allocation->kind;
    bool placed = placement && uses_device_memory(kind);
    bool shared = kind == MEMORY_PINNED || kind == MEMORY_MANAGED;
    size_t lead = placed ? (uintptr_t)placement % arena.page : allocation->lead;
    size_t span = allocation->span = round_up(lead + allocation->bytes, arena.page);
    allocation->pages = placed ? take_placement(placement - lead, span) : take_pages(span);
    if (placed)
        placement = NULL;
    if (!allocation->pages)
        return MISUSE(hipErrorOutOfMemory, "%s",
                      placed ? "the address that the test chose is in use"
                             : "no device addresses are left");
    if (kind != MEMORY_IPC) {
        allocation->file = arena.file;
        allocation->offset = arena.next_offset;
        arena.next_offset += (off_t)span;
    }
    allocation->window =
        mmap(shared ? allocation->pages : NULL, span, PROT_READ | PROT_WRITE,
             MAP_SHARED | (shared ? MAP_FIXED : 0), allocation->file, allocation->offset);
    if (allocation->window == MAP_FAILED) {
        if (!in_arena(allocation->pages))
            munmap(allocation->pages, span);
        return MISUSE(hipErrorOutOfMemory, "cannot map %zu bytes: %s", span, strerror(errno));
    }
    allocation->address = allocation->pages + lead;
    if (shared)
        allocation->host = allocation->address;
    else if (uses_device_memory(kind) && !placed) /* so that a kernel's overrun soon faults */
        allocation->address += span - round_up(allocation->bytes, DEVICE_ALIGNMENT);
    return hipSuccess;
}

/* The middle of a large allocation is left alone, so that it costs nothing until it is used. */
static void fill_with_garbage(const struct allocation *allocation)
{
    size_t head = allocation->span < GARBAGE_BYTES ? allocation->span : GARBAGE_BYTES;
    size_t tail = allocation->span - head < GARBAGE_BYTES ? allocation->span - head : GARBAGE_BYTES;
    memset(allocation->window, GARBAGE, head);
    memset(allocation->window + allocation->span - tail, GARBAGE, tail);
}

static void announce(hipsim_watcher *callback, const struct allocation *allocation)
{
    if (!callback)
        return;
    pthread_mutex_unlock(&sim_mutex);
    callback(allocation->address, allocation->bytes);
    pthread_mutex_lock(&sim_mutex);
}

hipError_t memory_allocate(struct allocation model, struct allocation **allocation)
{
    static uint32_t last_id;
    if (!arena.start)
        open_arena();
    size_t room = uses_device_memory(model.kind) ? settings.memory_bytes - in_use[model.device]
                                                 : (size_t)(arena.end - arena.start) / 2;
    if (model.bytes > room)
        return REFUSE(hipErrorOutOfMemory, "%zu bytes are wanted but %zu are free", model.bytes,
                      room);
    if (model.kind == MEMORY_REGISTERED && first_within(model.host, model.bytes))
        return REFUSE(hipErrorHostMemoryAlreadyRegistered, "HIP already knows part of the range");
    TRY(map_pages(&model));
    if (model.kind != MEMORY_IPC && model.kind != MEMORY_REGISTERED)
        fill_with_garbage(&model);

    struct allocation *made = *allocation = sim_new(sizeof *made);
    *made = model;
    made->id = ++last_id;
    made->references = 1;
    add_range(made->address, made);
    if (made->kind == MEMORY_REGISTERED)
        add_range(made->host, made);
    if (uses_device_memory(made->kind))
        in_use[made->device] += made->bytes;
    if (!made->uncounted)
        count_memory(made->kind, (int64_t)made->bytes);
    helper_map(made);
    if (memory_exportable(made))
        announce(on_allocate, made);
    return hipSuccess;
}

static void drop_reference(struct allocation *allocation)
{
    if (--allocation->references > 0)
        return;
    if (allocation->window == allocation->pages)
        (void)mmap(allocation->pages, allocation->span, PROT_NONE, RESERVED | MAP_FIXED, -1, 0);
    else
        munmap(allocation->window, allocation->span);
    if (!in_arena(allocation->pages))
        munmap(allocation->pages, allocation->span);
    if (allocation->kind == MEMORY_IPC)
        close(allocation->file);
    else
        fallocate(allocation->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, allocation->offset,
                  (off_t)allocation->span);
    free(allocation->agreed);
    free(allocation);
}

void memory_release(struct allocation *allocation)
{
    allocation->released = true;
    if (uses_device_memory(allocation->kind))
        in_use[allocation->device] -= allocation->bytes;
    if (!allocation->uncounted)
        count_memory(allocation->kind, -(int64_t)allocation->bytes);
}

void memory_retire(struct allocation *allocation)
{
    allocation->gone = true;
    remove_range(allocation->address);
    if (allocation->kind == MEMORY_REGISTERED)
        remove_range(allocation->host);
    helper_unmap(allocation);
    drop_reference(allocation);
}

void memory_free_when_idle(struct allocation *allocation)
{
    memory_release(allocation);
    queues_drain(allocation->device);
    if (allocation->kind == MEMORY_DEVICE)
        announce(on_free, allocation);
    memory_retire(allocation);
}

const char *memory_describe(const void *pointer)
{
    static char text[160];
    const struct allocation *at = memory_find(pointer);
    if (at && at->kind == MEMORY_REGISTERED && !in_arena(pointer))
        return "registered host memory, which has another address on the device "
               "(hipHostGetDevicePointer)";
    if (!at && !in_arena(pointer))
        return "not memory that HIP knows: it is from malloc or the stack, or wild";
    const char *state = at && at->released ? "freed " : "";
    if (!at)
        at = first_within((const char *)pointer - arena.page - DEVICE_ALIGNMENT,
                          arena.page + DEVICE_ALIGNMENT);
    if (!at)
        return "memory that has been freed, or is outside any allocation";
    snprintf(text, sizeof text, "byte %zu of %zu bytes of %s%s memory at %p",
             (size_t)((const char *)pointer - at->address), at->bytes, state,
             memory_kind_names[at->kind], (void *)at->address);
    return text;
}

hipError_t memory_find_base(const void *pointer, struct allocation **allocation)
{
    struct allocation *found = *allocation = memory_find(pointer);
    if (!found || found->released || memory_offset(found, pointer) != 0)
        return MISUSE(hipErrorInvalidValue, "%p does not start a live allocation: it is %s",
                      pointer, memory_describe(pointer));
    return hipSuccess;
}

hipError_t place_find(const void *pointer, size_t bytes, struct place *place)
{
    REQUIRE(pointer != NULL);
    struct allocation *allocation = memory_find(pointer);
    if (allocation ? bytes > allocation->bytes - memory_offset(allocation, pointer)
                   : in_arena(pointer))
        return MISUSE(hipErrorInvalidValue, "cannot reach %zu bytes at %p: it is %s", bytes,
                      pointer, memory_describe(pointer));
    *place = (struct place){allocation, (char *)pointer};
    return hipSuccess;
}

hipError_t place_find_known(const void *pointer, size_t bytes, struct place *place)
{
    TRY(place_find(pointer, bytes, place));
    if (!place->allocation)
        return REFUSE(hipErrorInvalidValue, "%p is %s", pointer, memory_describe(pointer));
    return hipSuccess;
}

void place_retain(const struct place *place)
{
    if (place->allocation)
        place->allocation->references++;
}

void place_release(const struct place *place)
{
    if (place->allocation)
        drop_reference(place->allocation);
}

char *place_bytes(const struct place *place, const char *user)
{
    const struct allocation *allocation = place->allocation;
    if (!allocation)
        return place->pointer;
    if (allocation->gone)
        sim_abort("%s touched %s memory at %p, which was freed while that work was queued", user,
                  memory_kind_names[allocation->kind], (void *)place->pointer);
    if (allocation->host)
        return allocation->host + memory_offset(allocation, place->pointer);
    return allocation->window + (place->pointer - allocation->pages);
}

int hipsim_place_next_allocation(void *address)
{
    ENTER_CONTROL();
    REQUIRE((uintptr_t)address % DEVICE_ALIGNMENT == 0);
    placement = address;
    return hipSuccess;
}

int hipsim_allocation_at(const void *pointer, struct hipsim_allocation *out)
{
    ENTER_CONTROL();
    const struct allocation *found = memory_find(pointer);
    if (!found)
        return hipErrorNotFound;
    *out = (struct hipsim_allocation){found->address, found->host, found->bytes, (int)found->kind,
                                      found->device};
    return hipSuccess;
}

void hipsim_on_free(void (*callback)(void *pointer, size_t bytes))
{
    LOCKED;
    on_free = callback;
}

hipsim_watcher *hipsim_on_allocate(hipsim_watcher *callback)
{
    LOCKED;
    hipsim_watcher *previous = on_allocate;
    on_allocate = callback;
    return previous;
}
