#include "pipeline/transfer.h"

#include "call/summary.h"
#include "device/capture.h"
#include "object/state.h"
#include "object/team.h"
#include "pipeline/combine.h"
#include "pipeline/mail.h"
#include "pipeline/move.h"
#include "pipeline/workspace.h"

#include <string.h>

gw_status transfer_find_stream(struct transfer *transfer, gw_stream *stream)
{
    bool all = *stream == GW_STREAM_ALL;
    int32_t count = 0;
    gw_status status = GW_OK;
    if (transfer->device == GW_DEVICE_AUTO) {
        if (!all || transfer->call.beyond_host || device_may_touch_host())
            TRY(device_find(false, &count));
        if (count == 0 && *stream && !all)
            return fail(GW_ERR_NO_DEVICE,
                        "stream is %p, but the process has no device; pass GW_STREAM_NONE",
                        *stream);
        if (count == 0) {
            *stream = GW_STREAM_NONE;
            return GW_OK;
        }
        TRY(gpu->get_device(&transfer->device));
    }
    ON_DEVICE(status, transfer->device, all ? gpu->synchronize() : capture_check(*stream));
    if (all)
        *stream = GW_STREAM_NONE;
    return status;
}

gw_status transfer_claim(struct transfer *transfer)
{
    static const char reason[] = "an enqueued call holds a stream";
    /* A chunk keeps the scratch that it has, which must do for larger ones than it is now. */
    if (transfer->must_stage == reason && !transfer->is_chunk) {
        transfer->must_stage = NULL;
        TRY(workspace_reroute(transfer));
    }
    if (transfer->claims || transfer->call.on_gpu ||
        !(route_wire_on_gpu(&transfer->routes[SEND]) || route_wire_on_gpu(&transfer->routes[RECV])))
        return GW_OK;
    if ((transfer->claims = hold_forbid()))
        return GW_OK;
    transfer->must_stage = reason;
    return workspace_reroute(transfer);
}

gw_status transfer_take_scratch(struct transfer *transfer)
{
    gw_status status = GW_OK;
    ON_DEVICE(status, transfer->device, workspace_prepare(transfer));
    return status;
}

/* Move the event up to the end of the work on `stream`. */
static gw_status mark(struct transfer *transfer, gw_stream stream)
{
    if (!transfer->event)
        TRY(event_take(transfer->device, &transfer->event));
    TRY(gpu->event_record(transfer->event->handle, stream));
    transfer->busy = true;
    return GW_OK;
}

/* If `status` is a failure to queue, wait for what was queued, whose scratch will be given back. */
static gw_status settle(const struct transfer *transfer, gw_stream stream, gw_status status)
{
    char message[MESSAGE_CAPACITY];
    if (status == GW_OK)
        return GW_OK;
    memcpy(message, status_message(), sizeof message);
    gpu->stream_synchronize(stream);
    return fail(status, "%s (on device %d, which the stream must belong to)", message,
                transfer->device);
}

static gw_status move_and_mark(struct transfer *transfer, enum side side, int64_t bytes,
                               gw_stream stream)
{
    if (stream == GW_STREAM_NONE)
        TRY(device_own_stream(transfer->device, &stream));
    gw_status status = move_on_gpu(transfer, side, bytes, stream);
    return settle(transfer, stream, status == GW_OK ? mark(transfer, stream) : status);
}

/* An event is spared where a wait for the stream, or a look at it, tells as much. */
static gw_status follow(struct transfer *transfer, gw_stream stream, bool wait)
{
    bool needs_event = false;
    bool idle = false;
    TRY(gpu->stream_follows_others(stream, &needs_event));
    if (needs_event)
        return mark(transfer, stream);
    if (wait) {
        watch_call(&transfer->call, "waiting for its stream");
        return gpu->stream_synchronize(stream);
    }
    TRY(gpu->stream_is_idle(stream, &idle));
    return idle ? GW_OK : mark(transfer, stream);
}

gw_status transfer_follow(struct transfer *transfer, gw_stream stream)
{
    return settle(transfer, stream, follow(transfer, stream, false));
}

bool transfer_caught_up(struct transfer *transfer, enum blocking blocking)
{
    if (!transfer->busy)
        return true;
    bool done = blocking == BLOCK_ANYWHERE;
    gw_status status = done ? gpu->event_synchronize(transfer->event->handle)
                            : gpu->event_query(transfer->event->handle, &done);
    outcome_note(&transfer->outcome, status);
    /* The work may still be using scratch. Only a device that fails twice is taken for dead. */
    transfer->busy = status == GW_OK ? !done : !transfer->poll_failed;
    transfer->poll_failed = status != GW_OK && transfer->busy;
    return !transfer->busy;
}

/* Calls of one communicator run in the order in which they were made, whatever their streams. */
static gw_status communicate_on(struct transfer *transfer, gw_stream stream)
{
    const struct call *call = &transfer->call;
    if (!call->protocol->enqueue)
        return GW_OK;
    if (call->carrier) /* a plan's runs follow only each other */
        return call->protocol->enqueue(transfer, stream);
    TRY(sequence_follow(&call->comm->team->sequence, transfer->device, stream));
    TRY(call->protocol->enqueue(transfer, stream));
    return sequence_mark(&call->comm->team->sequence, transfer->device, stream);
}

/* The whole pipeline as work on a stream, with either a hold or the protocol in its middle. */
static gw_status queue_whole(struct transfer *transfer, gw_stream stream, struct series *series)
{
    const struct call_side *sides = transfer->call.sides;
    TRY(move_on_gpu(transfer, SEND, sides[SEND].pieces.bytes, stream));
    TRY(transfer_holds(transfer) ? hold_queue(transfer->workspace->hold, stream)
                                 : communicate_on(transfer, stream));
    TRY(move_on_gpu(transfer, RECV, sides[RECV].pieces.bytes, stream));
    if (series)
        TRY(sequence_mark(&series->sequence, transfer->device, stream));
    return mark(transfer, stream);
}

static gw_status start_held(struct transfer *transfer, gw_stream stream, struct series *series)
{
    gw_status status = series ? workspace_share(transfer, series) : workspace_prepare(transfer);
    if (status == GW_OK)
        status = queue_whole(transfer, stream, series);
    if (status != GW_OK)
        hold_release(transfer->workspace->hold, 0);
    transfer->in_order = true;
    return settle(transfer, stream, status);
}

/* Views on the host are packed before anything is queued, and so after waiting for the stream. */
static gw_status pack_host_now(struct transfer *transfer, gw_stream stream)
{
    TRY(transfer_follow(transfer, stream));
    watch_call(&transfer->call, "waiting for its stream");
    for (unsigned polls = 0; !transfer_caught_up(transfer, BLOCK_NOWHERE);)
        waiting.idle(&polls);
    TRY(outcome_close(&transfer->outcome));
    move_host_out(transfer);
    return GW_OK;
}

/*
 * Kernels that wait for other ranks go on the team's stream if the caller has none, since Gangway's
 * own must never wait. They also do if MPI's GPU copies for a request in flight, which a peer may
 * need before it calls, could be stuck behind them: that stream has hardware queues of its own.
 */
static gw_status start_on_stream(struct transfer *transfer, gw_stream stream, struct series *series)
{
    const struct call *call = &transfer->call;
    gw_stream given = stream;
    if (given == GW_STREAM_NONE ||
        (call->protocol->spins && call->posted_whole && !waiting.allows_spin()))
        TRY(team_stream(call->comm->team, transfer->device, &stream));
    if (given != stream && given != GW_STREAM_NONE) {
        TRY(mark(transfer, given));
        TRY(gpu->stream_wait_event(stream, transfer->event->handle));
    }
    transfer->in_order = given == stream && !transfer->routes[RECV].on_host;
    if (call->carrier)
        TRY(workspace_need(transfer));
    TRY(call->carrier ? workspace_share(transfer, series) : workspace_prepare(transfer));
    if (transfer->routes[SEND].on_host || (call->shortcuts && call->shortcuts->on_host))
        TRY(pack_host_now(transfer, stream));
    return settle(transfer, stream, queue_whole(transfer, stream, series));
}

/* Whether MPI touches only scratch, and so may start before the caller's stream has caught up. */
static bool may_post_early(const struct transfer *transfer)
{
    return transfer->routes[SEND].kind == GW_ROUTE_NONE &&
           route_uses_scratch(&transfer->routes[RECV]) && !transfer->call.shortcuts &&
           !transfer->is_chunk && !transfer->call.protocol->packs_views &&
           (!transfer->routes[RECV].mailed || mail_is_caught_up(&transfer->call));
}

/* An enqueued run's scratch is still in use by the run before it. */
static bool may_receive_early(const struct transfer *transfer)
{
    const struct route *route = &transfer->routes[RECV];
    return transfer->call.operation == &operation_exchange &&
           transfer->call.protocol->post_receives && route_uses_scratch(route) &&
           route->mailed != MAILED_ALL && !transfer_holds(transfer);
}

static gw_status start_with_gpu(struct transfer *transfer, gw_stream stream, struct series *series)
{
    if (transfer_runs_on_stream(transfer))
        return start_on_stream(transfer, stream, series);
    if (transfer->may_hold && stream != GW_STREAM_NONE && hold_possible(transfer->device)) {
        TRY(workspace_need(transfer));
        TRY(hold_take(&transfer->workspace->hold));
        if (transfer_holds(transfer))
            return start_held(transfer, stream, series);
    }
    if (transfer->step == STEP_IDLE)
        TRY(transfer_claim(transfer));
    TRY(workspace_prepare(transfer));
    /* If the previous chunk is still being unpacked, its event moves up to cover this one. */
    if (transfer->busy || route_uses_gpu(&transfer->routes[SEND]) ||
        combine_uses_mirror(&transfer->call))
        return move_and_mark(transfer, SEND, transfer->call.sides[SEND].pieces.bytes, stream);
    /* A blocking call unpacks on the caller's own stream, which is in order as it is. */
    bool unpacks_in_order =
        may_post_early(transfer) && !transfer->call.posted_whole && !transfer->routes[RECV].on_host;
    if (stream == GW_STREAM_NONE || unpacks_in_order)
        return GW_OK;
    bool waits = transfer->may_block && !may_post_early(transfer) && !may_receive_early(transfer);
    return settle(transfer, stream, follow(transfer, stream, waits));
}

/* The event comes before the protocol's part on the stream, so the rest doesn't wait for that. */
static gw_status start_in_two_parts(struct transfer *transfer, gw_stream stream)
{
    transfer->may_hold = false;
    TRY(start_with_gpu(transfer, stream, NULL));
    return settle(transfer, stream, transfer->call.protocol->enqueue(transfer, stream));
}

NEVER_INLINE gw_status start_on_device(struct transfer *transfer, gw_stream stream,
                                       struct series *series)
{
    gw_status status = GW_OK;
    const struct call *call = &transfer->call;
    bool has_two_parts = call->carrier && call->protocol->enqueue && call->protocol->post;
    ON_DEVICE(status, transfer->device,
              has_two_parts ? start_in_two_parts(transfer, stream)
                            : start_with_gpu(transfer, stream, series));
    return status;
}

ALWAYS_INLINE gw_status start_routed(struct transfer *transfer, gw_stream stream,
                                     struct series *series)
{
    if (transfer->device != GW_DEVICE_AUTO)
        return start_on_device(transfer, stream, series);
    return transfer_needs_scratch(transfer) ? workspace_prepare(transfer) : GW_OK;
}

NEVER_INLINE gw_status start_with_mail(struct transfer *transfer, gw_stream stream,
                                       struct series *series)
{
    struct call *call = &transfer->call;
    gw_status status = call->on_gpu ? GW_OK : mail_number(call); /* else its carrier has */
    if (status == GW_OK && (call->mailed[SEND] != transfer->routes[SEND].mailed ||
                            call->mailed[RECV] != transfer->routes[RECV].mailed))
        status = workspace_reroute(transfer);
    if (status == GW_OK)
        status = start_routed(transfer, stream, series);
    if (status != GW_OK)
        mail_withdraw(call);
    return status;
}

gw_status transfer_start(struct transfer *transfer, gw_stream stream, struct series *series)
{
    gw_status status = UNLIKELY(transfer->call.protocol->uses_mailboxes)
                           ? start_with_mail(transfer, stream, series)
                           : start_routed(transfer, stream, series);
    transfer->step = transfer_runs_on_stream(transfer) ? STEP_ON_STREAM : STEP_WAITING;
    if (!transfer->is_chunk)
        routes_report(&transfer->call, transfer->routes);
    return status;
}

bool transfer_busy_but_ready(struct transfer *transfer, enum blocking blocking)
{
    if (transfer_holds(transfer))
        return hold_reached(transfer->workspace->hold);
    return may_post_early(transfer) || transfer_caught_up(transfer, blocking);
}

/* An MPI works on GPU memory with the calling thread's device, and this may be any thread. */
static int32_t device_for_mpi(const struct transfer *transfer)
{
    return transfer->claims ? transfer->device : GW_DEVICE_AUTO;
}

void transfer_post_receives(struct transfer *transfer)
{
    gw_status status = GW_OK;
    if (transfer->receives_posted || outcome_failed(&transfer->outcome) ||
        !may_receive_early(transfer))
        return;
    transfer->receives_posted = true;
    ON_DEVICE(status, device_for_mpi(transfer), transfer->call.protocol->post_receives(transfer));
    outcome_note(&transfer->outcome, status);
}

void transfer_post(struct transfer *transfer)
{
    gw_status status = GW_OK;
    transfer->step = STEP_COMMUNICATING;
    if (outcome_failed(&transfer->outcome)) {
        if (transfer->call.protocol->give_up)
            transfer->call.protocol->give_up(transfer);
        return;
    }
    if (transfer->workspace)
        move_host_out(transfer);
    ON_DEVICE(status, device_for_mpi(transfer), transfer->call.protocol->post(transfer));
    outcome_note(&transfer->outcome, status);
}

static bool communicated(struct transfer *transfer, bool wait)
{
    const struct protocol *protocol = transfer->call.protocol;
    int32_t previous = 0;
    if (!protocol->complete)
        return true;
    outcome_note(&transfer->outcome, device_enter(device_for_mpi(transfer), &previous));
    bool done = protocol->complete(transfer, wait);
    device_leave(previous);
    return done;
}

static bool has_succeeded(const struct transfer *transfer)
{
    return transfer->outcome.envelope.status == GW_OK && !transfer->outcome.envelope.cancelled;
}

/* How many bytes of the wire are to be unpacked. */
static int64_t received(const struct transfer *transfer)
{
    const gw_envelope *envelope = &transfer->outcome.envelope;
    if (!has_succeeded(transfer))
        return 0;
    return operation_is_message(transfer->call.operation) ? envelope->bytes
                                                          : transfer->call.sides[RECV].pieces.bytes;
}

/* Unpack, if the stream has finished with the view: on the host, and then on the GPU. */
static bool store(struct transfer *transfer, enum blocking blocking, gw_stream stream)
{
    gw_status status = GW_OK;
    bool held = transfer_holds(transfer);
    /* A cancelled receive has queued nothing, and need not wait for its stream. */
    if (!held && transfer->outcome.envelope.cancelled &&
        transfer->call.sides[SEND].pieces.bytes == 0 && !combine_uses_mirror(&transfer->call))
        transfer->busy = false;
    if (!held && !transfer_caught_up(transfer, blocking))
        return false;
    if (transfer->step == STEP_ON_STREAM && transfer->call.protocol->conclude)
        outcome_note(&transfer->outcome, transfer->call.protocol->conclude(transfer));
    int64_t bytes = received(transfer);
    bool copies = move_shortcuts(&transfer->call, RECV).count > 0 && has_succeeded(transfer);
    move_host_in(transfer, bytes);
    if (held)
        hold_release(transfer->workspace->hold,
                     bytes > 0 && transfer->routes[RECV].mailed ? MAIL_SPAN : MAX(bytes, copies));
    else if (transfer->step == STEP_RECEIVED &&
             (copies || (bytes > 0 && route_uses_gpu(&transfer->routes[RECV]))))
        ON_DEVICE(status, transfer->device, move_and_mark(transfer, RECV, bytes, stream));
    outcome_note(&transfer->outcome, status);
    return true;
}

NEVER_INLINE bool step_after_mpi(struct transfer *transfer, enum blocking blocking,
                                 gw_stream stream)
{
    if (transfer->step == STEP_STORING ? !transfer_caught_up(transfer, blocking)
                                       : !store(transfer, blocking, stream))
        return false;
    transfer->step = transfer->busy ? STEP_STORING : STEP_ENDED;
    if (transfer->routes[RECV].mailed && !transfer->busy)
        mail_end(&transfer->call);
    return true;
}

bool transfer_step(struct transfer *transfer, enum blocking blocking, gw_stream stream)
{
    if (transfer->step != STEP_COMMUNICATING)
        return step_after_mpi(transfer, blocking, stream);
    if (!communicated(transfer, blocking >= BLOCK_IN_MPI))
        return false;
    transfer->step = transfer->workspace || transfer->busy ? STEP_RECEIVED : STEP_ENDED;
    return true;
}

void transfer_cancel(struct transfer *transfer)
{
    const struct protocol *protocol = transfer->call.protocol;
    if (transfer->step == STEP_WAITING) {
        transfer->outcome.envelope.cancelled = true;
        transfer->step = STEP_RECEIVED;
    } else if (transfer->step == STEP_COMMUNICATING && protocol->cancel) {
        outcome_note(&transfer->outcome, protocol->cancel(transfer));
    }
}

const char *transfer_step_name(const struct transfer *transfer)
{
    static const char *const names[] = {[STEP_IDLE] = "done",
                                        [STEP_WAITING] =
                                            "waiting for its stream, or for an earlier request",
                                        [STEP_COMMUNICATING] = "waiting in MPI",
                                        [STEP_RECEIVED] = "waiting for its stream, to unpack",
                                        [STEP_ON_STREAM] = "queued on its stream",
                                        [STEP_STORING] = "unpacking on the GPU",
                                        [STEP_ENDED] = "done"};
    return transfer->step == STEP_COMMUNICATING && transfer->call.uses_mailboxes
               ? "waiting for its peers"
               : names[transfer->step];
}

void transfer_rest(struct transfer *transfer)
{
    while (!transfer_caught_up(transfer, BLOCK_ANYWHERE))
        continue;
    if (transfer->event)
        event_give(transfer->event);
    if (transfer->claims)
        hold_allow();
    transfer->event = NULL;
    transfer->claims = transfer->cancelling = transfer->receives_posted = false;
    transfer->step = STEP_IDLE;
}

void transfer_give_back(struct transfer *transfer)
{
    transfer_rest(transfer);
    workspace_give_back(transfer);
}
