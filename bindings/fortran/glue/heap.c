/* The symmetric heap, and its one-sided calls. Its allocations are made in allocate.c. */
#include "array.h"

_Static_assert(sizeof(gw_heap_context) == 64, "the module's gw_heap_context must have C's fields");

void gwf2_heap_create(const Descriptor *comm, const Descriptor *memory, const Descriptor *bytes,
                      gw_heap *heap, STAT)
{
    Call call;
    call_begin(&call, "gw_heap_create", comm, NULL);
    const int32_t kind = call_int(&call, "memory", memory);
    const int64_t size = call_integer(&call, "bytes", bytes);
    *heap = GW_NULL;
    RUN_TOGETHER(&call, gw_heap_create(call.comm, kind, size, heap),
                 gw_heap_create(call.comm, GW_MEMORY_HOST, -1, heap));
    call_end(&call, stat, errmsg);
}

void gwf2_heap_address(const gw_heap *heap, const Descriptor *local, const Descriptor *rank,
                       void **address, STAT)
{
    *address = NULL;
    Call call;
    call_begin(&call, "gw_heap_address", NULL, NULL);
    const void *own = array_address(&call, "local", local);
    const int32_t peer = call_peer(&call, "rank", rank);
    RUN(&call, gw_heap_address(*heap, own, peer, address));
    call_end(&call, stat, errmsg);
}

void gwf2_heap_get_context(const gw_heap *heap, gw_heap_context *context, STAT)
{
    *context = (gw_heap_context){.size = sizeof *context};
    FORWARD(gw_heap_get_context, *heap, context);
}

typedef struct Copy {
    const gw_view *local, *remote;
    Array arrays[2];
} Copy;

static void read_copy(Call *call, const Descriptor *local, const Descriptor *remote,
                      const Descriptor *count, Copy *copy)
{
    copy->remote = array_counted(call, "remote", remote, count, &copy->arrays[0]);
    if (call->stream != GW_STREAM_ALL && call->stream != GW_STREAM_NONE)
        call_set_mode(call, MODE_ENQUEUED, NULL); /* the copy may be queued */
    copy->local = array_counted(call, "local", local, count, &copy->arrays[1]);
    array_match(call, &copy->arrays[0], &copy->arrays[1]);
}

void gwf2_put(const Descriptor *local, const Descriptor *remote, const Descriptor *rank,
              const gw_heap *heap, TRAILING, const Descriptor *count)
{
    Call call;
    Copy copy;
    call_begin(&call, "gw_put", NULL, stream);
    read_copy(&call, local, remote, count, &copy);
    const int32_t peer = call_peer(&call, "rank", rank);
    RUN(&call, gw_put(copy.local, copy.remote, peer, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_get(const Descriptor *local, const Descriptor *remote, const Descriptor *rank,
              const gw_heap *heap, TRAILING, const Descriptor *count)
{
    Call call;
    Copy copy;
    call_begin(&call, "gw_get", NULL, stream);
    read_copy(&call, local, remote, count, &copy);
    const int32_t peer = call_peer(&call, "rank", rank);
    RUN(&call, gw_get(copy.local, copy.remote, peer, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_put_signal(const Descriptor *local, const Descriptor *remote, uint64_t *word,
                     const Descriptor *value, const Descriptor *rank, const gw_heap *heap, TRAILING,
                     const Descriptor *count)
{
    Call call;
    Copy copy;
    call_begin(&call, "gw_put_signal", NULL, stream);
    copy.local = copy.remote = NULL;
    if (local || remote)
        read_copy(&call, local, remote, count, &copy);
    const uint64_t signal = (uint64_t)call_natural(&call, "value", value);
    const int32_t peer = call_peer(&call, "rank", rank);
    RUN(&call, gw_put_signal(copy.local, copy.remote, word, signal, peer, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_atomic_add(uint64_t *word, const Descriptor *value, const Descriptor *rank,
                     const gw_heap *heap, TRAILING)
{
    Call call;
    call_begin(&call, "gw_atomic_add", NULL, stream);
    const int64_t amount = call_integer(&call, "value", value);
    const int32_t peer = call_peer(&call, "rank", rank);
    RUN(&call, gw_atomic_add(word, amount, peer, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_signal_wait(const uint64_t *word, const Descriptor *value, const gw_heap *heap, TRAILING)
{
    Call call;
    call_begin(&call, "gw_signal_wait", NULL, stream);
    const uint64_t least = (uint64_t)call_natural(&call, "value", value);
    RUN(&call, gw_signal_wait(word, least, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_heap_fence(const gw_heap *heap, TRAILING)
{
    Call call;
    call_begin(&call, "gw_heap_fence", NULL, stream);
    RUN(&call, gw_heap_fence(*heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_heap_barrier(const gw_heap *heap, TRAILING)
{
    Call call;
    call_begin(&call, "gw_heap_barrier", NULL, stream);
    RUN(&call, gw_heap_barrier(*heap, call.stream));
    call_end(&call, stat, errmsg);
}
