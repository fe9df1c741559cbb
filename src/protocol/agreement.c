#include "protocol/agreement.h"

#include "base/log.h"
#include "object/board.h"
#include "object/channel.h"
#include "object/state.h"
#include "object/tags.h"
#include "object/watch.h"
#include "pipeline/workspace.h"
#include "protocol/mismatch.h"
#include "protocol/protocols.h"

#include <pthread.h>
#include <string.h>

/* ---- Through MPI's nonblocking reduction ---- */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic mpi_handle merging, signature_type;

static void merge_for_mpi(void *in, void *inout, int *count, void *datatype)
{
    struct signature pair[2]; /* MPI's buffers needn't be aligned */
    (void)datatype;
    for (size_t at = 0; at < (size_t)*count * sizeof *pair; at += sizeof *pair) {
        memcpy(&pair[0], (char *)in + at, sizeof *pair);
        memcpy(&pair[1], (char *)inout + at, sizeof *pair);
        signature_merge(&pair[0], &pair[1]);
        memcpy((char *)inout + at, &pair[0], sizeof *pair);
    }
}

static gw_status define_merging(void)
{
    mpi_handle made = 0;
    int code = 0;
    pthread_mutex_lock(&lock);
    if (!signature_type && (code = mpi->bytes_type(sizeof(struct signature), &made)) == 0)
        signature_type = made;
    if (code == 0 && !merging && (code = mpi->op_create(merge_for_mpi, true, &made)) == 0)
        merging = made;
    pthread_mutex_unlock(&lock);
    return mpi_check(code);
}

void agreement_stop(void)
{
    if (merging)
        mpi->op_free(merging);
    if (signature_type)
        mpi->type_free(signature_type);
    merging = signature_type = 0;
}

static gw_status post_merge(const struct communicator *comm, void *signature, mpi_handle *request)
{
    LOCK_MPI;
    if (!merging)
        TRY(define_merging());
    struct mpi_collective native = {COLLECTIVE_ALLREDUCE,       .recv = signature,
                                    .in_place = true,           .count = 1,
                                    .datatype = signature_type, .op = merging};
    return mpi_check(mpi->collective(&native, comm->native, request));
}

static bool has_ended(mpi_handle *request, gw_status *status)
{
    LOCK_MPI;
    if (*request != mpi_library.facts.null_request)
        *status = mpi_check(mpi->complete(request, false, false, NULL));
    return *request == mpi_library.facts.null_request;
}

static gw_status await(mpi_handle request)
{
    gw_status status = GW_OK;
    for (unsigned polls = 0; !has_ended(&request, &status);)
        waiting.idle(&polls);
    return status;
}

/* ---- On a board ---- */

static void show(const struct board *board, int32_t place, const struct signature *signature)
{
    struct signature *line = board_line(board, place);
    const size_t skipped = sizeof line->serial;
    memcpy((char *)line + skipped, (const char *)signature + skipped, sizeof *line - skipped);
    __atomic_store_n(&line->serial, board->serial, __ATOMIC_RELEASE);
}

static const struct signature *await_line(const struct board *board, int32_t place)
{
    const struct signature *line = board_line(board, place);
    for (unsigned polls = 0; __atomic_load_n(&line->serial, __ATOMIC_ACQUIRE) != board->serial;) {
        if (polls == 1 && place < board->size)
            watch_peer(board->members ? board->members[place] : place);
        waiting.spin(&polls);
    }
    return line;
}

/* Send `out` to a leader and receive `in` from it. Either may be null. */
static gw_status trade(const struct communicator *comm, int32_t leader, struct signature *out,
                       struct signature *in)
{
    const struct board *board = comm->board;
    struct address peer = board->leaders[leader];
    mpi_handle send = mpi_library.facts.null_request;
    mpi_handle recv = send;
    {
        LOCK_MPI;
        struct mpi_message message = {out, sizeof *out, GW_U8, peer.rank, .tag = peer.tag};
        TRY(mpi_check(out ? mpi->isend(&message, comm->channel->native, &send) : 0));
        message.data = in;
        message.tag = board->leaders[board->leader].tag;
        TRY(mpi_check(in ? mpi->irecv(&message, comm->channel->native, NULL, &recv) : 0));
    }
    gw_status status = await(send);
    gw_status received = await(recv);
    return status == GW_OK ? received : status;
}

/* Recursive doubling. Leaders beyond a power of two first hand theirs to a neighbour. */
static gw_status merge_nodes(const struct communicator *comm, struct signature *all)
{
    int32_t own = comm->board->leader;
    int32_t power = 1 << (31 - __builtin_clz((unsigned)comm->board->leader_count));
    int32_t spare = comm->board->leader_count - power;
    struct signature theirs;
    if (own < 2 * spare && own % 2 == 1) {
        TRY(trade(comm, own - 1, all, NULL));
        return trade(comm, own - 1, NULL, all);
    }
    if (own < 2 * spare) {
        TRY(trade(comm, own + 1, NULL, &theirs));
        signature_merge(all, &theirs);
    }
    int32_t place = own < 2 * spare ? own / 2 : own - spare;
    for (int32_t bit = 1; bit < power; bit *= 2) {
        int32_t other = place ^ bit;
        TRY(trade(comm, other < spare ? 2 * other : other + spare, all, &theirs));
        signature_merge(other < place ? &theirs : all, other < place ? all : &theirs);
        if (other < place)
            *all = theirs;
    }
    return own < 2 * spare ? trade(comm, own + 1, all, NULL) : GW_OK;
}

/* Every rank merges in the same order, and so gets the same sum to the last bit. */
static gw_status merge_on_board(const struct communicator *comm, struct signature *all)
{
    struct board *board = comm->board;
    board->serial++;
    show(board, board->rank, all);
    if (board->members && board->rank > 0) {
        *all = *await_line(board, board->size);
        return GW_OK;
    }
    struct signature own = *all;
    if (board->rank > 0)
        *all = *await_line(board, 0);
    for (int32_t rank = 1; rank < board->size; rank++)
        signature_merge(all, rank == board->rank ? &own : await_line(board, rank));
    watch_peer(WATCH_NOBODY);
    if (!board->members)
        return GW_OK;
    gw_status status = merge_nodes(comm, all);
    if (status != GW_OK) /* nobody can be told more, but the node's ranks must not wait on */
        *all = (struct signature){
            .status = (uint8_t)status, .culprit = comm->rank, .differs = 1 << MODE};
    show(board, board->size, all);
    return status;
}

static gw_status link_nodes(struct communicator *comm, struct board *board)
{
    int32_t tag = 0;
    TRY(channel_need(comm));
    gw_status status =
        group_share_failure(communicator_group(comm), board->rank == 0 ? tag_take(0, &tag) : GW_OK);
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
    if (comm->size == 1 || !settings.check)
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

static gw_status merge_all(struct communicator *comm, struct signature *signature)
{
    mpi_handle request = 0;
    /* A rank that has found one of these to spoil the communicator won't come. */
    for (unsigned polls = 0; comm->open_comparisons > 0 && !comm->spoilt_from;)
        waiting.idle(&polls);
    TRY(check_usable(comm));
    if (comm->board)
        return merge_on_board(comm, signature);
    TRY(post_merge(comm, signature, &request));
    return await(request);
}

NEVER_INLINE gw_status share_failure(struct communicator *comm, struct signature *signature)
{
    struct signature own = *signature;
    gw_status status = GW_OK;
    KEEP_MESSAGE(status = merge_all(comm, signature));
    return status == GW_OK ? mismatch_explain(comm, NULL, &own, signature) : own.status;
}

gw_status agreement_reach(struct communicator *comm, const struct call *call,
                          struct signature *signature)
{
    if (comm->size == 1)
        return signature->status;
    if (UNLIKELY(signature->status))
        return share_failure(comm, signature);
    struct signature own = *signature;
    TRY(merge_all(comm, signature));
    return signature_objects(signature) ? mismatch_explain(comm, call, &own, signature) : GW_OK;
}

/* ---- Requests ---- */

struct comparison {
    enum { DUE, POSTED, ENDED } state;
    int64_t number;
    mpi_handle request;
    char signature[sizeof(struct signature)]; /* a call's arrays are aligned only to 8 */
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
    memcpy(comparison->signature, &signature, sizeof signature);
    gw_status status = check_usable(comm);
    if (status == GW_OK)
        status = post_merge(comm, comparison->signature, &comparison->request);
    comparison->state = status == GW_OK ? POSTED : ENDED;
    comparison->number = ++comm->comparisons;
    comm->open_comparisons += status == GW_OK;
    outcome_note(&transfer->outcome, status);
}

/* Act on what the ranks have found, unless `status` says that they could not compare. */
static void conclude(struct transfer *transfer, gw_status status)
{
    const struct comparison *comparison = transfer->workspace->comparison;
    struct communicator *comm = transfer->call.comm;
    struct signature all;
    memcpy(&all, comparison->signature, sizeof all);
    if (status == GW_OK && !signature_objects(&all)) {
        deliver(transfer, &all);
        return;
    }
    if (!outcome_failed(&transfer->outcome))
        outcome_fail(&transfer->outcome, status == GW_OK ? mismatch_summarize(&all) : status);
    if (all.committed || transfer->workspace->posted_count > 0)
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
        if (!has_ended(&comparison->request, &status))
            return false;
        conclude(transfer, status);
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
