#include "engine/chunk.h"

#include "engine/coding.h"
#include "engine/vote.h"

#include <limits.h>

/* Chunks that start on such a boundary can be packed in wide words. */
#define CHUNK_ALIGNMENT 256

void chunks_open(struct chunks *chunks, struct call *call)
{
    chunks->count = 1;
    transfer_open(&chunks->transfers[0], call);
}

/* The bytes of each block that go into one chunk, from nothing but what all ranks know. */
static gw_status choose_width(const struct transfer *whole, int64_t *width)
{
    const struct call *call = whole->call;
    enum shape shape = operation_shape(call->operation);
    int64_t blocks = shape == SHAPE_EQUAL ? call->comm->size : 1;
    *width = call->block;
    if (shape > SHAPE_EQUAL || call->block * blocks <= call->comm->chunk)
        return GW_OK;

    /* If no rank needs scratch, MPI is faster with the whole. */
    int64_t cut = type_units(call->type, call->block * blocks) > INT_MAX;
    if (!cut) {
        cut = transfer_needs_scratch(whole);
        TRY(vote_on(call, &cut, 1));
    }
    if (cut) {
        /* The coded copy can be four times the size of the wire. */
        int64_t share = call->comm->chunk / blocks / (coding_applies(call) ? 2 : 1);
        int64_t unit = call->op == OP_NONE ? type_facts(call->type)->unit : type_bytes(call->type);
        if (share >= CHUNK_ALIGNMENT && CHUNK_ALIGNMENT % unit == 0)
            unit = CHUNK_ALIGNMENT;
        *width = MAX(share / unit, 1) * unit;
    }
    return GW_OK;
}

/* Give a transfer pieces of its own: one for each block. */
static gw_status make_room(struct transfer *transfer)
{
    struct call *call = transfer->call;
    for (enum side side = SEND; side < SIDES; side++) {
        struct pieces *pieces = &transfer->sides[side].pieces;
        if (pieces->count == 0)
            continue;
        pieces->count = call->operation->sides[side].shape == SHAPE_EQUAL ? call->comm->size : 1;
        TRY(call_array(call, pieces->count, sizeof(struct piece), (void **)&pieces->items));
    }
    return GW_OK;
}

gw_status chunks_plan(struct chunks *chunks)
{
    struct transfer *first = &chunks->transfers[0];
    struct call *call = first->call;
    TRY(choose_width(first, &chunks->width));
    if (chunks->width < call->block) {
        transfer_open(&chunks->transfers[1], call);
        chunks->transfers[1].device = first->device;
        chunks->transfers[1].must_stage = first->must_stage;
        chunks->count = (call->block + chunks->width - 1) / chunks->width;
        for (int64_t index = 0; index < 2; index++) {
            TRY(make_room(&chunks->transfers[index]));
            TRY(transfer_route(chunk_select(chunks, index)));
        }
    }
    transfer_report(first);
    return GW_OK;
}

struct transfer *chunk_select(struct chunks *chunks, int64_t index)
{
    struct transfer *transfer = &chunks->transfers[index % 2];
    const struct call *call = transfer->call;
    if (chunks->count == 1)
        return transfer;

    int64_t first = index * chunks->width;
    transfer->block = MIN(chunks->width, call->block - first);
    for (enum side side = SEND; side < SIDES; side++) {
        const struct piece *whole = call->sides[side].pieces.items;
        struct pieces *pieces = &transfer->sides[side].pieces;
        pieces->bytes = pieces->count * transfer->block;
        for (int32_t r = 0; r < pieces->count; r++)
            pieces->items[r] = (struct piece){whole->layout, whole->first + r * call->block + first,
                                              transfer->block, r * transfer->block};
    }
    return transfer;
}

void chunks_close(struct chunks *chunks)
{
    transfer_close(&chunks->transfers[0]);
    if (chunks->count > 1)
        transfer_close(&chunks->transfers[1]);
}
