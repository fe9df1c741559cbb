/*
 * The heap protocol's all-to-all of views on the host. The ranks pack into their node's shared
 * scratch and unpack from there, a stretch at a time, so that it stays in the caches.
 *
 * In turn k, rank r deals with rank (k - r) mod P, which then deals with r. So a stretch is sent
 * before it is overwritten in place, and one meeting serves both directions. As many turns are
 * taken at once as there is room for. A rank whose blocks in place differ between its two sides
 * has packed all that it sends onto a wire beforehand.
 */
#include "heap/words.h"
#include "object/state.h"
#include "object/team.h"
#include "protocol/protocols.h"

/* Turns that are taken together. Each has a slot of `width` bytes in every rank's scratch. */
struct turns {
    int32_t first, end;
    int64_t width;
};

static int32_t peer_in(const struct communicator *comm, int32_t turn)
{
    return (turn + comm->size - comm->rank) % comm->size;
}

/* The longest block of any rank in those turns. By then, all have emptied their slots. */
static int64_t meet_for(const struct call *call, struct turns turns)
{
    int64_t longest = 0;
    for (int32_t turn = turns.first; turn < turns.end; turn++) {
        int32_t peer = peer_in(call->comm, turn);
        if (peer != call->comm->rank)
            longest = MAX(longest, call->sides[SEND].pieces.items[peer].bytes);
    }
    heap_meet(call->comm->team->host, &longest, 1, waiting.spin);
    return longest;
}

/* `wire` is room for a layout, which lasts as long as the piece is used. */
static struct piece block_of(const struct transfer *transfer, enum side side, int32_t rank,
                             struct layout *wire)
{
    struct piece piece = transfer->call.sides[side].pieces.items[rank];
    struct region packed = {.base = transfer->routes[side].wire, .bytes = piece.at + piece.bytes};
    if (!transfer->routes[side].on_host)
        return piece;
    *wire = layout_of_run(&packed, piece.at, piece.bytes);
    return (struct piece){wire, 0, piece.bytes, 0};
}

static void move(const struct transfer *transfer, enum side side, struct turns turns, int64_t first)
{
    struct layout wire;
    const struct call *call = &transfer->call;
    const struct communicator *comm = call->comm;
    const struct heap *scratch = comm->team->host;
    char *slot = scratch->context.base + scratch->start;
    /*
     * The two ranks trade slots after each round. Then each writes where it has just read, which
     * needs no meeting, and finds those lines in its own cache.
     */
    bool in_peers = (comm->team->swaps % 2 == 0) == (side == RECV);
    for (int32_t turn = turns.first; turn < turns.end; turn++, slot += turns.width) {
        int32_t peer = peer_in(comm, turn);
        struct piece piece = block_of(transfer, side, peer, &wire);
        if (peer == comm->rank || piece.bytes <= first)
            continue;
        piece = (struct piece){piece.layout, piece.first + first,
                               MIN(piece.bytes - first, turns.width), 0};
        pack_host(&(struct pieces){&piece, 1, piece.bytes},
                  in_peers ? heap_peer(scratch, slot, peer) : slot, side == SEND ? PACK : UNPACK);
    }
}

static gw_status post(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    TRY(communicator_check_alive(call->comm));
    struct team *team = call->comm->team;
    int32_t size = call->comm->size;
    struct layout wire;
    struct shortcut own = {call->sides[RECV].pieces.items[call->comm->rank],
                           block_of(transfer, SEND, call->comm->rank, &wire)};
    /* Else the pipeline has copied it, or it is there already. */
    if (own.to.bytes > 0 && (!call->in_place || transfer->routes[SEND].on_host))
        pack_host_shortcut(own);
    int64_t longest = meet_for(call, (struct turns){.end = size});
    if (longest == 0)
        return GW_OK;
    int64_t width = MIN(round_up(longest, CACHE_LINE), team->host->bytes);
    int32_t at_once = (int32_t)MIN(team->host->bytes / width, size);
    for (int32_t turn = 0; turn < size; turn += at_once) {
        struct turns turns = {turn, MIN(turn + at_once, size), width};
        if (at_once < size)
            longest = meet_for(call, turns);
        for (int64_t first = 0; first < longest; first += width, team->swaps++) {
            move(transfer, SEND, turns, first);
            heap_meet(team->host, NULL, 0, waiting.spin);
            move(transfer, RECV, turns, first);
        }
    }
    return GW_OK;
}

const struct protocol protocol_heap_swap = {
    .name = "heap",
    .account = ",",
    .packs_views = true,
    .post = post,
};
