#include "engine/transfer.h"

#include "device/capture.h"
#include "engine/coding.h"
#include "engine/hold.h"
#include "engine/reduction.h"
#include "engine/wire.h"
#include "mpi/ipc.h"

#include <string.h>

void transfer_open(struct transfer *transfer, struct call *call)
{
    transfer->call = call;
    transfer->block = call->block;
    transfer->device = call->device;
    transfer->event = NULL;
    transfer->busy = transfer->claims = transfer->borrows = transfer->steps_aside = false;
    transfer->poll_failed = false;
    transfer->must_stage = NULL;
    transfer->limit = NULL;
    transfer->work = NULL;
    transfer->posted = &transfer->one_posted;
    transfer->posted_count = 0;
    for (enum side side = SEND; side < SIDES; side++)
        transfer->sides[side] = (struct transfer_side){.pieces = call->sides[side].pieces};
}

static gw_status choose_routes(struct transfer *transfer)
{
    if (transfer->call->operation == &operation_copy) {
        route_copy(transfer->call, &transfer->sides[SEND].route, &transfer->sides[RECV].route);
        return GW_OK;
    }
    for (enum side side = SEND; side < SIDES; side++) {
        struct transfer_side *own = &transfer->sides[side];
        TRY(route_choose(transfer->call, side, &own->pieces, transfer->must_stage, &own->route));
    }
    return GW_OK;
}

gw_status transfer_route(struct transfer *transfer)
{
    const struct route *send = &transfer->sides[SEND].route;
    const struct route *recv = &transfer->sides[RECV].route;
    TRY(choose_routes(transfer));
    /* One fold reads one wire and writes the other. Each side has asked the runtime by itself. */
    if (transfer->call->protocol != GW_PROTOCOL_EXCHANGE || send->kind == GW_ROUTE_NONE ||
        recv->kind == GW_ROUTE_NONE || route_wire_on_gpu(send) == route_wire_on_gpu(recv))
        return GW_OK;
    transfer->must_stage = "the other view is staged";
    return choose_routes(transfer);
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

/*
 * In the reverse order of taking, so that the next call gets the same block for each side. A
 * receive into lines that the peer has just read is slow, and only packing can hide that.
 */
static void give_scratch(struct transfer *transfer)
{
    if (transfer->work)
        scratch_give(&transfer->work);
    for (int i = SIDES - 1; i >= 0; i--) {
        struct transfer_side *side = &transfer->sides[i];
        if (transfer->borrows)
            side->host = side->device = NULL;
        if (uses_scratch(side)) {
            scratch_give(&side->host);
            scratch_give(&side->device);
            table_release(&side->table);
        }
    }
}

gw_status transfer_reroute(struct transfer *transfer)
{
    give_scratch(transfer);
    return transfer_route(transfer);
}

gw_status transfer_claim(struct transfer *transfer)
{
    static const char reason[] = "an enqueued call holds a stream";
    if (transfer->must_stage == reason) {
        transfer->must_stage = NULL;
        TRY(transfer_reroute(transfer));
    }
    if (transfer->call->on_gpu || (!route_wire_on_gpu(&transfer->sides[SEND].route) &&
                                   !route_wire_on_gpu(&transfer->sides[RECV].route)))
        return GW_OK;
    if ((transfer->claims = hold_forbid()))
        return GW_OK;
    transfer->must_stage = reason;
    return transfer_reroute(transfer);
}

bool transfer_needs_scratch(const struct transfer *transfer)
{
    return uses_scratch(&transfer->sides[SEND]) || uses_scratch(&transfer->sides[RECV]) ||
           coding_applies(transfer->call);
}

bool transfer_can_start_early(const struct transfer *transfer)
{
    return transfer->sides[SEND].route.kind == GW_ROUTE_NONE &&
           uses_scratch(&transfer->sides[RECV]) && transfer->call->shortcut_count == 0;
}

static bool gpu_may_touch(const struct call *call)
{
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++)
            if (side->operands[i].layout.memory != GW_MEMORY_HOST)
                return true;
    return call->device != GW_DEVICE_AUTO || device_may_touch_host();
}

gw_status transfer_resolve_stream(struct transfer *transfer, gw_stream *stream)
{
    transfer->device = transfer->call->device;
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
    gw_status status = GW_OK;
    bool all = *stream == GW_STREAM_ALL;
    ON_DEVICE(status, transfer->device, all ? gpu->synchronize() : capture_check(*stream));
    if (all)
        *stream = GW_STREAM_NONE;
    return status;
}

/*
 * A reduction in place has one wire. It must reach MPI as MPI_IN_PLACE whatever this rank's route,
 * because Open MPI chooses its algorithm by that.
 */
static bool shares_wire(const struct call *call)
{
    return call->in_place && call->op != OP_NONE && !reduction_needs_two_buffers(call);
}

/* A copy has one wire too: either view, if that is direct, or else the send side's scratch. */
static char *wire_of_copy(const struct transfer *transfer, enum side which)
{
    const struct transfer_side *recv = &transfer->sides[RECV];
    if (which == RECV)
        return transfer->sides[SEND].wire;
    return uses_scratch(recv) ? NULL : pieces_contiguous(&recv->pieces);
}

/*
 * One block needs no packing to be staged, unless it is managed. To HIP 7 that would be a copy
 * within the host, which makes the caller wait for the stream even if the stream is held.
 */
static bool stages_in_one_copy(const struct pieces *pieces)
{
    struct piece piece;
    return pieces_contiguous(pieces) && pieces_next(pieces, true, &(int32_t){0}, &piece) &&
           piece.layout->memory != GW_MEMORY_MANAGED;
}

/* Scratch is taken once, and serves every later chunk, none of which is larger. */
static gw_status find_wire(struct transfer *transfer, enum side which)
{
    /* MPIs refuse null and aliased buffers even where nothing is read or written. */
    static _Alignas(max_align_t) char unused[SIDES][sizeof(max_align_t)];
    const struct call *call = transfer->call;
    struct transfer_side *side = &transfer->sides[which];
    gw_route route = side->route.kind;
    if (side->route.as_vector) {
        side->wire = side->pieces.items->layout->origin;
        return GW_OK;
    }
    if (!uses_scratch(side)) {
        side->wire = route == GW_ROUTE_DIRECT ? route_direct_address(call, which, &side->pieces)
                                              : unused[which];
        return GW_OK;
    }
    if (which == RECV && shares_wire(call)) {
        side->wire = transfer->sides[SEND].wire;
        return GW_OK;
    }
    char *given = call->operation == &operation_copy ? wire_of_copy(transfer, which) : NULL;
    bool staged = route == GW_ROUTE_STAGED;
    bool on_gpu = side->route.on_gpu;
    if (!side->host && !given && (staged || !on_gpu))
        TRY(scratch_take(on_gpu || call->on_gpu ? GW_MEMORY_PINNED : GW_MEMORY_HOST, GW_DEVICE_AUTO,
                         side->pieces.bytes, &side->host));
    if (!side->device && on_gpu && (staged ? !stages_in_one_copy(&side->pieces) : !given))
        TRY(scratch_take(GW_MEMORY_DEVICE, transfer->device, side->pieces.bytes, &side->device));
    side->wire = given ? given : (staged || !on_gpu ? side->host : side->device)->data;
    return on_gpu ? pack_prepare(&side->pieces, &side->table) : GW_OK;
}

static gw_status take_scratch(struct transfer *transfer)
{
    TRY(find_wire(transfer, SEND));
    TRY(find_wire(transfer, RECV));
    if (transfer->call->protocol == GW_PROTOCOL_EXCHANGE)
        return wire_exchange_prepare(transfer);
    return coding_applies(transfer->call) ? coding_prepare(transfer) : GW_OK;
}

/* Freeing idle blocks waits for the whole device, so it is the last resort. */
static gw_status take_scratch_or_trim(struct transfer *transfer)
{
    gw_status status = take_scratch(transfer);
    if (status != GW_ERR_NO_MEMORY || holds_exist())
        return status;
    tables_sweep();
    return scratch_trim() == GW_OK ? take_scratch(transfer) : status;
}

/* Why MPI may not have the device scratch that it is to be given, or null. */
static gw_status admit_scratch(const struct transfer *transfer, const char **objection)
{
    const struct call *call = transfer->call;
    if (call->on_gpu || call->operation == &operation_copy)
        return GW_OK;
    for (const struct transfer_side *side = transfer->sides; side < transfer->sides + SIDES; side++)
        if (side->route.kind == GW_ROUTE_PACKED && side->device && !*objection)
            TRY(ipc_admit(side->wire, objection));
    if (transfer->work && route_wire_on_gpu(&transfer->sides[SEND].route) && !*objection &&
        call->protocol == GW_PROTOCOL_EXCHANGE)
        TRY(ipc_admit(transfer->work->data, objection));
    return GW_OK;
}

static gw_status prepare(struct transfer *transfer)
{
    const char *objection = NULL;
    TRY(take_scratch_or_trim(transfer));
    TRY(admit_scratch(transfer, &objection));
    if (!objection)
        return GW_OK;
    transfer->must_stage = objection;
    TRY(transfer_reroute(transfer));
    transfer_report(transfer);
    return take_scratch_or_trim(transfer);
}

gw_status transfer_prepare(struct transfer *transfer)
{
    gw_status status = GW_OK;
    ON_DEVICE(status, transfer->device, prepare(transfer));
    return status;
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
        if (!more || (piece.at != to && side->route.on_host)) {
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

static gw_status move(struct transfer *transfer, enum side which, const struct pieces *pieces,
                      char *packed, gw_stream stream)
{
    struct table_user *table = &transfer->sides[which].table;
    if (which == RECV && transfer->limit)
        return pack_device_limited(pieces, packed, transfer->limit, stream, table);
    return pack_device(pieces, packed, which == SEND ? PACK : UNPACK, stream, table);
}

gw_status transfer_queue(struct transfer *transfer, enum side which, int64_t bytes,
                         gw_stream stream)
{
    const struct transfer_side *side = &transfer->sides[shares_wire(transfer->call) ? SEND : which];
    struct pieces pieces = {side->pieces.items, side->pieces.count, bytes};
    if (!uses_gpu(side) || (which == RECV && transfer->call->keeps_recv))
        return GW_OK;
    if (side->route.kind == GW_ROUTE_PACKED || !side->device)
        return move(transfer, which, &pieces, side->wire, stream);
    if (which == RECV)
        TRY(stage(side, &pieces, UNPACK, stream));
    TRY(move(transfer, which, &pieces, side->device->data, stream));
    return which == SEND ? stage(side, &pieces, PACK, stream) : GW_OK;
}

gw_status transfer_mark(struct transfer *transfer, gw_stream stream)
{
    if (!transfer->event)
        TRY(event_take(transfer->device, &transfer->event));
    TRY(gpu->event_record(transfer->event->handle, stream));
    transfer->busy = true;
    return GW_OK;
}

gw_status transfer_abandon(const struct transfer *transfer, gw_stream stream, gw_status status)
{
    char message[MESSAGE_CAPACITY];
    memcpy(message, status_message(), sizeof message);
    gpu->stream_synchronize(stream);
    return fail(status, "%s (on device %d, which the stream must belong to)", message,
                transfer->device);
}

static gw_status queue_and_mark(struct transfer *transfer, enum side which, int64_t bytes,
                                gw_stream stream)
{
    if (stream == GW_STREAM_NONE)
        TRY(device_own_stream(transfer->device, &stream));
    gw_status status = transfer_queue(transfer, which, bytes, stream);
    if (status == GW_OK)
        status = transfer_mark(transfer, stream);
    return status == GW_OK ? GW_OK : transfer_abandon(transfer, stream, status);
}

static gw_status begin(struct transfer *transfer, gw_stream stream, bool gate)
{
    TRY(prepare(transfer));
    /* If the previous chunk is still being unpacked, its event is moved up to cover that too. */
    if (gate || transfer->busy || uses_gpu(&transfer->sides[SEND]))
        return queue_and_mark(transfer, SEND, transfer->sides[SEND].pieces.bytes, stream);
    return GW_OK;
}

gw_status transfer_begin(struct transfer *transfer, gw_stream stream, bool gate)
{
    gate &= stream != GW_STREAM_NONE;
    if (!gate && transfer->device == GW_DEVICE_AUTO)
        return prepare(transfer);
    gw_status status = GW_OK;
    ON_DEVICE(status, transfer->device, begin(transfer, stream, gate));
    return status;
}

void transfer_load(struct transfer *transfer)
{
    const struct transfer_side *side = &transfer->sides[SEND];
    if (uses_scratch(side) && side->route.on_host)
        pack_host(&side->pieces, side->wire, PACK);
    const struct call *call = transfer->call;
    for (int32_t i = 0; i < call->shortcut_count; i++)
        pack_host_across(&call->sides[RECV].operands[call->shortcuts[i][RECV]].layout,
                         &call->sides[SEND].operands[call->shortcuts[i][SEND]].layout);
}

void transfer_store_host(struct transfer *transfer, int64_t bytes)
{
    const struct transfer_side *side = &transfer->sides[RECV];
    if (uses_scratch(side) && side->route.on_host && !transfer->call->keeps_recv)
        pack_host(&(struct pieces){side->pieces.items, side->pieces.count, bytes}, side->wire,
                  UNPACK);
}

gw_status transfer_store(struct transfer *transfer, int64_t bytes, gw_stream stream)
{
    gw_status status = GW_OK;
    transfer_store_host(transfer, bytes);
    if (uses_gpu(&transfer->sides[RECV]))
        ON_DEVICE(status, transfer->device, queue_and_mark(transfer, RECV, bytes, stream));
    return status;
}

gw_status transfer_poll(struct transfer *transfer, bool wait)
{
    if (!transfer->busy)
        return GW_OK;
    bool done = wait;
    gw_status status = wait ? gpu->event_synchronize(transfer->event->handle)
                            : gpu->event_query(transfer->event->handle, &done);
    /* The work may still be using scratch. Only a device that fails twice is taken for dead. */
    transfer->busy = status == GW_OK ? !done : !transfer->poll_failed;
    transfer->poll_failed = status != GW_OK && transfer->busy;
    return status;
}

void transfer_rest(struct transfer *transfer)
{
    while (transfer->busy)
        transfer_poll(transfer, true);
    if (transfer->event)
        event_give(transfer->event);
    if (transfer->claims)
        hold_allow();
    transfer->event = NULL;
    transfer->claims = false;
}

void transfer_close(struct transfer *transfer)
{
    transfer_rest(transfer);
    give_scratch(transfer);
}
