#include "pipeline/move.h"

#include "pipeline/combine.h"
#include "pipeline/mail.h"
#include "pipeline/workspace.h"

/* Copy between device scratch and pinned scratch: once, unless host pieces lie in between. */
static gw_status stage(const struct route *route, char *packed, const struct pieces *pieces,
                       enum direction direction, gw_stream stream)
{
    int64_t from = 0;
    int64_t to = 0;
    struct piece piece;
    for (int32_t cursor = 0;;) {
        bool more = pieces_next(pieces, true, &cursor, &piece);
        if (!more || (piece.at != to && route->on_host)) {
            if (to > from)
                TRY(pack_copy(packed + from, route->wire + from, to - from, direction, stream));
            if (!more)
                return GW_OK;
            from = piece.at;
        }
        to = piece.at + piece.bytes;
    }
}

/* The same for only the messages that go by MPI, with a copy for each row of them. */
static gw_status stage_unmailed(const struct call_side *own, const struct route *route,
                                char *packed, enum direction direction, gw_stream stream)
{
    struct pieces row = {own->pieces.items, 0, own->pieces.bytes};
    for (int32_t i = 0, piece = 0; i < own->message_count; i++) {
        const struct message *message = &own->messages[i];
        while (piece < own->pieces.count &&
               own->pieces.items[piece].at < message->at + message->bytes)
            piece++;
        if (!message->number && i + 1 < own->message_count && !message[1].number)
            continue;
        row.count = (int32_t)(own->pieces.items + piece - row.items);
        if (!message->number)
            TRY(stage(route, packed, &row, direction, stream));
        row.items += row.count;
    }
    return GW_OK;
}

static gw_status stage_side(const struct transfer *transfer, enum side owner, char *packed,
                            const struct pieces *pieces, enum direction direction, gw_stream stream)
{
    const struct route *route = &transfer->routes[owner];
    return route->mailed
               ? stage_unmailed(&transfer->call.sides[owner], route, packed, direction, stream)
               : stage(route, packed, pieces, direction, stream);
}

static gw_status queue(const struct transfer *transfer, enum side side, const struct pieces *pieces,
                       char *packed, gw_stream stream)
{
    struct workspace *workspace = transfer->workspace;
    struct table_user *table = &workspace->sides[side].table;
    const int64_t *limit = side == SEND      ? NULL
                           : workspace->hold ? hold_limit(workspace->hold)
                                             : workspace->limit;
    if (side == RECV && transfer->call.combination)
        return combine_device(&transfer->call, pieces, packed, limit, stream, table);
    struct pack_job job = {pieces, packed, side == SEND ? PACK : UNPACK,
                           move_shortcuts(&transfer->call, side), limit};
    return pack_job_queue(&job, stream, table);
}

static gw_status pack(const struct transfer *transfer, enum side side, const struct pieces *pieces,
                      char *packed, gw_stream stream)
{
    struct pieces placed = *pieces;
    if (transfer->routes[side].mailed)
        packed = mail_place(transfer, side, true, packed, &placed);
    return queue(transfer, side, &placed, packed, stream);
}

gw_status move_on_gpu(struct transfer *transfer, enum side side, int64_t bytes, gw_stream stream)
{
    const struct call *call = &transfer->call;
    const struct workspace *workspace = transfer->workspace;
    if (side == SEND && combine_uses_mirror(call))
        TRY(combine_fetch(call, stream));
    if (!workspace || (side == RECV && call->keeps_recv))
        return GW_OK;
    enum side owner = workspace->shares_wire ? SEND : side;
    const struct route *route = &transfer->routes[owner];
    if (!route_uses_gpu(route))
        return move_shortcuts(call, side).count > 0
                   ? queue(transfer, side, &(struct pieces){0}, NULL, stream)
                   : GW_OK;
    const struct scratch *packed = workspace->sides[owner].device;
    struct pieces pieces = call->sides[owner].pieces;
    pieces.bytes = bytes;
    if (route->kind == GW_ROUTE_PACKED || !packed || (side == RECV && combine_uses_mirror(call)))
        return pack(transfer, side, &pieces, route->wire, stream);
    if (side == RECV)
        TRY(stage_side(transfer, owner, packed->data, &pieces, UNPACK, stream));
    TRY(pack(transfer, side, &pieces, packed->data, stream));
    return side == SEND ? stage_side(transfer, owner, packed->data, &pieces, PACK, stream) : GW_OK;
}

static void move_on_host(const struct transfer *transfer, enum side side, int64_t bytes)
{
    const struct route *route = &transfer->routes[side];
    struct pieces pieces = transfer->call.sides[side].pieces;
    char *wire = route->wire;
    bool has_share = route->on_host || (side == RECV && combine_uses_mirror(&transfer->call));
    if (!route_uses_scratch(route) || !has_share || bytes == 0)
        return;
    pieces.bytes = bytes;
    if (route->mailed)
        wire = mail_place(transfer, side, false, wire, &pieces);
    if (side == RECV && transfer->call.combination)
        combine_host(&transfer->call, &pieces, wire);
    else
        pack_host(&pieces, wire, side == SEND ? PACK : UNPACK);
}

void move_host_out(const struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    move_on_host(transfer, SEND, call->sides[SEND].pieces.bytes);
    for (int32_t i = 0; call->shortcuts && i < call->shortcuts->count; i++)
        if (!shortcut_on_gpu(&call->shortcuts->items[i]))
            pack_host_shortcut(call->shortcuts->items[i]);
}

void move_host_in(const struct transfer *transfer, int64_t bytes)
{
    if (!transfer->call.keeps_recv)
        move_on_host(transfer, RECV, bytes);
}
