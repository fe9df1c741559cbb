#include "engine/request.h"

#include "engine/deferred.h"
#include "engine/progress.h"
#include "engine/progress_thread.h"
#include "engine/protocol.h"
#include "engine/queued.h"
#include "engine/wire.h"

static void move_to(struct request *request, enum step step)
{
    atomic_store_explicit(&request->step, step, memory_order_release);
}

void request_open(struct request *request, enum mode mode, const char *name,
                  const struct operation *operation)
{
    request->mode = mode;
    request->name = name;
    request->hold = (struct hold){0};
    request->lane = (struct lane){0};
    request->original = NULL;
    request->orphan = request->bars = false;
    atomic_store_explicit(&request->active, mode != MODE_PERSISTENT, memory_order_relaxed);
    move_to(request, STEP_DONE);
    call_open(&request->call, name, operation);
    request->call.posted_whole = true;
    transfer_open(&request->transfer, &request->call);
    outcome_open(&request->outcome, &request->call);
}

gw_status request_settle(struct request *request)
{
    struct transfer *transfer = &request->transfer;
    if (operation_is_collective(request->call.operation))
        TRY(protocol_choose_posted(&request->call, request->mode == MODE_ENQUEUED));
    transfer_open(transfer, &request->call);
    if (request->mode == MODE_ENQUEUED && !call_is_queued(&request->call))
        transfer->must_stage = "MPI's own GPU copies could wait behind the held stream";
    TRY(transfer_route(transfer));
    if (request->mode != MODE_PERSISTENT)
        return GW_OK;
    TRY(protocol_check_posted_whole(&request->call));
    transfer_report(transfer);
    return transfer_prepare(transfer);
}

gw_status request_arm(struct request *request, gw_stream *stream)
{
    TRY(protocol_check_posted_whole(&request->call));
    TRY(transfer_resolve_stream(&request->transfer, stream));
    const struct request *original = request->original ? request->original : request;
    TRY(*stream == GW_STREAM_NONE
            ? progress_await_lane(&original->lane)
            : lane_follow(&original->lane, request->transfer.device, *stream));
    if (call_needs_host_thread(&request->call)) {
        progress_thread_bar();
        request->bars = true;
    }
    return GW_OK;
}

static gw_status begin(struct request *request, gw_stream stream)
{
    struct transfer *transfer = &request->transfer;
    struct lane *lane = request->original ? &request->original->lane : NULL;
    if (call_is_queued(&request->call))
        return queued_begin(transfer, stream, lane);
    if (request->mode == MODE_ENQUEUED && stream != GW_STREAM_NONE &&
        hold_possible(transfer->device))
        TRY(hold_begin(&request->hold, transfer, stream, lane));
    if (request_holds(request))
        return GW_OK;
    TRY(transfer_claim(transfer));
    return transfer_begin(transfer, stream, true);
}

static void rest(struct request *request)
{
    transfer_rest(&request->transfer);
    if (request->bars)
        progress_thread_unbar();
    request->bars = false;
}

gw_status request_begin(struct request *request, gw_stream stream)
{
    gw_status status = begin(request, stream);
    if (status != GW_OK) {
        rest(request);
        return status;
    }
    request->range = watch_is_on() ? roctx_start(request->name) : (struct range){0};
    transfer_report(&request->transfer);
    outcome_open(&request->outcome, &request->call);
    move_to(request, call_is_queued(&request->call) ? STEP_QUEUED : STEP_WAITING);
    return GW_OK;
}

const char *request_step_name(const struct request *request)
{
    static const char *const names[] = {[STEP_WAITING] =
                                            "waiting for its stream, or for an earlier request",
                                        [STEP_COMMUNICATING] = "waiting in MPI",
                                        [STEP_RECEIVED] = "waiting for its stream, to unpack",
                                        [STEP_QUEUED] = "queued on its stream",
                                        [STEP_STORING] = "unpacking on the GPU",
                                        [STEP_DONE] = "done"};
    return names[request->step];
}

/* Whether the GPU has done all that the request has queued, or was told to wait for. */
static bool caught_up(struct request *request)
{
    outcome_note(&request->outcome, transfer_poll(&request->transfer, false));
    return !request->transfer.busy;
}

bool request_ready(struct request *request)
{
    if (request_holds(request))
        return hold_reached(&request->hold);
    return transfer_can_start_early(&request->transfer) || caught_up(request);
}

/* An MPI works on GPU memory with the calling thread's device, and this may be any thread. */
static int32_t device_for_mpi(const struct request *request)
{
    return request->transfer.claims ? request->transfer.device : GW_DEVICE_AUTO;
}

static gw_status post(struct transfer *transfer)
{
    if (operation_is_collective(transfer->call->operation))
        return wire_collective(transfer);
    gw_status status = wire_post(transfer, RECV);
    if (status == GW_OK)
        status = wire_post(transfer, SEND);
    if (status != GW_OK)
        wire_cancel(transfer);
    return status;
}

void request_post(struct request *request)
{
    gw_status status = GW_OK;
    request->posted_at = settings.timeout ? watch_clock() : 0;
    move_to(request, STEP_COMMUNICATING);
    if (!outcome_note(&request->outcome, GW_OK))
        return;
    transfer_load(&request->transfer);
    communicator_shield(request->call.comm);
    ON_DEVICE(status, device_for_mpi(request), post(&request->transfer));
    outcome_note(&request->outcome, status);
    communicator_unshield(request->call.comm);
}

static bool communicated(struct request *request)
{
    bool done = false;
    gw_status status = GW_OK;
    int32_t previous = 0;
    outcome_note(&request->outcome, device_enter(device_for_mpi(request), &previous));
    communicator_shield_requests(request->call.comm);
    do {
        status = wire_complete(&request->transfer, false, &done, &request->outcome.envelope);
        outcome_note(&request->outcome, status);
    } while (status != GW_OK);
    communicator_unshield_requests(request->call.comm);
    device_leave(previous);
    return done;
}

/* Start to unpack, if the stream has finished with the view. */
static bool store(struct request *request)
{
    struct transfer *transfer = &request->transfer;
    struct outcome *outcome = &request->outcome;
    if (!request_holds(request)) {
        /* A cancelled receive has queued nothing, and need not wait for its stream. */
        if (outcome->envelope.cancelled && request->call.sides[SEND].pieces.bytes == 0)
            transfer->busy = false;
        if (!caught_up(request))
            return false;
    }
    int64_t bytes = outcome_received(outcome, &request->call);
    if (!request_holds(request) && bytes > 0)
        outcome_note(outcome, transfer_store(transfer, bytes, GW_STREAM_NONE));
    /* Before the release, so that whoever synchronises the stream finds it. */
    if (request->mode == MODE_ENQUEUED && !outcome_note(outcome, GW_OK))
        deferred_note(request->name, outcome, request->owner);
    if (request_holds(request)) {
        transfer_store_host(transfer, bytes);
        hold_release(&request->hold, bytes);
    }
    return true;
}

static void finish_queued(struct request *request)
{
    struct outcome *outcome = &request->outcome;
    transfer_store_host(&request->transfer, outcome_received(outcome, &request->call));
    if (request->mode == MODE_ENQUEUED && !outcome_note(outcome, GW_OK))
        deferred_note(request->name, outcome, request->owner);
    move_to(request, STEP_STORING);
}

bool request_advance(struct request *request)
{
    if (request->step == STEP_QUEUED && caught_up(request))
        finish_queued(request);
    if (request->step == STEP_COMMUNICATING && communicated(request))
        move_to(request, STEP_RECEIVED);
    if (request->step == STEP_RECEIVED && store(request))
        move_to(request, STEP_STORING);
    return request->step == STEP_STORING && caught_up(request);
}

void request_cancel(struct request *request)
{
    /* The other ranks count on a collective or a plan, and the sender on a matched receive. */
    if (request->call.operation != &operation_messages || request->call.matched)
        return;
    if (request->step == STEP_WAITING) {
        request->outcome.envelope.cancelled = true;
        move_to(request, STEP_RECEIVED);
    } else {
        request_give_up(request);
    }
}

void request_give_up(struct request *request)
{
    if (request->step != STEP_COMMUNICATING)
        return;
    communicator_shield_requests(request->call.comm);
    outcome_note(&request->outcome, wire_cancel(&request->transfer));
    communicator_unshield_requests(request->call.comm);
}

void request_finish(struct request *request)
{
    if (request->range.open)
        roctx_stop(&request->range);
    rest(request);
    if (request->mode != MODE_PERSISTENT)
        request_close(request);
    move_to(request, STEP_DONE);
}

void request_close(struct request *request)
{
    transfer_close(&request->transfer);
    hold_close(&request->hold);
    call_close(&request->call);
    if (request->mode == MODE_PERSISTENT)
        lane_close(&request->lane);
    if (request->original)
        handle_drop(&request->original->slot);
    request->original = NULL;
}
