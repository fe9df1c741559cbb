#include "engine/transfer.h"

#include <string.h>

void transfer_open(struct transfer *transfer, struct call *call)
{
    transfer->call = call;
    transfer->block = call->block;
    transfer->device = call->device;
    transfer->event = NULL;
    transfer->busy = false;
    for (enum side side = SEND; side < SIDES; side++)
        transfer->sides[side] = (struct transfer_side){.pieces = call->sides[side].pieces};
}

gw_status transfer_route(struct transfer *transfer)
{
    for (enum side side = SEND; side < SIDES; side++) {
        struct transfer_side *own = &transfer->sides[side];
        TRY(route_choose(transfer->call, side, &own->pieces, &own->route));
    }
    return GW_OK;
}

void transfer_report(const struct transfer *transfer)
{
    for (enum side side = SEND; side < SIDES; side++)
        route_report(transfer->call, side, &transfer->sides[side].route);
}

static bool uses_scratch(const struct transfer_side *side)
{
    return side->route.kind >= GW_ROUTE_PACKED;
}

static bool uses_gpu(const struct transfer_side *side)
{
    return uses_scratch(side) && side->route.on_gpu;
}

bool transfer_needs_scratch(const struct transfer *transfer)
{
    return uses_scratch(&transfer->sides[SEND]) || uses_scratch(&transfer->sides[RECV]);
}

bool transfer_can_start_early(const struct transfer *transfer)
{
    return transfer->sides[SEND].route.kind == GW_ROUTE_NONE &&
           uses_scratch(&transfer->sides[RECV]);
}

static bool gpu_may_touch(const struct call *call)
{
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++)
            if (side->operands[i].layout.memory != GW_MEMORY_HOST)
                return true;
    return false;
}

gw_status transfer_resolve_stream(struct transfer *transfer, gw_stream *stream)
{
    if (*stream == GW_STREAM_ALL && !gpu_may_touch(transfer->call))
        *stream = GW_STREAM_NONE;
    if (*stream == GW_STREAM_NONE)
        return GW_OK;

    if (transfer->device == GW_DEVICE_AUTO) {
        int32_t count = 0;
        TRY(device_find(false, &count));
        if (count == 0 && *stream && *stream != GW_STREAM_ALL)
            return fail(GW_ERR_NO_DEVICE,
                        "stream is %p, but the process has no device; pass GW_STREAM_NONE",
                        *stream);
        if (count == 0) {
            *stream = GW_STREAM_NONE;
            return GW_OK;
        }
        TRY(gpu->get_device(&transfer->device));
    }
    if (*stream != GW_STREAM_ALL)
        return GW_OK;

    *stream = GW_STREAM_NONE;
    int32_t previous = 0;
    gw_status status = device_enter(transfer->device, &previous);
    if (status == GW_OK)
        status = gpu->synchronize();
    device_leave(previous);
    return status;
}

/* Whether the GPU's share of a staged side is one block, which needs no packing to be copied. */
static bool stages_in_place(const struct transfer_side *side)
{
    return side->route.kind == GW_ROUTE_STAGED && pieces_contiguous(&side->pieces);
}

/* Scratch is taken once, and serves every later chunk, none of which is larger. */
static gw_status find_wire(struct transfer *transfer, enum side which)
{
    /* MPIs refuse null and aliased buffers even where nothing is read or written. */
    static _Alignas(max_align_t) char unused[SIDES][sizeof(max_align_t)];
    struct transfer_side *side = &transfer->sides[which];
    gw_route route = side->route.kind;
    if (!uses_scratch(side)) {
        side->wire = route == GW_ROUTE_DIRECT
                         ? route_direct_address(transfer->call, which, &side->pieces)
                         : unused[which];
        return GW_OK;
    }
    bool wire_on_gpu = route == GW_ROUTE_PACKED && side->route.on_gpu;
    if (!side->host && !wire_on_gpu)
        TRY(scratch_take(side->route.on_gpu ? GW_MEMORY_PINNED : GW_MEMORY_HOST, GW_DEVICE_AUTO,
                         side->pieces.bytes, &side->host));
    if (!side->device && side->route.on_gpu && !stages_in_place(side))
        TRY(scratch_take(GW_MEMORY_DEVICE, transfer->device, side->pieces.bytes, &side->device));
    side->wire = wire_on_gpu ? side->device->data : side->host->data;
    return GW_OK;
}

/* Copy between device scratch and pinned scratch: once, unless host pieces lie in between. */
static gw_status stage(const struct transfer_side *side, const struct pieces *pieces,
                       enum direction direction, gw_stream stream)
{
    int64_t from = 0;
    int64_t to = 0;
    struct piece piece;
    for (int32_t cursor = 0;;) {
        bool more = pieces_next(pieces, true, &cursor, &piece);
        if (!more || piece.at != to) {
            if (to > from)
                TRY(pack_copy(side->device->data + from, side->wire + from, to - from, direction,
                              stream));
            if (!more)
                return GW_OK;
            from = piece.at;
        }
        to = piece.at + piece.bytes;
    }
}

/* Queue the GPU's share of moving the first `bytes` of a side to the wire, or from it. */
static gw_status queue(struct transfer_side *side, int64_t bytes, enum direction direction,
                       gw_stream stream)
{
    struct pieces pieces = {side->pieces.items, side->pieces.count, bytes};
    if (side->route.kind == GW_ROUTE_PACKED || !side->device)
        return pack_device(&pieces, side->wire, direction, stream, &side->table);
    if (direction == UNPACK)
        TRY(stage(side, &pieces, direction, stream));
    TRY(pack_device(&pieces, side->device->data, direction, stream, &side->table));
    return direction == PACK ? stage(side, &pieces, direction, stream) : GW_OK;
}

/* Queue the work of one side, if it has any, and the event. The transfer's device is current. */
static gw_status queue_and_mark(struct transfer *transfer, enum side which, int64_t bytes,
                                gw_stream stream)
{
    struct transfer_side *side = &transfer->sides[which];
    if (stream == GW_STREAM_NONE)
        TRY(device_own_stream(transfer->device, &stream));
    if (!transfer->event)
        TRY(event_take(transfer->device, &transfer->event));

    gw_status status =
        uses_gpu(side) ? queue(side, bytes, which == SEND ? PACK : UNPACK, stream) : GW_OK;
    if (status == GW_OK)
        status = gpu->event_record(transfer->event->handle, stream);
    if (status == GW_OK) {
        transfer->busy = true;
        return GW_OK;
    }
    /* Part of the work may be queued, and its scratch is about to be given back. */
    char message[MESSAGE_CAPACITY];
    memcpy(message, status_message(), sizeof message);
    gpu->stream_synchronize(stream);
    return fail(status, "%s (on device %d, which the stream must belong to)", message,
                transfer->device);
}

static gw_status begin(struct transfer *transfer, gw_stream stream, bool gate)
{
    TRY(find_wire(transfer, SEND));
    TRY(find_wire(transfer, RECV));
    /* If the previous chunk is still being unpacked, its event is moved up to cover that too. */
    if (gate || transfer->busy || uses_gpu(&transfer->sides[SEND]))
        return queue_and_mark(transfer, SEND, transfer->sides[SEND].pieces.bytes, stream);
    return GW_OK;
}

gw_status transfer_begin(struct transfer *transfer, gw_stream stream, bool gate)
{
    gate &= stream != GW_STREAM_NONE;
    if (transfer->device == GW_DEVICE_AUTO || !(gate || transfer_needs_scratch(transfer)))
        return begin(transfer, stream, false);
    int32_t previous = 0;
    gw_status status = device_enter(transfer->device, &previous);
    if (status == GW_OK)
        status = begin(transfer, stream, gate);
    device_leave(previous);
    return status;
}

void transfer_load(struct transfer *transfer)
{
    const struct transfer_side *side = &transfer->sides[SEND];
    if (uses_scratch(side) && side->route.on_host)
        pack_host(&side->pieces, side->wire, PACK);
}

gw_status transfer_store(struct transfer *transfer, int64_t bytes, gw_stream stream)
{
    const struct transfer_side *side = &transfer->sides[RECV];
    if (!uses_scratch(side))
        return GW_OK;
    if (transfer->call->keeps_recv)
        bytes = 0;
    if (side->route.on_host)
        pack_host(&(struct pieces){side->pieces.items, side->pieces.count, bytes}, side->wire,
                  UNPACK);
    if (!side->route.on_gpu)
        return GW_OK;

    int32_t previous = 0;
    gw_status status = device_enter(transfer->device, &previous);
    if (status == GW_OK)
        status = queue_and_mark(transfer, RECV, bytes, stream);
    device_leave(previous);
    return status;
}

gw_status transfer_poll(struct transfer *transfer, bool wait)
{
    if (!transfer->busy)
        return GW_OK;
    bool done = wait;
    gw_status status = wait ? gpu->event_synchronize(transfer->event->handle)
                            : gpu->event_query(transfer->event->handle, &done);
    transfer->busy = status == GW_OK && !done;
    return status;
}

void transfer_close(struct transfer *transfer)
{
    transfer_poll(transfer, true);
    if (transfer->event)
        event_give(transfer->event);
    transfer->event = NULL;
    for (struct transfer_side *side = transfer->sides; side < transfer->sides + SIDES; side++)
        if (uses_scratch(side)) {
            scratch_give(&side->host);
            scratch_give(&side->device);
            scratch_give(&side->table);
        }
}
