#include "protocol/local.h"

#include <string.h>

/* Whether there is work to do, and on a GPU a stream for it. */
static bool begins(struct local *local, int64_t amount)
{
    if (amount == 0 || local->status != GW_OK)
        return false;
    if (local->on_gpu && !local->queued) {
        local->status = device_own_stream(local->transfer->device, &local->stream);
        local->queued = local->status == GW_OK;
    }
    return local->status == GW_OK;
}

void local_copy(struct local *local, char *to, const char *from, int64_t bytes)
{
    if (to == from || !begins(local, bytes))
        return;
    if (local->on_gpu)
        local->status = gpu->copy(to, from, bytes, local->stream);
    else
        memcpy(to, from, (size_t)bytes);
}

static struct layout one_run(const struct local *local, char *memory, int64_t bytes)
{
    struct region region = {memory, bytes, local->on_gpu ? GW_MEMORY_DEVICE : GW_MEMORY_HOST,
                            local->on_gpu ? local->transfer->device : GW_DEVICE_AUTO};
    return layout_of_run(&region, 0, bytes);
}

/* The pipeline has done with the send side's table by the communicate step. */
static void move(struct local *local, const struct pieces *pieces, char *wire,
                 enum direction direction)
{
    if (local->on_gpu)
        local->status = pack_device(pieces, wire, direction, local->stream,
                                    &local->transfer->workspace->sides[SEND].table);
    else
        pack_host(pieces, wire, direction);
}

void local_move_runs(struct local *local, struct runs runs, char *together,
                     enum direction direction)
{
    if (!begins(local, runs.bytes))
        return;
    struct axis axis = {(runs.bytes + runs.run - 1) / runs.run, runs.stride};
    struct layout layout = one_run(local, runs.first, axis.extent * runs.run);
    if (axis.extent > 1 && runs.stride != runs.run) {
        char *last = runs.first + (axis.extent - 1) * runs.stride;
        layout.run = runs.run;
        layout.axis = &axis;
        layout.axes = 1;
        layout.base = layout.low = MIN(runs.first, last);
        layout.high = MAX(runs.first, last) + runs.run;
    }
    struct piece piece = {&layout, 0, runs.bytes, 0};
    move(local, &(struct pieces){&piece, 1, runs.bytes}, together, direction);
}

void local_pack_pieces(struct local *local, char *memory, int64_t bytes, struct pieces pieces,
                       char *wire)
{
    struct layout layout = one_run(local, memory, bytes);
    for (int32_t i = 0; i < pieces.count; i++)
        pieces.items[i].layout = &layout;
    if (begins(local, pieces.bytes))
        move(local, &pieces, wire, PACK);
}

gw_status local_prepare_pieces(const struct local *local, struct pieces pieces)
{
    struct transfer *transfer = local->transfer;
    struct layout layout = one_run(local, transfer->routes[SEND].wire, 1);
    pieces.bytes = pieces.count;
    for (int32_t i = 0; i < pieces.count; i++) /* none continues another */
        pieces.items[i] = (struct piece){&layout, 0, 1, i};
    return local->on_gpu ? pack_prepare(&pieces, &transfer->workspace->sides[SEND].table) : GW_OK;
}

void local_fold(struct local *local, const struct fold_job *job, gw_type type)
{
    if (!begins(local, job->count))
        return;
    if (local->on_gpu)
        local->status = fold_device(job, local->transfer->device, local->stream);
    else
        fold_host(job, type);
}

gw_status local_finish(struct local *local)
{
    if (local->queued)
        local->status = device_finish(local->status, local->stream);
    local->queued = false;
    return local->status;
}
