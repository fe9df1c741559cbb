#include "protocol/conversion.h"

#include "protocol/reduction.h"
#include "reduce/frame.h"
#include "reduce/loops.h"

/* From what all ranks know, so that they agree. */
static struct framing framing_of(const struct call *call)
{
    const struct pieces *pieces = &call->sides[SEND].pieces;
    int64_t longest = call->block;
    for (int32_t i = 0; pieces->count > 1 && i < pieces->count; i++)
        longest = MAX(longest, pieces->items[i].bytes);
    return frame_choose(type_bytes(call->type), longest);
}

struct unit conversion_unit(const struct call *call)
{
    if (call->op != OP_USER)
        return (struct unit){type_bytes(call->type), type_bytes(type_computed(call->type))};
    struct framing framing = framing_of(call);
    return (struct unit){framing.payload, framing.stride};
}

/* A frame must not hold elements for two ranks. */
static int32_t block_count(const struct transfer *transfer)
{
    return transfer->call.operation->class == CLASS_REDUCE_SCATTER ? transfer->call.comm->size : 1;
}

gw_status conversion_prepare(struct transfer *transfer)
{
    if (transfer->workspace->work)
        return GW_OK;
    struct unit unit = conversion_unit(&transfer->call);
    int64_t units = 0;
    for (int32_t r = 0; r < block_count(transfer); r++)
        units += unit_count(unit, send_block(&transfer->call, r));
    int64_t copies = route_needs_two_wires(&transfer->call) ? 2 : 1;
    return scratch_take(GW_MEMORY_HOST, GW_DEVICE_AUTO, copies * units * unit.in_mpi,
                        &transfer->workspace->work);
}

char *conversion_result(const struct transfer *transfer)
{
    bool apart = route_needs_two_wires(&transfer->call);
    return transfer->workspace->work->data + (apart ? transfer->workspace->work->bytes / 2 : 0);
}

void conversion_encode(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    const char *from = transfer->routes[SEND].wire;
    char *converted = transfer->workspace->work->data;
    if (call->op != OP_USER) {
        loops_best()->widen[type_half(call->type)](
            converted, from, type_units(call->type, call->sides[SEND].pieces.bytes));
        return;
    }
    struct framing framing = framing_of(call);
    transfer->workspace->failures_before = call->user->failures;
    for (int32_t r = 0; r < block_count(transfer); from += send_block(&transfer->call, r++))
        converted = frame_write(&framing, converted, from, send_block(&transfer->call, r));
}

gw_status conversion_decode(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    char *to = transfer->routes[RECV].wire;
    int64_t bytes = call->keeps_recv ? 0 : call->sides[RECV].pieces.bytes;
    if (call->op != OP_USER) {
        loops_best()->narrow[type_half(call->type)](to, conversion_result(transfer),
                                                    type_units(call->type, bytes));
        return GW_OK;
    }
    /* A rank that gets no result still reports this call's failure in its own process. */
    struct framing framing = framing_of(call);
    bool fine = bytes > 0 ? frame_read(&framing, conversion_result(transfer), to, bytes)
                          : call->posted_whole ||
                                call->user->failures == transfer->workspace->failures_before;
    return fine ? GW_OK : reduction_failure();
}
