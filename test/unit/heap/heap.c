#include "heap.h"

void open_heap(fixture *f, gw_memory memory)
{
    check_step("a heap in %s memory", memory_name(memory));
    *f = (fixture){f->comm ? f->comm : WORLD, memory, .stream = gpu_count ? new_stream() : READY};
    MUST(gw_heap_create(f->comm, memory, HEAP_BYTES, &f->heap));
}

void close_heap(fixture *f)
{
    if (f->stream != READY) {
        MUST(gw_stream_synchronize(f->stream));
        MUST(gw_stream_destroy(f->stream));
    }
    while (f->buffer_count > 0)
        MUST(gw_release(f->buffers[--f->buffer_count]));
    MUST(gw_release(f->heap));
}

bool next_heap(fixture *f)
{
    if (f->heap != GW_NULL)
        close_heap(f);
    if (f->memory == (gpu_count > 0 ? GW_MEMORY_DEVICE : GW_MEMORY_HOST))
        return false;
    open_heap(f, f->memory == GW_MEMORY_HOST ? GW_MEMORY_DEVICE : GW_MEMORY_HOST);
    return true;
}

void *heap_memory(fixture *f, int64_t bytes)
{
    void *base = NULL;
    if (f->buffer_count == LENGTH(f->buffers))
        give_up("the fixture has no room for more allocations");
    MUST(gw_heap_allocate(f->heap, bytes, &base, &f->buffers[f->buffer_count++]));
    return base;
}

array shared_numbers(const fixture *f, layout_kind layout, int64_t count, int32_t first)
{
    void *base = NULL;
    gw_buffer buffer;
    gw_view shape = layout_shape(layout, GW_I32, count);
    MUST(gw_heap_allocate(f->heap, array_bytes(&shape), &base, &buffer));
    array a = array_on(base, f->memory, shape);
    /* The allocation's own buffer starts at the guard. */
    a.view.offset += (char *)a.view.base - (char *)base;
    a.view.base = base;
    a.view.bytes = a.bytes;
    a.view.buffer = buffer;
    fill_now(&a, first);
    MUST(gw_barrier(f->comm, READY));
    return a;
}

void delay(gw_stream stream, int milliseconds)
{
    if (sim.version)
        CHECK_EQ(sim.stream_delay(stream, milliseconds), 0);
}

uint64_t word_now(const uint64_t *word)
{
    uint64_t value = 0;
    copy_now(&value, word, sizeof value);
    return value;
}
