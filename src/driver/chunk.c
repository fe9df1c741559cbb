#include "driver/chunk.h"

#include "driver/waiting.h"
#include "protocol/choose.h"

#include <limits.h>

/* Chunks that start on such a boundary can be packed in wide words. */
#define CHUNK_ALIGNMENT 256

/* From nothing but what all ranks know. */
static gw_status choose_width(struct transfer *whole, bool routed, int64_t *width)
{
    struct call *call = &whole->call;
    enum shape shape = operation_shape(call->operation);
    int64_t blocks = shape == SHAPE_EQUAL ? call->comm->size : 1;
    *width = call->block;
    if (shape > SHAPE_EQUAL || call->comm->chunk == 0 || call->block * blocks <= call->comm->chunk)
        return GW_OK;

    /* If no rank needs a copy of its blocks, MPI is faster with the whole. */
    int64_t cut = type_units(call->type, call->block * blocks) > INT_MAX;
    if (!cut) {
        cut = !routed || route_uses_scratch(&whole->routes[SEND]) ||
              route_uses_scratch(&whole->routes[RECV]) || call->protocol->converts;
        TRY(protocol_vote(call, &cut, 1));
    }
    if (cut && routed) {
        int64_t share = call->comm->chunk / blocks / (call->protocol->converts ? 2 : 1);
        int64_t unit = call->op == OP_NONE ? type_facts(call->type)->unit : type_bytes(call->type);
        if (share >= CHUNK_ALIGNMENT && CHUNK_ALIGNMENT % unit == 0)
            unit = CHUNK_ALIGNMENT;
        *width = MAX(share / unit, 1) * unit;
    }
    return GW_OK;
}

/* Point `part` at the stretch of each block that begins at `first`. It keeps its routes. */
static void aim(struct transfer *part, const struct call *whole, int64_t first, int64_t width)
{
    int64_t block = part->call.block = MIN(width, whole->block - first);
    for (enum side side = SEND; side < SIDES; side++) {
        const struct piece *all = whole->sides[side].pieces.items;
        struct pieces *pieces = &part->call.sides[side].pieces;
        pieces->bytes = pieces->count * block;
        for (int32_t r = 0; r < pieces->count; r++)
            pieces->items[r] = (struct piece){all->layout, all->first + r * whole->block + first,
                                              block, r * block};
        if (part->routes[side].kind == GW_ROUTE_DIRECT)
            part->routes[side].wire = pieces_contiguous(pieces);
    }
}

/* Give a part pieces of its own, one for each block, and the routes of a whole chunk. */
static gw_status shape(struct transfer *part, const struct call *whole, int64_t width)
{
    for (enum side side = SEND; side < SIDES; side++) {
        struct pieces *pieces = &part->call.sides[side].pieces;
        part->routes[side].kind = GW_ROUTE_NONE;
        if (pieces->count == 0)
            continue;
        pieces->count = whole->operation->sides[side].shape == SHAPE_EQUAL ? whole->comm->size : 1;
        TRY(call_array(&part->call, pieces->count, sizeof(struct piece), (void **)&pieces->items));
    }
    aim(part, whole, 0, width);
    TRY(transfer_route(part));
    return transfer_prepare(part);
}

gw_status chunks_open(struct chunks *chunks, struct transfer *whole, gw_status routed)
{
    if (routed != GW_OK) {
        KEEP_MESSAGE(choose_width(whole, false, &chunks->width));
        return routed;
    }
    TRY(choose_width(whole, true, &chunks->width));
    if (!(chunks->are_cut = chunks->width < whole->call.block))
        return GW_OK;
    for (int i = 0; i < 2; i++) {
        struct transfer *part = &chunks->parts[i];
        call_borrow(&part->call, &whole->call, chunks->rooms[i], ROOM_ON_STACK);
        transfer_open(part);
        part->device = whole->device;
        part->must_stage = whole->must_stage;
        part->is_chunk = true;
    }
    TRY(shape(&chunks->parts[0], &whole->call, chunks->width));
    return shape(&chunks->parts[1], &whole->call, chunks->width);
}

/* The two parts alternate, so that the GPU packs the next and unpacks the last while MPI runs. */
gw_status chunks_run(struct chunks *chunks, struct transfer *whole, gw_stream stream)
{
    const struct call *call = &whole->call;
    struct transfer *parts = chunks->parts;
    int64_t width = chunks->width;
    TRY(transfer_start(&parts[0], stream, NULL));
    routes_report(call, parts[0].routes);
    for (int64_t index = 0; index * width < call->block; index++) {
        struct transfer *part = &parts[index % 2];
        struct transfer *next = &parts[1 - index % 2];
        bool last = (index + 1) * width >= call->block;
        if (!last) {
            aim(next, call, (index + 1) * width, width);
            TRY(transfer_start(next, stream, NULL));
        }
        waiting_carry(part, stream, last ? STEP_ENDED : STEP_STORING);
        gw_status status = outcome_close(&part->outcome);
        /* The other ranks may not share a user operator's failure, so all the chunks are run. */
        TRY(status == GW_ERR_OPERATOR ? GW_OK : status);
        if (!outcome_note(&whole->outcome, status))
            part->call.keeps_recv = next->call.keeps_recv = true;
    }
    return GW_OK;
}

void chunks_close(struct chunks *chunks, struct transfer *whole)
{
    for (int i = 1; chunks->are_cut && i >= 0; i--) {
        transfer_close(&chunks->parts[i]);
        outcome_note(&whole->outcome, outcome_close(&chunks->parts[i].outcome));
        call_close(&chunks->parts[i].call);
    }
    chunks->are_cut = false;
}
