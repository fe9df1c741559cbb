#include "pipeline/move.h"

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

static gw_status pack(struct workspace *workspace, enum side side, const struct pieces *pieces,
                      char *packed, gw_stream stream)
{
    struct table_user *table = &workspace->sides[side].table;
    if (side == RECV && workspace->hold)
        return pack_device_limited(pieces, packed, hold_limit(workspace->hold), stream, table);
    return pack_device(pieces, packed, side == SEND ? PACK : UNPACK, stream, table);
}

gw_status move_on_gpu(struct transfer *transfer, enum side side, int64_t bytes, gw_stream stream)
{
    const struct call *call = &transfer->call;
    enum side owner = workspace_shares_wire(call) ? SEND : side;
    const struct route *route = &transfer->routes[owner];
    if (!route_uses_gpu(route) || (side == RECV && call->keeps_recv))
        return GW_OK;
    struct workspace *workspace = transfer->workspace;
    const struct scratch *packed = workspace->sides[owner].device;
    struct pieces pieces = call->sides[owner].pieces;
    pieces.bytes = bytes;
    if (route->kind == GW_ROUTE_PACKED || !packed)
        return pack(workspace, side, &pieces, route->wire, stream);
    if (side == RECV)
        TRY(stage(route, packed->data, &pieces, UNPACK, stream));
    TRY(pack(workspace, side, &pieces, packed->data, stream));
    return side == SEND ? stage(route, packed->data, &pieces, PACK, stream) : GW_OK;
}

void move_host_out(const struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    const struct route *route = &transfer->routes[SEND];
    if (route_uses_scratch(route) && route->on_host)
        pack_host(&call->sides[SEND].pieces, route->wire, PACK);
    for (int32_t i = 0; call->shortcuts && i < call->shortcuts->count; i++) {
        const int32_t *pair = call->shortcuts->operands[i];
        pack_host_across(&call->sides[RECV].operands[pair[RECV]].layout,
                         &call->sides[SEND].operands[pair[SEND]].layout);
    }
}

void move_host_in(const struct transfer *transfer, int64_t bytes)
{
    const struct route *route = &transfer->routes[RECV];
    struct pieces pieces = transfer->call.sides[RECV].pieces;
    pieces.bytes = bytes;
    if (route_uses_scratch(route) && route->on_host && !transfer->call.keeps_recv)
        pack_host(&pieces, route->wire, UNPACK);
}
