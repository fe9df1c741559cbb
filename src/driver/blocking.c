#include "driver/blocking.h"

#include "base/arguments.h"
#include "call/summary.h"
#include "driver/chunk.h"
#include "driver/waiting.h"
#include "pipeline/blocks.h"
#include "protocol/choose.h"

ALWAYS_INLINE gw_status run_whole(struct transfer *transfer, gw_stream stream)
{
    transfer->may_block = stream != GW_STREAM_NONE && progress_blocking() == BLOCK_ANYWHERE;
    TRY(transfer_start(transfer, stream, NULL));
    waiting_carry(transfer, stream, STEP_ENDED);
    return GW_OK;
}

/* A collective whose protocol and chunks the ranks may have to vote on. Within MPI. */
NEVER_INLINE gw_status run_agreed(struct transfer *transfer, gw_stream stream)
{
    struct call *call = &transfer->call;
    int64_t width = 0;
    TRY(protocol_choose(call));
    if (call->on_gpu)
        transfer->device = call->device;
    TRY(transfer_route(transfer));
    TRY(transfer_claim(transfer));
    TRY(chunks_choose_width(transfer, &width));
    return width < call->block ? chunks_run(transfer, width, stream) : run_whole(transfer, stream);
}

NEVER_INLINE gw_status vote_on_blocks(struct call *call)
{
    int64_t overflow = blocks_overflow(call);
    communicator_begin_mpi(call->comm);
    gw_status status = protocol_vote(call, &overflow, 1);
    communicator_end_mpi(call->comm);
    call->blocks_fit = !overflow;
    return status;
}

static inline gw_status run(struct transfer *transfer, gw_stream stream)
{
    struct call *call = &transfer->call;
    bool collective = operation_is_collective(call->operation);
    watch_call(call, "waiting for the device");
    TRY(transfer_resolve_stream(transfer, &stream));
    if (collective && !waiting_is_needless())
        waiting_flush(call->comm);
    if (collective && operation_shape(call->operation) >= SHAPE_VARIED && blocks_want_vote(call))
        TRY(vote_on_blocks(call));
    if (collective && !protocol_is_obvious(call)) {
        communicator_begin_mpi(call->comm);
        gw_status status = run_agreed(transfer, stream);
        communicator_end_mpi(call->comm);
        return status;
    }
    call->protocol = protocol_usual(call);
    TRY(transfer_route(transfer));
    return run_whole(transfer, stream);
}

gw_status blocking_run(struct transfer *transfer, gw_stream stream, gw_envelope *envelope)
{
    transfer_open(transfer);
    outcome_note(&transfer->outcome, run(transfer, stream));
    transfer_close(transfer);
    argument_write_envelope(envelope, 0, &transfer->outcome.envelope);
    return outcome_close(&transfer->outcome);
}

gw_status blocking_follow(int32_t device, gw_stream stream)
{
    struct transfer nothing;
    gw_status status = GW_OK;
    call_open(&nothing.call, "", &operation_exchange, NULL, 0);
    nothing.call.device = device;
    transfer_open(&nothing);
    TRY(transfer_resolve_stream(&nothing, &stream));
    if (stream != GW_STREAM_NONE)
        ON_DEVICE(status, nothing.device, transfer_follow(&nothing, stream));
    if (outcome_note(&nothing.outcome, status) && nothing.busy)
        waiting_catch_up(&nothing);
    transfer_close(&nothing);
    return outcome_close(&nothing.outcome);
}

gw_status blocking_probe(const struct call *call, bool wait, bool *found, mpi_handle *matched,
                         gw_envelope *envelope)
{
    const struct message *wanted = call->sides[RECV].messages;
    gw_status status = GW_OK;
    unsigned polls = 0;
    *found = false;
    watch_call(call, "waiting for a message");
    communicator_begin_mpi(call->comm);
    do {
        waiting_idle(&polls);
        if (!progress_holds_back(call))
            status = mpi_check(mpi->probe(wanted->peer, wanted->tag, call->comm->native,
                                          wait && !progress_pending(), found, matched, envelope));
    } while (wait && !*found && status == GW_OK);
    communicator_end_mpi(call->comm);
    return status;
}
