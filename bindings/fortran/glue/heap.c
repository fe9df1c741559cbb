/* The symmetric heap, and its one-sided calls. Its allocations are made in allocate.c. */
#include "array.h"

_Static_assert(sizeof(gw_heap_context) == 64, "the module's gw_heap_context must have C's fields");

void gwf_heap_create(const Descriptor *comm, gw_memory memory, const Descriptor *bytes,
                     gw_heap *heap, STAT)
{
    Call call;
    call_begin(&call, "gw_heap_create", comm, NULL);
    const int64_t size = call_integer(&call, "bytes", bytes);
    *heap = GW_NULL;
    RUN(&call, gw_heap_create(call.comm, memory, size, heap));
    call_end(&call, stat, errmsg);
}

void gwf_heap_address(const gw_heap *heap, const Descriptor *local, int32_t rank, void **address,
                      STAT)
{
    *address = NULL;
    Call call;
    call_begin(&call, "gw_heap_address", NULL, NULL);
    const void *own = array_address(&call, "local", local);
    RUN(&call, gw_heap_address(*heap, own, rank, address));
    call_end(&call, stat, errmsg);
}

void gwf_heap_get_context(const gw_heap *heap, gw_heap_context *context, STAT)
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
}

void gwf_put(const Descriptor *local, const Descriptor *remote, int32_t rank, const gw_heap *heap,
             TRAILING, const Descriptor *count)
{
    Call call;
    Copy copy;
    call_begin(&call, "gw_put", NULL, stream);
    read_copy(&call, local, remote, count, &copy);
    RUN(&call, gw_put(copy.local, copy.remote, rank, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_get(const Descriptor *local, const Descriptor *remote, int32_t rank, const gw_heap *heap,
             TRAILING, const Descriptor *count)
{
    Call call;
    Copy copy;
    call_begin(&call, "gw_get", NULL, stream);
    read_copy(&call, local, remote, count, &copy);
    RUN(&call, gw_get(copy.local, copy.remote, rank, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_put_signal(const Descriptor *local, const Descriptor *remote, uint64_t *word,
                    const Descriptor *value, int32_t rank, const gw_heap *heap, TRAILING,
                    const Descriptor *count)
{
    Call call;
    Copy copy;
    call_begin(&call, "gw_put_signal", NULL, stream);
    copy.local = copy.remote = NULL;
    if (local || remote)
        read_copy(&call, local, remote, count, &copy);
    const uint64_t signal = (uint64_t)call_natural(&call, "value", value);
    RUN(&call, gw_put_signal(copy.local, copy.remote, word, signal, rank, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_atomic_add(uint64_t *word, const Descriptor *value, int32_t rank, const gw_heap *heap,
                    TRAILING)
{
    Call call;
    call_begin(&call, "gw_atomic_add", NULL, stream);
    const int64_t amount = call_integer(&call, "value", value);
    RUN(&call, gw_atomic_add(word, amount, rank, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_signal_wait(const uint64_t *word, const Descriptor *value, const gw_heap *heap, TRAILING)
{
    Call call;
    call_begin(&call, "gw_signal_wait", NULL, stream);
    const uint64_t least = (uint64_t)call_natural(&call, "value", value);
    RUN(&call, gw_signal_wait(word, least, *heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_heap_fence(const gw_heap *heap, TRAILING)
{
    Call call;
    call_begin(&call, "gw_heap_fence", NULL, stream);
    RUN(&call, gw_heap_fence(*heap, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_heap_barrier(const gw_heap *heap, TRAILING)
{
    Call call;
    call_begin(&call, "gw_heap_barrier", NULL, stream);
    RUN(&call, gw_heap_barrier(*heap, call.stream));
    call_end(&call, stat, errmsg);
}
