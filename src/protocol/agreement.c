#include "protocol/agreement.h"

#include "base/log.h"
#include "object/board.h"
#include "object/channel.h"
#include "object/state.h"
#include "object/tags.h"
#include "pipeline/workspace.h"
#include "protocol/merge.h"
#include "protocol/mismatch.h"
#include "protocol/protocols.h"

#include <string.h>

static gw_status link_nodes(struct communicator *comm, struct board *board)
{
    int32_t tag = 0;
    TRY(channel_need(comm));
    gw_status status = group_share_failure(communicator_group(comm),
                                           board->ring.rank == 0 ? tag_take(0, &tag) : GW_OK);
    if (status == GW_OK)
        status =
            board_link(communicator_group(comm), board, (struct address){comm->channel->rank, tag});
    if (status != GW_OK)
        tag_give(tag);
    return status;
}

void agreement_set_up(struct communicator *comm)
{
    struct board *board = NULL;
    if (comm->size == 1 || !settings.check || comm->board)
        return;
    communicators_sweep();
    gw_status status = board_create(communicator_group(comm), &board);
    if (status == GW_OK && board->members)
        status = link_nodes(comm, board);
    if (status == GW_OK) {
        comm->board = board;
        return;
    }
    LOG(LOG_ROUTE | LOG_INIT, "comparing collectives through MPI, because %s", status_message());
    board_free(board);
}

void agreement_stop(void)
{
    merge_stop();
}

/* ---- Blocking calls ---- */

static gw_status check_usable(const struct communicator *comm)
{
    TRY(communicator_check_alive(comm));
    if (comm->spoilt_from)
        return fail(GW_ERR_STATE,
                    "the ranks disagreed about an earlier collective on this "
                    "communicator that MPI had already been given, and can't take back");
    return GW_OK;
}

ALWAYS_INLINE gw_status merge_all(struct communicator *comm, const struct signature *own,
                                  struct signature *all)
{
    /* A rank that has found one of these to spoil the communicator won't come. */
    for (unsigned polls = 0; comm->open_comparisons > 0 && !comm->spoilt_from;)
        waiting.idle(&polls);
    TRY(check_usable(comm));
    return merge_now(comm, own, all);
}

NEVER_INLINE gw_status share_failure(struct communicator *comm, const struct signature *own,
                                     struct signature *all)
{
    gw_status status = GW_OK;
    KEEP_MESSAGE(status = merge_all(comm, own, all));
    return status == GW_OK ? mismatch_explain(comm, NULL, own, all) : own->status;
}

gw_status agreement_reach(struct communicator *comm, const struct call *call,
                          struct signature *signature)
{
    if (comm->size == 1)
        return signature->status;
    struct signature own = *signature;
    if (UNLIKELY(own.status))
        return share_failure(comm, &own, signature);
    TRY(merge_all(comm, &own, signature));
    return signature_objects(signature) ? mismatch_explain(comm, call, &own, signature) : GW_OK;
}

/* ---- Requests ---- */

struct comparison {
    enum { DUE, POSTED, ENDED } state;
    int64_t number;
    struct merging merging;
};

static void make_signature(const struct transfer *transfer, struct signature *signature)
{
    const struct call *call = &transfer->call;
    signature_make(call, transfer->outcome.envelope.status, signature);
    signature->carries = call->protocol->in_signature;
    if (signature->carries && signature->bytes > 0)
        memcpy(signature->data, transfer->routes[SEND].wire, (size_t)signature->bytes);
}

static void deliver(const struct transfer *transfer, const struct signature *all)
{
    if (all->carries && transfer->call.block > 0)
        memcpy(transfer->routes[RECV].wire, all->data, (size_t)transfer->call.block);
}

gw_status agreement_prepare(struct transfer *transfer)
{
    TRY(workspace_need(transfer));
    struct comparison **comparison = &transfer->workspace->comparison;
    if (!*comparison)
        TRY(call_array(&transfer->call, 1, sizeof **comparison, (void **)comparison));
    (*comparison)->state = DUE;
    return GW_OK;
}

void agreement_post(struct transfer *transfer, bool commits)
{
    struct comparison *comparison = transfer->workspace->comparison;
    struct communicator *comm = transfer->call.comm;
    struct signature signature;
    if (comparison->state != DUE)
        return;
    make_signature(transfer, &signature);
    signature.committed = commits && !signature.status;
    gw_status status = check_usable(comm);
    if (status == GW_OK)
        status = merge_post(comm, &signature, &comparison->merging);
    comparison->state = status == GW_OK ? POSTED : ENDED;
    comparison->number = ++comm->comparisons;
    comm->open_comparisons += status == GW_OK;
    outcome_note(&transfer->outcome, status);
}

/* Act on what the ranks have found, unless `status` says that they could not compare. */
static void conclude(struct transfer *transfer, const struct signature *all, gw_status status)
{
    const struct comparison *comparison = transfer->workspace->comparison;
    struct communicator *comm = transfer->call.comm;
    if (status == GW_OK && !signature_objects(all)) {
        deliver(transfer, all);
        return;
    }
    if (!outcome_failed(&transfer->outcome))
        outcome_fail(&transfer->outcome, status == GW_OK ? mismatch_summarize(all) : status);
    if (all->committed || transfer->workspace->posted_count > 0)
        comm->spoilt_from = comparison->number + 1;
    if (transfer->workspace->posted_count > 0)
        workspace_abandon(transfer);
}

bool agreement_test(struct transfer *transfer)
{
    struct comparison *comparison = transfer->workspace->comparison;
    struct communicator *comm = transfer->call.comm;
    gw_status status = GW_OK;
    bool is_open = comparison->state == POSTED;
    if (comparison->state == DUE)
        return false;
    if (UNLIKELY(comm->spoilt_from) && comparison->number >= comm->spoilt_from) {
        /* The ranks that knew so sooner have not posted theirs. */
        if (is_open || transfer->workspace->posted_count > 0) {
            outcome_note(&transfer->outcome, check_usable(comm));
            workspace_abandon(transfer);
        }
    } else if (is_open) {
        struct signature all;
        if (!merge_test(comm, &comparison->merging, &all, &status))
            return false;
        conclude(transfer, &all, status);
    }
    comparison->state = ENDED;
    if (is_open)
        comm->open_comparisons--;
    return true;
}

/* ---- The protocol that needs nothing more ---- */

static gw_status post(struct transfer *transfer)
{
    struct signature signature;
    if (transfer->call.posted_whole) {
        agreement_post(transfer, false);
        return GW_OK;
    }
    make_signature(transfer, &signature);
    transfer->agreed = true;
    TRY(agreement_reach(transfer->call.comm, &transfer->call, &signature));
    deliver(transfer, &signature);
    return GW_OK;
}

const struct protocol protocol_agreement = {
    .name = "agreement",
    .account = ": the data travels with the ranks' comparison, and is reduced",
    .stages_off_gpu = "it is so small that it travels with the ranks' comparison",
    .in_signature = true,
    .post = post,
};
