#include "driver/chunk.h"

#include "driver/waiting.h"
#include "protocol/choose.h"
#include "protocol/slices.h"

#include <limits.h>
#include <string.h>

/* From nothing but what all ranks know. `cut` is left alone if the call stays whole. */
static gw_status choose_cut(struct transfer *whole, bool routed, struct cut *cut)
{
    struct call *call = &whole->call;
    if (!cut_is_possible(call))
        return GW_OK;

    /* If no rank needs a copy of its blocks, MPI is faster with the whole. */
    int64_t blocks = operation_shape(call->operation) == SHAPE_EQUAL ? call->comm->size : 1;
    int64_t cuts = type_units(call->type, call->block * blocks) > INT_MAX;
    if (!cuts) {
        cuts = !routed || route_uses_scratch(&whole->routes[SEND]) ||
               route_uses_scratch(&whole->routes[RECV]) || call->protocol->converts;
        TRY(protocol_vote(call, &cuts, 1));
    }
    return cuts && call->protocol ? cut_set_up(call, cut) : GW_OK;
}

/* Whether a part is an allreduce of a group's blocks, of which each rank unpacks only its own. */
static bool reduces_for_all(const struct transfer *part, const struct call *whole)
{
    return part->call.operation != whole->operation;
}

/*
 * The wire of such a part is always scratch, for the block does not lie where the wire starts.
 * `place` is the block's on the wire.
 */
static void aim_at_own_result(struct call *part, const struct call *whole, int64_t first,
                              int64_t bytes, int32_t place)
{
    const struct piece *all = whole->sides[RECV].pieces.items;
    struct pieces *pieces = &part->sides[RECV].pieces;
    pieces->items[0] = (struct piece){.layout = all->layout};
    pieces->items[1] = (struct piece){all->layout, all->first + first, bytes, place * part->block};
    pieces->count = 2;
    pieces->bytes = part->block = part->sides[SEND].pieces.bytes;
}

/* Point `part` at a stretch of the blocks of `peers`. A side with one block gets it in any case. */
static void aim(struct transfer *part, const struct call *whole, struct span stretch,
                struct peers peers)
{
    int64_t block = part->call.block = MIN(stretch.bytes, whole->block - stretch.at);
    part->peers = peers;
    for (enum side side = SEND; side < SIDES; side++) {
        const struct piece *all = whole->sides[side].pieces.items;
        struct pieces *pieces = &part->call.sides[side].pieces;
        bool is_wide = whole->operation->sides[side].shape == SHAPE_EQUAL;
        if (whole->sides[side].pieces.count == 0)
            continue;
        pieces->count = is_wide ? peers_below(peers, whole->comm->size) : 1;
        pieces->bytes = pieces->count * block;
        for (int32_t i = 0; i < pieces->count; i++) {
            int64_t start = is_wide ? (peers.first + i * peers.every) * whole->block : 0;
            pieces->items[i] =
                (struct piece){all->layout, all->first + start + stretch.at, block, i * block};
        }
    }
}

/* Give a part pieces of its own, and the routes and scratch of the largest chunk. */
static gw_status shape(struct transfer *part, const struct call *whole, struct cut cut)
{
    struct peers largest = {0, cut.groups};
    for (enum side side = SEND; side < SIDES; side++) {
        struct pieces *pieces = &part->call.sides[side].pieces;
        bool is_wide = whole->operation->sides[side].shape == SHAPE_EQUAL;
        if (pieces->count > 0)
            TRY(call_array(&part->call, is_wide ? peers_below(largest, whole->comm->size) : 2,
                           sizeof(struct piece), (void **)&pieces->items));
    }
    aim(part, whole, (struct span){0, cut.width}, largest);
    cut_adapt(cut, &part->call);
    if (reduces_for_all(part, whole))
        aim_at_own_result(&part->call, whole, 0, cut.width, 1);
    TRY(transfer_route(part));
    TRY(transfer_claim(part));
    return transfer_prepare(part);
}

gw_status chunks_open(struct chunks *chunks, struct transfer *whole, gw_status routed)
{
    struct cut *cut = &chunks->cut;
    *cut = (struct cut){whole->call.block, 1};
    if (routed != GW_OK) {
        KEEP_MESSAGE(choose_cut(whole, false, cut));
        return routed;
    }
    TRY(choose_cut(whole, true, cut));
    if (!(chunks->are_cut = cut->width < whole->call.block || cut->groups > 1))
        return GW_OK;
    for (int i = 0; i < 2; i++) {
        struct transfer *part = &chunks->parts[i];
        call_borrow(&part->call, &whole->call, chunks->rooms[i], ROOM_ON_STACK);
        transfer_open(part);
        part->device = whole->device;
        part->must_stage = whole->must_stage;
        part->is_chunk = true;
    }
    for (int i = 0; i < 2; i++) {
        TRY(shape(&chunks->parts[i], &whole->call, *cut));
        memcpy(chunks->routes[i], chunks->parts[i].routes, sizeof chunks->routes[i]);
    }
    return GW_OK;
}

/* Off the root, a rank takes part only in the chunks of its own group. */
static int32_t groups_here(const struct call *call, struct cut cut)
{
    return operation_has_root(call->operation) && call->comm->rank != call->root ? 1 : cut.groups;
}

/*
 * In an all-to-all, two ranks deal with each other when the sum of their groups comes up. So a
 * block is sent in the same chunk that overwrites it in place.
 */
static struct peers peers_in_turn(const struct call *call, struct cut cut, int32_t turn)
{
    int32_t own = call->comm->rank % cut.groups;
    if (call->operation->kind == COLLECTIVE_ALLTOALL)
        turn = (turn + cut.groups - own) % cut.groups;
    return (struct peers){groups_here(call, cut) == 1 ? own : turn, cut.groups};
}

/* The chunks go through all the groups for one stretch, and then on to the next. */
static gw_status start(struct chunks *chunks, const struct call *whole, int64_t index,
                       gw_stream stream)
{
    struct transfer *part = &chunks->parts[index % 2];
    int32_t groups = groups_here(whole, chunks->cut);
    struct span stretch = {index / groups * chunks->cut.width, chunks->cut.width};
    struct peers peers = peers_in_turn(whole, chunks->cut, (int32_t)(index % groups));
    bool has_own = peers_include(peers, whole->comm->rank);
    aim(part, whole, stretch, peers);
    if (reduces_for_all(part, whole))
        aim_at_own_result(&part->call, whole, stretch.at, has_own ? part->call.block : 0,
                          has_own ? peers_below(peers, whole->comm->rank) : 0);
    for (enum side side = SEND; side < SIDES && !reduces_for_all(part, whole); side++) {
        struct route *route = &part->routes[side];
        *route = chunks->routes[index % 2][side];
        if (route->kind == GW_ROUTE_DIRECT)
            route->wire = pieces_contiguous(&part->call.sides[side].pieces);
        if (!has_own && whole->operation->sides[side].shape == SHAPE_ONE) {
            route->kind = GW_ROUTE_NONE;
            part->call.sides[side].pieces.bytes = 0;
        }
    }
    return transfer_start(part, stream, NULL);
}

/* The two parts alternate, so that the GPU packs the next and unpacks the last while MPI runs. */
gw_status chunks_run(struct chunks *chunks, struct transfer *whole, gw_stream stream)
{
    const struct call *call = &whole->call;
    struct transfer *parts = chunks->parts;
    int64_t count =
        cut_chunks(call, (struct cut){chunks->cut.width, groups_here(call, chunks->cut)});
    TRY(start(chunks, call, 0, stream));
    routes_report(call, chunks->routes[0]);
    for (int64_t index = 0; index < count; index++) {
        struct transfer *part = &parts[index % 2];
        bool last = index + 1 == count;
        if (!last)
            TRY(start(chunks, call, index + 1, stream));
        waiting_carry(part, stream, last ? STEP_ENDED : STEP_STORING);
        gw_status status = outcome_close(&part->outcome);
        /* The other ranks may not share a user operator's failure, so all the chunks are run. */
        TRY(status == GW_ERR_OPERATOR ? GW_OK : status);
        if (!outcome_note(&whole->outcome, status))
            parts[0].call.keeps_recv = parts[1].call.keeps_recv = true;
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
