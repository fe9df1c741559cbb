/* Entry points for puts, gets, signals and barriers on a symmetric heap. */
#include "api/drive.h"
#include "api/heap.h"
#include "call/aliasing.h"
#include "call/views.h"
#include "driver/blocking.h"
#include "onesided/signal.h"

struct copy {
    const char *name;
    enum side remote_side;
    const gw_view *local, *remote;
    int32_t peer; /* on the node, or GW_PROC_NULL */
};

static gw_status find_peer(const struct symmetric *on, int32_t rank, int32_t *peer)
{
    *peer = rank;
    if (rank == GW_PROC_NULL)
        return GW_OK;
    TRY(heap_find_rank(on, rank, peer));
    if (*peer < 0)
        return fail(GW_ERR_UNSUPPORTED,
                    "rank %d is on another node, and one-sided calls work only within a node; "
                    "send it a message (gw_heap_address tells which ranks are here)",
                    rank);
    return GW_OK;
}

static gw_status check_copy(const struct symmetric *on, const struct operand *local,
                            const struct operand *remote)
{
    char texts[2][TYPE_TEXT];
    const struct layout *layout = &remote->layout;
    if (local->type != remote->type)
        return fail(GW_ERR_MISMATCH, "local holds elements of type %s but remote holds %s",
                    type_name(local->type, texts[0]), type_name(remote->type, texts[1]));
    if (local->layout.bytes != layout->bytes)
        return fail(
            GW_ERR_MISMATCH,
            "local holds %" PRId64 " elements but remote holds %" PRId64 "; they must be equal",
            local->layout.bytes / type_bytes(local->type), layout->bytes / type_bytes(local->type));
    if (layout->bytes == 0)
        return GW_OK;
    return heap_check_inside(on, "remote", layout->low, layout->high - layout->low);
}

static void move_to_peer(const struct heap *heap, int32_t peer, struct layout *layout)
{
    layout->origin = heap_peer(heap, layout->origin, peer);
    layout->low = heap_peer(heap, layout->low, peer);
    layout->high = heap_peer(heap, layout->high, peer);
    layout->base = layout->low;
    layout->memory = heap->memory;
    layout->device = heap->device;
}

static gw_status describe_copy(struct call *call, struct symmetric *on, struct copy copy)
{
    enum side local_side = copy.remote_side == SEND ? RECV : SEND;
    communicator_retain(on->comm);
    call->comm = on->comm;
    call->device = on->heap->device;
    TRY(view_resolve_one(call, local_side, copy.local, "local"));
    TRY(view_resolve_one(call, copy.remote_side, copy.remote, "remote"));
    struct operand *remote = call->sides[copy.remote_side].operands;
    TRY(check_copy(on, call->sides[local_side].operands, remote));
    if (copy.peer == GW_PROC_NULL || remote->layout.bytes == 0)
        return GW_OK;
    move_to_peer(on->heap, copy.peer, &remote->layout);
    if (aliasing_in_place(call))
        return GW_OK;
    for (enum side side = SEND; side < SIDES; side++)
        call_cut_one(&call->sides[side], 0, remote->layout.bytes);
    call->on_gpu = call->device != GW_DEVICE_AUTO;
    if (aliasing_check(call) == GW_OK)
        return GW_OK;
    return fail(GW_ERR_OVERLAP, "%s overlaps itself, or the view that is copied into it",
                local_side == RECV ? "local" : "remote");
}

/* The heap's memory needs no handle: freeing it, or using its room again, waits for the device. */
static gw_status queue_copy(const struct call *call, enum side local_side, gw_stream stream)
{
    if (!call->sides[local_side].operands->buffer)
        return status_within("local", views_require_buffers(call));
    return drive_copy(call->name, call, NULL, stream, NULL);
}

/* If the host has waited for `*stream`, that becomes GW_STREAM_NONE. */
static gw_status run_copy(struct transfer *transfer, struct symmetric *on, struct copy copy,
                          gw_stream *stream)
{
    struct call *call = &transfer->call;
    TRY(describe_copy(call, on, copy));
    if (call->sides[SEND].pieces.bytes == 0)
        return GW_OK;
    if (stream_is_real(*stream) && memory_on_gpu(call->sides[SEND].operands->layout.memory) &&
        memory_on_gpu(call->sides[RECV].operands->layout.memory))
        return queue_copy(call, copy.remote_side == SEND ? RECV : SEND, *stream);
    gw_stream given = *stream;
    *stream = GW_STREAM_NONE;
    return blocking_run(transfer, GW_OK, given, NULL);
}

static gw_status move(struct symmetric *on, struct copy copy, int32_t rank, gw_stream *stream)
{
    struct transfer transfer;
    int64_t room[ROOM_ON_STACK];
    TRY(find_peer(on, rank, &copy.peer));
    call_open(&transfer.call, copy.name, &operation_copy, room, COUNT_OF(room));
    gw_status status = run_copy(&transfer, on, copy, stream);
    call_close(&transfer.call);
    return status;
}

gw_status gw_put(const gw_view *local, const gw_view *remote, int32_t rank, gw_heap heap,
                 gw_stream stream)
{
    RETURN_ON_HEAP(heap, move(on, (struct copy){__func__, RECV, local, remote, 0}, rank, &stream));
}

gw_status gw_get(const gw_view *local, const gw_view *remote, int32_t rank, gw_heap heap,
                 gw_stream stream)
{
    RETURN_ON_HEAP(heap, move(on, (struct copy){__func__, SEND, local, remote, 0}, rank, &stream));
}

static gw_status check_word(const struct symmetric *on, const uint64_t *word)
{
    NEED(word);
    TRY(heap_check_inside(on, "word", word, sizeof *word));
    if ((uintptr_t)word % sizeof *word != 0)
        return fail(GW_ERR_ARGUMENT, "word is at %p, which is not a multiple of 8", (void *)word);
    return GW_OK;
}

static gw_status put_and_signal(struct symmetric *on, struct copy copy, enum signal signal,
                                uint64_t *word, uint64_t value, int32_t rank, gw_stream stream)
{
    int32_t peer = 0;
    TRY(check_word(on, word));
    TRY(find_peer(on, rank, &peer));
    if (copy.local || copy.remote)
        TRY(move(on, copy, rank, &stream));
    return peer == GW_PROC_NULL ? GW_OK : signal_send(on, signal, word, value, peer, stream);
}

gw_status gw_put_signal(const gw_view *local, const gw_view *remote, uint64_t *word, uint64_t value,
                        int32_t rank, gw_heap heap, gw_stream stream)
{
    RETURN_ON_HEAP(heap, put_and_signal(on, (struct copy){__func__, RECV, local, remote, 0},
                                        SIGNAL_SET, word, value, rank, stream));
}

gw_status gw_atomic_add(uint64_t *word, int64_t value, int32_t rank, gw_heap heap, gw_stream stream)
{
    RETURN_ON_HEAP(heap, put_and_signal(on, (struct copy){0}, SIGNAL_ADD, word, (uint64_t)value,
                                        rank, stream));
}

static gw_status wait_for(struct symmetric *on, const uint64_t *word, uint64_t value,
                          gw_stream stream)
{
    TRY(check_word(on, word));
    return signal_wait(on, word, value, stream);
}

gw_status gw_signal_wait(const uint64_t *word, uint64_t value, gw_heap heap, gw_stream stream)
{
    RETURN_ON_HEAP(heap, wait_for(on, word, value, stream));
}

gw_status gw_heap_fence(gw_heap heap, gw_stream stream)
{
    RETURN_ON_HEAP(heap, signal_send(on, SIGNAL_FENCE, NULL, 0, 0, stream));
}

gw_status gw_heap_barrier(gw_heap heap, gw_stream stream)
{
    RETURN_ON_HEAP(heap, signal_barrier(on, stream));
}
