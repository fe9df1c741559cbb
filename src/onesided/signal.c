#include "onesided/signal.h"

#include "device/capture.h"
#include "driver/blocking.h"
#include "driver/waiting.h"

struct word {
    enum { SEND_SIGNAL, AWAIT, BARRIER } action;
    enum signal signal;
    uint64_t *address;
    uint64_t value;
    int32_t rank;
};

static gw_status act(struct symmetric *symmetric, struct word word, const struct patience *patience)
{
    struct heap *heap = symmetric->heap;
    watch_step(word.action == AWAIT ? "waiting for a signal" : "waiting for the other ranks");
    if (word.action == SEND_SIGNAL)
        return heap_signal(heap, word.signal, word.address, word.value, word.rank,
                           patience->stream);
    if (word.action == AWAIT)
        return heap_wait(heap, word.address, word.value, patience);
    if (heap->memory == GW_MEMORY_HOST) {
        heap_meet(heap, NULL, 0, patience->idle);
        return GW_OK;
    }
    TRY(sequence_follow(&symmetric->sequence, heap->device, patience->stream));
    TRY(heap_barrier(heap, NULL, patience));
    return sequence_mark(&symmetric->sequence, heap->device, patience->stream);
}

static gw_status act_and_wait(struct symmetric *symmetric, struct word word)
{
    struct patience patience = {.idle = waiting_spin};
    if (word.action == BARRIER)
        TRY(sequence_follow(&symmetric->sequence, symmetric->heap->device, GW_STREAM_NONE));
    TRY(device_own_stream(symmetric->heap->device, &patience.stream));
    return device_finish(act(symmetric, word, &patience), patience.stream);
}

static gw_status run(struct symmetric *symmetric, struct word word, gw_stream stream)
{
    const struct heap *heap = symmetric->heap;
    gw_status status = GW_OK;
    if (heap->memory != GW_MEMORY_HOST && stream_is_real(stream)) {
        ON_DEVICE(status, heap->device, capture_check(stream));
        TRY(status);
        struct patience patience = {waiting_spin, stream, waiting_allows_spin()};
        /* Earlier work may yet clear the word. A barrier's count needs that work by itself. */
        if (word.action == AWAIT && !patience.may_spin)
            TRY(blocking_follow(heap->device, stream));
        ON_DEVICE(status, heap->device, act(symmetric, word, &patience));
        return status;
    }
    TRY(blocking_follow(heap->device, stream));
    if (heap->memory == GW_MEMORY_HOST)
        return act(symmetric, word, &(struct patience){.idle = waiting_spin});
    ON_DEVICE(status, heap->device, act_and_wait(symmetric, word));
    return status;
}

gw_status signal_send(struct symmetric *symmetric, enum signal signal, uint64_t *word,
                      uint64_t value, int32_t rank, gw_stream stream)
{
    return run(symmetric, (struct word){SEND_SIGNAL, signal, word, value, rank}, stream);
}

gw_status signal_wait(struct symmetric *symmetric, const uint64_t *word, uint64_t value,
                      gw_stream stream)
{
    return run(symmetric, (struct word){AWAIT, .address = (uint64_t *)word, .value = value},
               stream);
}

gw_status signal_barrier(struct symmetric *symmetric, gw_stream stream)
{
    struct communicator *comm = symmetric->comm;
    if (node_is_whole(&comm->team->node))
        return run(symmetric, (struct word){.action = BARRIER}, stream);
    TRY(communicator_check_alive(comm));
    TRY(blocking_follow(symmetric->heap->device, stream));
    waiting_flush(comm);
    communicator_begin_mpi(comm);
    gw_status status = group_agree(communicator_group(comm), &(int64_t){0}, 1);
    communicator_end_mpi(comm);
    return status;
}
