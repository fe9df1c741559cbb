#include "engine/queued.h"

#include "engine/progress.h"
#include "engine/team.h"
#include "engine/wire.h"

/* The kernels wait for other ranks, which Gangway's own stream must never do. */
static gw_status find_stream(const struct transfer *transfer, gw_stream *stream)
{
    if (*stream != GW_STREAM_NONE)
        return GW_OK;
    return team_stream(transfer->call->comm->team, transfer->device, stream);
}

/*
 * MPI's GPU copies for a request in flight could be stuck behind RCCL's kernel on the caller's
 * stream, and a peer may need them before it calls. The team's stream has queues of its own, by its
 * priority.
 */
static gw_status step_aside(struct transfer *transfer, gw_stream *stream)
{
    gw_stream aside = GW_STREAM_NONE;
    if (!transfer->steps_aside || *stream == GW_STREAM_NONE)
        return GW_OK;
    TRY(find_stream(transfer, &aside));
    TRY(transfer_mark(transfer, *stream));
    *stream = aside;
    return gpu->stream_wait_event(aside, transfer->event->handle);
}

static gw_status communicate(struct transfer *transfer, gw_stream stream)
{
    const struct call *call = transfer->call;
    if (!operation_is_collective(call->operation))
        return GW_OK; /* the two sides of a copy share their wire */
    struct lane *lane = &call->comm->team->lane;
    TRY(lane_follow(lane, transfer->device, stream));
    TRY(call->protocol == GW_PROTOCOL_RCCL ? wire_rccl_queue(transfer, stream)
                                           : wire_heap_queue(transfer, stream));
    return lane_mark(lane, transfer->device, stream);
}

static gw_status queue_all(struct transfer *transfer, gw_stream stream, struct lane *lane)
{
    if (transfer->sides[SEND].route.on_host) {
        TRY(transfer_mark(transfer, stream));
        TRY(progress_await(transfer));
        transfer_load(transfer);
    }
    TRY(transfer_queue(transfer, SEND, transfer->sides[SEND].pieces.bytes, stream));
    TRY(communicate(transfer, stream));
    TRY(transfer_queue(transfer, RECV, transfer->sides[RECV].pieces.bytes, stream));
    if (lane)
        TRY(lane_mark(lane, transfer->device, stream));
    return transfer_mark(transfer, stream);
}

static gw_status begin(struct transfer *transfer, gw_stream stream, struct lane *lane)
{
    TRY(step_aside(transfer, &stream));
    TRY(find_stream(transfer, &stream));
    TRY(transfer_prepare(transfer));
    gw_status status = queue_all(transfer, stream, lane);
    return status == GW_OK ? GW_OK : transfer_abandon(transfer, stream, status);
}

gw_status queued_begin(struct transfer *transfer, gw_stream stream, struct lane *lane)
{
    gw_status status = GW_OK;
    ON_DEVICE(status, transfer->device, begin(transfer, stream, lane));
    return status;
}

static gw_status communicate_and_mark(struct transfer *transfer, gw_stream stream)
{
    TRY(find_stream(transfer, &stream));
    gw_status status = communicate(transfer, stream);
    if (status == GW_OK)
        status = transfer_mark(transfer, stream);
    return status == GW_OK ? GW_OK : transfer_abandon(transfer, stream, status);
}

gw_status queued_communicate(struct transfer *transfer, gw_stream stream)
{
    gw_status status = GW_OK;
    ON_DEVICE(status, transfer->device, communicate_and_mark(transfer, stream));
    return status == GW_OK ? progress_await(transfer) : status;
}
