#include "driver/blocking.h"

#include "base/arguments.h"
#include "call/summary.h"
#include "driver/chunk.h"
#include "driver/waiting.h"
#include "pipeline/blocks.h"
#include "protocol/agreement.h"
#include "protocol/choose.h"

#include <string.h>

ALWAYS_INLINE gw_status begin(struct transfer *transfer, gw_stream stream)
{
    transfer->may_block = stream != GW_STREAM_NONE && progress_blocking() == BLOCK_ANYWHERE;
    return transfer_start(transfer, stream, NULL);
}

ALWAYS_INLINE gw_status run_whole(struct transfer *transfer, gw_stream stream)
{
    if (transfer->step == STEP_IDLE)
        TRY(begin(transfer, stream));
    waiting_carry(transfer, stream, STEP_ENDED);
    return GW_OK;
}

/*
 * Some rank is about to block in MPI with a request unposted, which another's stream may be waiting
 * for. So the ranks meet once more, when none has anything left to wait for but this call.
 */
NEVER_INLINE gw_status meet_when_ready(struct communicator *comm, const struct transfer *transfer,
                                       gw_stream stream)
{
    for (unsigned polls = 0; holds_exist();)
        waiting_idle(&polls);
    gw_status status = transfer ? blocking_follow(transfer->device, stream) : GW_OK;
    struct signature signature = signature_of_kind(comm, COLLECTIVE_BARRIER, true, status);
    if (transfer)
        watch_call(&transfer->call, "waiting for the other ranks");
    return agreement_reach(comm, NULL, &signature);
}

/* `transfer` is null for a meeting. */
ALWAYS_INLINE gw_status reach(struct communicator *comm, const struct transfer *transfer,
                              gw_stream stream, struct signature *signature)
{
    signature->postpones = waiting_postpones();
    TRY(agreement_reach(comm, transfer ? &transfer->call : NULL, signature));
    return UNLIKELY(signature->postpones) && comm->size > 1 && !signature->parcels
               ? meet_when_ready(comm, transfer, stream)
               : GW_OK;
}

/* Compare with the other ranks, to whom this one brings `status`. */
static gw_status agree(const struct transfer *transfer, gw_stream stream, gw_status status,
                       bool *same_ballots)
{
    const struct call *call = &transfer->call;
    struct signature signature;
    signature_make(call, status, &signature);
    watch_call(call, "waiting for the other ranks");
    status = reach(call->comm, transfer, stream, &signature);
    *same_ballots = !(signature.differs & 1 << BALLOT);
    return status;
}

/* The same for a started call, which needs MPI no more if all ranks offer parcels. */
NEVER_INLINE gw_status agree_with_parcel(struct transfer *transfer, gw_stream stream)
{
    const struct call *call = &transfer->call;
    struct signature signature;
    if (transfer->busy && call->sides[SEND].pieces.bytes > 0)
        waiting_catch_up(transfer);
    signature_make(call, outcome_close(&transfer->outcome), &signature);
    if ((signature.parcels = signature.status == GW_OK))
        parcel_offer(transfer);
    watch_call(call, "waiting for the other ranks");
    TRY(reach(call->comm, transfer, stream, &signature));
    if (signature.parcels)
        parcel_accept(transfer);
    return GW_OK;
}

/* Its one exchange is its communicate step, so it must come to that whatever fails before. */
ALWAYS_INLINE gw_status run_in_signature(struct transfer *transfer, gw_stream stream)
{
    gw_status status = transfer_route(transfer);
    if (status == GW_OK)
        status = run_whole(transfer, stream);
    if (transfer->agreed)
        return status;
    return agree(transfer, stream, status == GW_OK ? outcome_close(&transfer->outcome) : status,
                 &(bool){0});
}

static inline bool votes_on_blocks(const struct call *call)
{
    return operation_shape(call->operation) >= SHAPE_VARIED && blocks_want_vote(call);
}

/*
 * All that can fail on one rank alone: choose the protocol, routes and chunks, take scratch, and
 * begin, unless that would already communicate.
 */
static gw_status prepare(struct transfer *transfer, gw_stream stream, struct chunks *chunks)
{
    struct call *call = &transfer->call;
    if (votes_on_blocks(call)) {
        int64_t overflow = blocks_overflow(call);
        TRY(protocol_vote(call, &overflow, 1));
        call->blocks_fit = !overflow;
    }
    gw_status status = protocol_choose(call);
    if (call->on_gpu)
        transfer->device = call->device;
    if (status == GW_OK)
        status = transfer_route(transfer);
    if (status == GW_OK)
        status = transfer_claim(transfer);
    TRY(chunks_open(chunks, transfer, status));
    if (chunks->are_cut || call->protocol->in_signature)
        return GW_OK;
    return transfer_runs_on_stream(transfer) ? transfer_prepare(transfer) : begin(transfer, stream);
}

/*
 * Each rank first prepares as if all voted as it does. Usually they do, and then one exchange has
 * settled everything. If not, or if something must be set up, they vote and prepare again.
 */
static gw_status prepare_together(struct transfer *transfer, gw_stream stream,
                                  struct chunks *chunks)
{
    struct call *call = &transfer->call;
    int32_t device = transfer->device;
    bool same_ballots = false;
    if (settings.check) {
        call->ballot = BALLOT_OPEN;
        gw_status status = prepare(transfer, stream, chunks);
        TRY(agree(transfer, stream, call->ballot == BALLOT_UNREADY ? GW_OK : status,
                  &same_ballots));
        if (same_ballots && call->ballot != BALLOT_UNREADY)
            return GW_OK;
        chunks_close(chunks, transfer);
        transfer_close(transfer);
        call_forget_protocol(call);
        transfer_open(transfer);
        transfer->device = device;
    }
    watch_step("waiting for the other ranks");
    communicator_begin_mpi(call->comm);
    gw_status status = prepare(transfer, stream, chunks);
    communicator_end_mpi(call->comm);
    if (!settings.check || (status == GW_OK && call->protocol->in_signature))
        return status;
    return agree(transfer, stream, status, &same_ballots);
}

NEVER_INLINE gw_status run_prepared(struct transfer *transfer, gw_stream stream)
{
    struct chunks chunks;
    LOCK_MPI;
    chunks.are_cut = false;
    gw_status status = prepare_together(transfer, stream, &chunks);
    if (status == GW_OK)
        status = chunks.are_cut                          ? chunks_run(&chunks, transfer, stream)
                 : transfer->call.protocol->in_signature ? run_in_signature(transfer, stream)
                                                         : run_whole(transfer, stream);
    outcome_note(&transfer->outcome, status);
    chunks_close(&chunks, transfer);
    return GW_OK;
}

NEVER_INLINE gw_status refuse(const struct transfer *transfer, gw_status status)
{
    KEEP_MESSAGE(waiting_before_agreement(transfer->call.comm));
    return settings.check ? agree(transfer, GW_STREAM_NONE, status, &(bool){0}) : status;
}

ALWAYS_INLINE gw_status run_collective(struct transfer *transfer, gw_status status,
                                       gw_stream stream)
{
    struct call *call = &transfer->call;
    if (UNLIKELY(status != GW_OK))
        return refuse(transfer, status);
    if (!waiting_is_needless())
        waiting_before_agreement(call->comm);
    call->protocol = votes_on_blocks(call) ? NULL : protocol_if_obvious(call);
    if (!call->protocol)
        return run_prepared(transfer, stream);
    if (call->protocol->in_signature)
        return run_in_signature(transfer, stream);
    if ((status = transfer_route(transfer)) == GW_OK)
        status = begin(transfer, stream);
    if (status == GW_OK && parcel_suits(call) && parcel_possible(transfer))
        TRY(agree_with_parcel(transfer, stream));
    else
        TRY(settings.check ? agree(transfer, stream, status, &(bool){0}) : status);
    return run_whole(transfer, stream);
}

static inline gw_status run(struct transfer *transfer, gw_status status, gw_stream stream)
{
    struct call *call = &transfer->call;
    if (status == GW_OK) {
        watch_call(call, "waiting for the device");
        status = transfer_resolve_stream(transfer, &stream);
    }
    if (operation_is_collective(call->operation) && call->comm)
        return run_collective(transfer, status, stream);
    TRY(status);
    call->protocol = protocol_usual(call);
    TRY(transfer_route(transfer));
    return run_whole(transfer, stream);
}

gw_status blocking_run(struct transfer *transfer, gw_status described, gw_stream stream,
                       gw_envelope *envelope)
{
    transfer_open(transfer);
    outcome_note(&transfer->outcome, run(transfer, described, stream));
    transfer_close(transfer);
    if (described == GW_OK)
        argument_write_envelope(envelope, 0, &transfer->outcome.envelope);
    return outcome_close(&transfer->outcome);
}

gw_status blocking_meet(struct communicator *comm, enum meeting meeting, gw_status status)
{
    struct signature signature = signature_of_kind(comm, (int)meeting, true, status);
    KEEP_MESSAGE(waiting_before_agreement(comm));
    return settings.check ? reach(comm, NULL, GW_STREAM_NONE, &signature) : status;
}

gw_status blocking_combine(struct communicator *comm, enum meeting meeting, gw_status status,
                           enum builtin op, uint64_t *word)
{
    struct signature signature = signature_of_kind(comm, (int)meeting, true, status);
    signature.type = GW_U64;
    signature.bytes = sizeof *word;
    signature.op = (uint8_t)op;
    signature.carries = true;
    memcpy(signature.data, word, sizeof *word);
    if (!waiting_is_needless())
        KEEP_MESSAGE(waiting_before_agreement(comm));
    watch_step("waiting for the other ranks");
    TRY(reach(comm, NULL, GW_STREAM_NONE, &signature));
    memcpy(word, signature.data, sizeof *word);
    return GW_OK;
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
    LOCK_MPI; /* no handler is swapped: whatever MPI could object to has been checked */
    do {
        waiting_idle(&polls);
        if (!progress_holds_back(call))
            status = mpi_check(mpi->probe(wanted->peer, wanted->tag, call->comm->native,
                                          wait && !progress_pending(), found, matched, envelope));
    } while (wait && !*found && status == GW_OK);
    return status;
}
