#include "engine/blocking.h"

#include "engine/chunk.h"
#include "engine/progress.h"
#include "engine/progress_thread.h"
#include "engine/protocol.h"
#include "engine/queued.h"
#include "engine/reduction.h"
#include "engine/wire.h"

void blocking_flush(const struct communicator *comm)
{
    watch_step(NULL, "waiting for earlier requests to reach MPI");
    progress_chores();
    if (progress_pending() && progress_thread_is_free()) {
        progress_post_all(comm);
    } else {
        for (unsigned turns = 0; progress_pending();)
            progress_idle(&turns);
    }
    watch_step(NULL, "waiting for the other ranks");
}

static gw_status follow(struct transfer *transfer, gw_stream stream)
{
    TRY(transfer_resolve_stream(transfer, &stream));
    TRY(transfer_begin(transfer, stream, true));
    return progress_await(transfer);
}

gw_status blocking_follow(int32_t device, gw_stream stream)
{
    struct call nothing;
    struct transfer transfer;
    if (stream == GW_STREAM_NONE)
        return GW_OK;
    call_open(&nothing, "", &operation_messages);
    nothing.device = device;
    transfer_open(&transfer, &nothing);
    gw_status status = follow(&transfer, stream);
    transfer_close(&transfer);
    return status;
}

/* Unpacking on the caller's own stream is in order as it is, which saves a wait. */
static bool needs_gate(const struct transfer *transfer)
{
    return !transfer_can_start_early(transfer) || transfer->sides[RECV].route.on_host;
}

/*
 * Only a request that could match the same message has to be posted first. Others may be stuck
 * behind a busy stream for long, so while there are any we poll instead of blocking in MPI.
 */
static void exchange(struct transfer *transfer, struct outcome *outcome)
{
    const struct call *call = transfer->call;
    /* A datatype with gaps can't be overrun. */
    bool guarded = mpi_faults.overruns && call->operation == &operation_messages &&
                   call->sides[RECV].message_count == 1 && !call->matched &&
                   !transfer->sides[RECV].route.as_vector;
    unsigned turns = 0;
    watch_step(call, "waiting for an earlier request to reach MPI");
    while (progress_holds_back(call))
        progress_idle(&turns);
    watch_step(NULL, "waiting in MPI");

    communicator_shield_requests(call->comm);
    if (guarded || outcome_note(outcome, wire_post(transfer, RECV)))
        if (!outcome_note(outcome, wire_post(transfer, SEND)))
            wire_cancel(transfer);
    for (bool posted = !guarded; !posted && outcome_note(outcome, GW_OK); progress_idle(&turns))
        outcome_note(outcome,
                     wire_post_guarded(transfer, !progress_pending(), &posted, &outcome->envelope));
    for (bool done = false; !done; progress_idle(&turns))
        outcome_note(outcome,
                     wire_complete(transfer, !progress_pending(), &done, &outcome->envelope));
    communicator_unshield_requests(call->comm);
}

static gw_status run_messages(struct transfer *transfer, gw_stream stream, struct outcome *outcome)
{
    watch_step(transfer->call, "waiting for the device");
    TRY(transfer_resolve_stream(transfer, &stream));
    TRY(transfer_route(transfer));
    TRY(transfer_claim(transfer));
    transfer_report(transfer);
    TRY(transfer_begin(transfer, stream, needs_gate(transfer)));
    TRY(progress_await(transfer));
    transfer_load(transfer);
    if (transfer->call->operation != &operation_copy)
        exchange(transfer, outcome);
    TRY(transfer_store(transfer, outcome_received(outcome, transfer->call), stream));
    return progress_await(transfer);
}

gw_status blocking_messages(struct call *call, gw_stream stream, gw_envelope *envelope)
{
    struct transfer transfer;
    struct outcome outcome;
    transfer_open(&transfer, call);
    outcome_open(&outcome, call);
    outcome_note(&outcome, run_messages(&transfer, stream, &outcome));
    transfer_close(&transfer);

    *envelope = outcome.envelope;
    gw_status status = outcome_raise(&outcome);
    outcome_close(&outcome);
    return status;
}

gw_status blocking_probe(const struct call *call, bool wait, bool *found, mpi_handle *matched,
                         gw_envelope *envelope)
{
    const struct message *wanted = call->sides[RECV].messages;
    gw_status status = GW_OK;
    unsigned turns = 0;
    *found = false;
    watch_step(call, "waiting for a message");
    communicator_shield(call->comm);
    do {
        progress_idle(&turns);
        if (!progress_holds_back(call))
            status = mpi_check(mpi->probe(wanted->peer, wanted->tag, call->comm->native,
                                          wait && !progress_pending(), found, matched, envelope));
    } while (wait && !*found && status == GW_OK);
    communicator_unshield(call->comm);
    return status;
}

/*
 * Two transfers take turns at the chunks, so that the GPU packs the next and unpacks the last while
 * MPI moves this one. A call that is not chunked is the same with one chunk.
 */
static gw_status run_chunks(struct chunks *chunks, gw_stream stream)
{
    bool spoilt = false;
    struct transfer *transfer = chunk_select(chunks, 0);
    TRY(transfer_begin(transfer, stream, chunks->count > 1 || needs_gate(transfer)));
    for (int64_t index = 0; transfer; index++) {
        struct transfer *next = NULL;
        TRY(progress_await(transfer));
        transfer_load(transfer);
        if (index + 1 < chunks->count) {
            next = chunk_select(chunks, index + 1);
            TRY(transfer_begin(next, stream, false));
        }
        watch_step(NULL, "waiting for the other ranks");
        /* The other ranks may not share a user operator's failure, so all the chunks are run. */
        gw_status status = call_is_queued(transfer->call) ? queued_communicate(transfer, stream)
                                                          : wire_collective(transfer);
        TRY(status == GW_ERR_OPERATOR ? GW_OK : status);
        spoilt |= status != GW_OK;
        TRY(transfer_store(transfer, spoilt ? 0 : transfer->sides[RECV].pieces.bytes, stream));
        if (!next)
            TRY(progress_await(transfer));
        transfer = next;
    }
    return spoilt ? reduction_failure() : GW_OK;
}

static gw_status communicate(struct chunks *chunks, gw_stream stream)
{
    struct transfer *whole = &chunks->transfers[0];
    TRY(protocol_choose(whole->call));
    if (whole->call->on_gpu)
        whole->device = whole->call->device;
    TRY(transfer_route(whole));
    TRY(transfer_claim(whole));
    TRY(chunks_plan(chunks));
    return run_chunks(chunks, stream);
}

static gw_status run_collective(struct chunks *chunks, gw_stream stream)
{
    struct communicator *comm = chunks->transfers[0].call->comm;
    watch_step(chunks->transfers[0].call, "waiting for the device");
    TRY(transfer_resolve_stream(&chunks->transfers[0], &stream));
    blocking_flush(comm);
    communicator_shield(comm);
    gw_status status = communicate(chunks, stream);
    communicator_unshield(comm);
    return status;
}

gw_status blocking_collective(struct call *call, gw_stream stream)
{
    struct chunks chunks;
    chunks_open(&chunks, call);
    gw_status status = run_collective(&chunks, stream);
    chunks_close(&chunks);
    return status;
}
