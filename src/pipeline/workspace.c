#include "pipeline/workspace.h"

#include "mpi/ipc.h"
#include "pipeline/combine.h"
#include "pipeline/move.h"

gw_status workspace_need(struct transfer *transfer)
{
    if (transfer->workspace)
        return GW_OK;
    TRY(call_array(&transfer->call, 1, sizeof *transfer->workspace, (void **)&transfer->workspace));
    *transfer->workspace = (struct workspace){0};
    return GW_OK;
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

static gw_status prepare_kernel(struct transfer *transfer, enum side side)
{
    const struct call *call = &transfer->call;
    struct table_user *table = &transfer->workspace->sides[side].table;
    const struct pieces none = {0};
    struct pack_job job = {route_uses_gpu(&transfer->routes[side]) ? &call->sides[side].pieces
                                                                   : &none,
                           .shortcuts = move_shortcuts(call, side)};
    if (job.pieces->count + job.shortcuts.count == 0)
        return GW_OK;
    /* A plan that is started again keeps its workspace, and packs into two slots by turns. */
    table->alternates =
        transfer->routes[side].mailed && call->posted_whole && !transfer->workspace->borrows;
    return side == RECV && call->combination ? combine_prepare(call, table)
                                             : pack_job_prepare(&job, table);
}

/*
 * A reduction or a plain call in place has one wire. It must reach MPI as MPI_IN_PLACE whatever
 * this rank's route, because Open MPI chooses its algorithm by that.
 */
static bool shares_wire(const struct call *call)
{
    return call->in_place &&
           (call->operation->plain || (call->op != OP_NONE && !route_needs_two_wires(call)));
}

/* Scratch is taken once, and serves every later chunk, none of which is larger. */
static gw_status find_wire(struct transfer *transfer, enum side side)
{
    const struct call *call = &transfer->call;
    const struct pieces *pieces = &call->sides[side].pieces;
    struct workspace_side *own = &transfer->workspace->sides[side];
    struct route *route = &transfer->routes[side];
    const struct route *other = &transfer->routes[side == SEND ? RECV : SEND];
    if (!route_uses_scratch(route) || (call->protocol->packs_views && !route->on_host))
        return prepare_kernel(transfer, side);
    if (route->mailed && !transfer->workspace->placed)
        TRY(call_array(&transfer->call,
                       MAX(call->sides[SEND].pieces.count, call->sides[RECV].pieces.count),
                       sizeof(struct piece), (void **)&transfer->workspace->placed));
    if (route->mailed == MAILED_ALL)
        return prepare_kernel(transfer, side);
    if (side == RECV && transfer->workspace->shares_wire) {
        route->wire = other->wire;
        return GW_OK;
    }
    bool given = call->operation == &operation_copy && (side == RECV || !route_uses_scratch(other));
    bool on_gpu = route_wire_on_gpu(route);
    if (!own->host && !given && !on_gpu)
        TRY(scratch_take(route->on_gpu || call->on_gpu ? GW_MEMORY_PINNED : GW_MEMORY_HOST,
                         GW_DEVICE_AUTO, pieces->bytes, &own->host));
    if (!own->device &&
        (on_gpu ? !given : route->on_gpu && (route->mailed || !stages_in_one_copy(pieces))))
        TRY(scratch_take(GW_MEMORY_DEVICE, transfer->device, pieces->bytes, &own->device));
    route->wire = given ? other->wire : (on_gpu ? own->device : own->host)->data;
    return prepare_kernel(transfer, side);
}

static gw_status take(struct transfer *transfer)
{
    const struct protocol *protocol = transfer->call.protocol;
    transfer->workspace->shares_wire = shares_wire(&transfer->call);
    TRY(find_wire(transfer, SEND));
    TRY(find_wire(transfer, RECV));
    return protocol->prepare ? protocol->prepare(transfer) : GW_OK;
}

/* Freeing idle blocks waits for the whole device, so it is the last resort. */
static gw_status take_or_trim(struct transfer *transfer)
{
    gw_status status = take(transfer);
    if (status != GW_ERR_NO_MEMORY || holds_exist())
        return status;
    tables_sweep();
    return scratch_trim() == GW_OK ? take(transfer) : status;
}

/* Why MPI may not have the device scratch that it is to be given, or null. */
static gw_status admit(const struct transfer *transfer, const char **objection)
{
    const struct workspace *workspace = transfer->workspace;
    if (transfer->call.on_gpu || transfer->device == GW_DEVICE_AUTO)
        return GW_OK;
    for (enum side side = SEND; side < SIDES && !*objection; side++)
        if (transfer->routes[side].kind == GW_ROUTE_PACKED &&
            route_wire_on_gpu(&transfer->routes[side]) && workspace->sides[side].device)
            TRY(ipc_admit(transfer->routes[side].wire, objection));
    enum side first = transfer->call.sides[SEND].operand_count > 0 ? SEND : RECV;
    if (workspace->work && route_wire_on_gpu(&transfer->routes[first]) && !*objection)
        TRY(ipc_admit(workspace->work->data, objection));
    return GW_OK;
}

gw_status workspace_prepare(struct transfer *transfer)
{
    const char *objection = NULL;
    if (!transfer_needs_scratch(transfer))
        return GW_OK;
    TRY(workspace_need(transfer));
    TRY(take_or_trim(transfer));
    TRY(admit(transfer, &objection));
    if (!objection)
        return GW_OK;
    transfer->must_stage = objection;
    TRY(workspace_reroute(transfer));
    return take_or_trim(transfer);
}

gw_status workspace_share(struct transfer *transfer, struct series *series)
{
    struct workspace *workspace = transfer->workspace;
    workspace->borrows = true;
    for (enum side side = SEND; side < SIDES; side++) {
        workspace->sides[side].host = series->host[side];
        workspace->sides[side].device = series->device[side];
    }
    gw_status status = workspace_prepare(transfer);
    for (enum side side = SEND; side < SIDES; side++) {
        series->host[side] = workspace->sides[side].host;
        series->device[side] = workspace->sides[side].device;
    }
    return status;
}

void series_close(struct series *series)
{
    for (enum side side = SEND; side < SIDES; side++) {
        scratch_give(&series->host[side]);
        scratch_give(&series->device[side]);
    }
    sequence_close(&series->sequence);
}

/*
 * In the reverse order of taking, so that the next call gets the same block for each side. A
 * receive into lines that the peer has just read is slow, and only packing can hide that.
 */
void workspace_give_back(struct transfer *transfer)
{
    struct workspace *workspace = transfer->workspace;
    if (!workspace)
        return;
    scratch_give(&workspace->work);
    for (int side = SIDES - 1; side >= 0; side--) {
        struct workspace_side *own = &workspace->sides[side];
        if (workspace->borrows)
            own->host = own->device = NULL;
        scratch_give(&own->host);
        scratch_give(&own->device);
        table_release(&own->table);
    }
    scratch_give(&workspace->hold);
}

void workspace_abandon(struct transfer *transfer)
{
    struct workspace *workspace = transfer->workspace;
    workspace->borrows = true;
    workspace->work = NULL;
    workspace->posted_count = 0;
    transfer->call.blocks = NULL;
    transfer->abandoned = true;
    call_retain_views(&transfer->call);
}

gw_status workspace_reroute(struct transfer *transfer)
{
    workspace_give_back(transfer);
    return transfer_route(transfer);
}
