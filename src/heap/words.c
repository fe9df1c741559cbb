#include "heap/words.h"

#include "device/device.h"
#include "device/scratch.h"
#include "heap/kernels.h"

#include <string.h>

gw_status heap_signal(const struct heap *heap, enum signal signal, uint64_t *word, uint64_t value,
                      int32_t rank, gw_stream stream)
{
    static const int actions[] = {[SIGNAL_SET] = WORD_SET, [SIGNAL_ADD] = WORD_ADD};
    if (heap->memory != GW_MEMORY_HOST)
        return heap_launch_word(
            heap, (struct word_job){word, value, .actions = actions[signal], .rank = rank}, stream);
    /* A release would not cover the non-temporal stores of a large memcpy. */
    atomic_thread_fence(memory_order_seq_cst);
    if (signal == SIGNAL_SET)
        __atomic_store_n((uint64_t *)heap_peer(heap, word, rank), value, __ATOMIC_RELEASE);
    else if (signal == SIGNAL_ADD)
        __atomic_fetch_add((uint64_t *)heap_peer(heap, word, rank), value, __ATOMIC_RELEASE);
    return GW_OK;
}

static void wait_on_host(const uint64_t *word, uint64_t value, void (*idle)(unsigned *polls))
{
    for (unsigned polls = 0; __atomic_load_n(word, __ATOMIC_ACQUIRE) < value;)
        idle(&polls);
}

static gw_status poll_into(uint64_t *seen, const struct heap *heap, const uint64_t *word,
                           uint64_t value, void (*idle)(unsigned *polls))
{
    gw_stream stream = NULL;
    TRY(device_own_stream(heap->device, &stream));
    for (unsigned polls = 0;; idle(&polls)) {
        TRY(device_finish(gpu->copy(seen, word, sizeof *seen, stream), stream));
        if (*seen >= value)
            return GW_OK;
    }
}

gw_status heap_wait(const struct heap *heap, const uint64_t *word, uint64_t value,
                    const struct patience *patience)
{
    if (heap->memory == GW_MEMORY_HOST) {
        wait_on_host(word, value, patience->idle);
        return GW_OK;
    }
    if (patience->may_spin)
        return heap_launch_word(heap,
                                (struct word_job){(uint64_t *)word, value, .actions = WORD_WAIT},
                                patience->stream);
    struct scratch *seen = NULL;
    TRY(scratch_take(GW_MEMORY_PINNED, GW_DEVICE_AUTO, sizeof *word, &seen));
    gw_status status = poll_into((uint64_t *)seen->data, heap, word, value, patience->idle);
    scratch_give(&seen);
    return status;
}

static struct heap_post *post_of(const struct heap *heap, int32_t rank)
{
    return &((struct heap_header *)heap->host.peers[rank])->posts[heap->meetings % 2];
}

void heap_meet(struct heap *heap, int64_t *values, int32_t count, void (*idle)(unsigned *polls))
{
    uint64_t epoch = ++heap->meetings;
    struct heap_post *own = post_of(heap, heap->host.rank);
    for (int32_t i = 0; i < count; i++)
        own->values[i] = values[i];
    __atomic_store_n(&own->epoch, epoch, __ATOMIC_SEQ_CST);
    for (int32_t r = 0; r < heap->host.ranks; r++) {
        const struct heap_post *post = post_of(heap, r);
        wait_on_host(&post->epoch, epoch, idle);
        for (int32_t i = 0; i < count; i++)
            values[i] = MAX(values[i], post->values[i]);
    }
}

/* A count will do: a rank that is a barrier ahead proves that all have reached this one. */
gw_status heap_barrier(struct heap *heap, const int64_t key[HEAP_KEY_WORDS],
                       const struct patience *patience)
{
    struct word_job job = {((struct heap_header *)heap->context.base)->arrivals,
                           (heap->barriers + 1) * (uint64_t)heap->context.ranks,
                           .actions = WORD_ARRIVE | (key ? WORD_POST_KEY : 0)};
    int afterwards = key ? WORD_COMPARE_KEYS : 0;
    if (key)
        memcpy(job.key, key, sizeof job.key);
    if (patience->may_spin)
        job.actions |= WORD_WAIT | afterwards;
    TRY(heap_launch_word(heap, job, patience->stream));
    heap->barriers++;
    if (patience->may_spin)
        return GW_OK;
    TRY(heap_wait(heap, job.word, job.value, patience));
    job.actions = afterwards;
    return afterwards ? heap_launch_word(heap, job, patience->stream) : GW_OK;
}
