#include "engine/coding.h"

#include "engine/reduction.h"
#include "reduce/frame.h"
#include "reduce/loops.h"

/* From the whole call, so that all ranks and all chunks agree. */
static struct framing framing_of(const struct call *call)
{
    const struct pieces *pieces = &call->sides[SEND].pieces;
    int64_t longest = call->block;
    for (int32_t i = 0; pieces->count > 1 && i < pieces->count; i++)
        longest = MAX(longest, pieces->items[i].bytes);
    return frame_choose(type_bytes(call->type), longest);
}

struct unit coding_unit(const struct transfer *transfer)
{
    const struct call *call = transfer->call;
    if (call->op == OP_NONE)
        return (struct unit){type_facts(call->type)->unit, type_facts(call->type)->unit};
    if (call->op != OP_USER)
        return (struct unit){type_bytes(call->type), type_bytes(type_computed(call->type))};
    struct framing framing = framing_of(call);
    return (struct unit){framing.payload, framing.stride};
}

/* A frame must not hold elements for two ranks. */
static int32_t block_count(const struct transfer *transfer)
{
    return transfer->call->operation->class == CLASS_REDUCE_SCATTER ? transfer->call->comm->size
                                                                    : 1;
}

gw_status coding_prepare(struct transfer *transfer)
{
    if (transfer->work)
        return GW_OK;
    struct unit unit = coding_unit(transfer);
    int64_t units = 0;
    for (int32_t r = 0; r < block_count(transfer); r++)
        units += unit_count(unit, transfer_send_block(transfer, r));
    int64_t copies = reduction_needs_two_buffers(transfer->call) ? 2 : 1;
    return scratch_take(GW_MEMORY_HOST, GW_DEVICE_AUTO, copies * units * unit.in_mpi,
                        &transfer->work);
}

char *coding_result(const struct transfer *transfer)
{
    bool apart = reduction_needs_two_buffers(transfer->call);
    return transfer->work->data + (apart ? transfer->work->bytes / 2 : 0);
}

void coding_encode(struct transfer *transfer)
{
    const struct call *call = transfer->call;
    const struct transfer_side *send = &transfer->sides[SEND];
    char *coded = transfer->work->data;
    if (call->op != OP_USER) {
        loops_best()->widen[type_half(call->type)](coded, send->wire,
                                                   type_units(call->type, send->pieces.bytes));
        return;
    }
    struct framing framing = framing_of(call);
    const char *from = send->wire;
    transfer->failures_before = call->user->failures;
    for (int32_t r = 0; r < block_count(transfer); from += transfer_send_block(transfer, r++))
        coded = frame_write(&framing, coded, from, transfer_send_block(transfer, r));
}

gw_status coding_decode(struct transfer *transfer)
{
    const struct call *call = transfer->call;
    const struct transfer_side *recv = &transfer->sides[RECV];
    int64_t bytes = call->keeps_recv ? 0 : recv->pieces.bytes;
    if (call->op != OP_USER) {
        loops_best()->narrow[type_half(call->type)](recv->wire, coding_result(transfer),
                                                    type_units(call->type, bytes));
        return GW_OK;
    }
    /* A rank that gets no result still reports a failure in its own process, if it is this call's.
     */
    struct framing framing = framing_of(call);
    bool fine = bytes > 0 ? frame_read(&framing, coding_result(transfer), recv->wire, bytes)
                          : call->posted_whole || call->user->failures == transfer->failures_before;
    return fine ? GW_OK : reduction_failure();
}
