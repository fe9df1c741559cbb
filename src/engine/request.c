#include "engine/request.h"

#include "engine/wire.h"

static void move_to(struct request *request, enum step step)
{
    atomic_store_explicit(&request->step, step, memory_order_release);
}

gw_status request_begin(struct request *request, gw_stream stream)
{
    struct transfer *transfer = &request->transfer;
    request->name = request->call.name;
    outcome_open(&request->outcome, &request->call);
    transfer_open(transfer, &request->call);
    move_to(request, STEP_WAITING);
    gw_status status = transfer_route(transfer);
    if (status == GW_OK)
        status = transfer_resolve_stream(transfer, &stream);
    if (status == GW_OK)
        status = transfer_begin(transfer, stream, true);
    if (status == GW_OK)
        transfer_report(transfer);
    else
        transfer_close(transfer);
    return status;
}

/* Whether the GPU has done all that the request has queued, or was told to wait for. */
static bool caught_up(struct request *request)
{
    outcome_note(&request->outcome, transfer_poll(&request->transfer, false));
    return !request->transfer.busy;
}

bool request_ready(struct request *request)
{
    return transfer_can_start_early(&request->transfer) || caught_up(request);
}

void request_post(struct request *request)
{
    struct transfer *transfer = &request->transfer;
    struct outcome *outcome = &request->outcome;
    move_to(request, STEP_COMMUNICATING);
    if (!outcome_note(outcome, GW_OK))
        return;
    transfer_load(transfer);
    communicator_shield(request->call.comm);
    if (outcome_note(outcome, wire_post(transfer, RECV)))
        outcome_note(outcome, wire_post(transfer, SEND));
    communicator_unshield(request->call.comm);
}

static bool communicated(struct request *request)
{
    bool done = false;
    gw_status status = GW_OK;
    communicator_shield_requests(request->call.comm);
    do {
        status = wire_complete(&request->transfer, false, &done, &request->outcome.envelope);
        outcome_note(&request->outcome, status);
    } while (status != GW_OK);
    communicator_unshield_requests(request->call.comm);
    return done;
}

bool request_advance(struct request *request)
{
    struct transfer *transfer = &request->transfer;
    if (request->step == STEP_COMMUNICATING) {
        if (!communicated(request))
            return false;
        move_to(request, STEP_RECEIVED);
    }
    if (request->step == STEP_RECEIVED) {
        /* A cancelled receive has queued nothing, and need not wait for its stream. */
        if (request->outcome.envelope.cancelled && request->call.sides[SEND].pieces.bytes == 0)
            transfer->busy = false;
        if (!caught_up(request))
            return false;
        int64_t bytes = outcome_received(&request->outcome, &request->call);
        if (bytes > 0)
            outcome_note(&request->outcome, transfer_store(transfer, bytes, GW_STREAM_NONE));
        move_to(request, STEP_STORING);
    }
    return caught_up(request);
}

void request_cancel(struct request *request)
{
    if (request->step == STEP_WAITING) {
        request->outcome.envelope.cancelled = true;
        move_to(request, STEP_RECEIVED);
    } else if (request->step == STEP_COMMUNICATING) {
        communicator_shield_requests(request->call.comm);
        outcome_note(&request->outcome, wire_cancel(&request->transfer));
        communicator_unshield_requests(request->call.comm);
    }
}

void request_close(struct request *request)
{
    transfer_close(&request->transfer);
    call_close(&request->call);
    move_to(request, STEP_DONE);
}
