#include "driver/progress.h"

#include "driver/backlog.h"
#include "driver/deferred.h"
#include "protocol/agreement.h"

#define FEW   4  /* more than a call can add, and few enough to cost little */
#define CROWD 16 /* of unposted requests: more are indexed, and tried in turns */

/* LOCK_REQUESTS guards the lists and their requests. The lengths may be read without it. */
static struct {
    struct request *first, *last;
} lists[REQUEST_LISTS];
_Atomic int64_t progress_lengths[REQUEST_LISTS];

static uint64_t moves;             /* counts the steps that requests have taken */
static _Atomic int64_t on_streams; /* how many of them need nothing but the GPU */

/* Unposted requests, or null: the one after the last that was posted, and the next in turn. */
static struct request *likely, *in_turn;

static inline void unlist(struct request *request)
{
    enum request_list list = request->list;
    if (UNLIKELY(list == UNPOSTED)) {
        likely = request->next;
        in_turn = in_turn == request ? request->next : in_turn;
        if (request->entries)
            backlog_remove(request);
    }
    *(request->previous ? &request->previous->next : &lists[list].first) = request->next;
    *(request->next ? &request->next->previous : &lists[list].last) = request->previous;
    atomic_store_explicit(&progress_lengths[list], progress_length(list) - 1, memory_order_release);
}

/* Put a request at the end of the list where it belongs. */
static inline void enlist(struct request *request)
{
    enum request_list list = request->transfer.step == STEP_WAITING              ? UNPOSTED
                             : request->orphan || request->mode == MODE_ENQUEUED ? UNATTENDED
                                                                                 : POSTED;
    request->list = (uint8_t)list;
    request->previous = lists[list].last;
    request->next = NULL;
    *(lists[list].last ? &lists[list].last->next : &lists[list].first) = request;
    lists[list].last = request;
    atomic_store_explicit(&progress_lengths[list], progress_length(list) + 1, memory_order_release);
}

static void relist(struct request *request)
{
    unlist(request);
    enlist(request);
}

static bool advance(struct request *request, enum blocking blocking)
{
    struct transfer *transfer = &request->transfer;
    while (transfer->step != STEP_ENDED) {
        if (transfer->step == STEP_WAITING ||
            (UNLIKELY(request->compares) && !agreement_test(transfer)) ||
            !transfer_step(transfer, blocking, GW_STREAM_NONE))
            return false;
        moves++;
        /* Before the step that releases the stream, so that whoever synchronises that finds it. */
        if (outcome_failed(&transfer->outcome) && request->mode == MODE_ENQUEUED &&
            !request->deferred) {
            deferred_note(transfer->call.name, &transfer->outcome, request->extras->owner);
            request->deferred = true;
        }
    }
    bool orphan = request->orphan;
    unlist(request);
    if (transfer_runs_on_stream(transfer))
        on_streams--;
    request_finish(request);
    if (orphan)
        request_bury(request);
    return true;
}

/* Take up to `most` requests from the front of a list, and put those that remain at its back. */
static void advance_some(enum request_list list, int64_t most)
{
    for (int64_t polls = MIN(most, progress_length(list)); polls > 0 && lists[list].first;
         polls--) {
        struct request *request = lists[list].first;
        if (request && !advance(request, BLOCK_NOWHERE))
            relist(request);
    }
}

static inline bool is_indexed(void)
{
    return UNLIKELY(progress_length(UNPOSTED) > CROWD) && backlog_catch_up(lists[UNPOSTED].last);
}

static inline bool held_back(const struct call *call, const struct request *end)
{
    if (is_indexed())
        return backlog_holds_back(call, end);
    for (const struct request *earlier = lists[UNPOSTED].first; earlier && earlier != end;
         earlier = earlier->next)
        if (calls_conflict(&earlier->transfer.call, call))
            return true;
    return false;
}

/* MPI gets each signature and then its collective, in call order, however soon each rank posts. */
NEVER_INLINE bool compare_and_post(struct request *request)
{
    struct transfer *transfer = &request->transfer;
    if (!transfer->call.protocol->in_signature) {
        agreement_post(transfer, !request->cautious);
        if (request->cautious && !agreement_test(transfer))
            return false;
    }
    transfer_post(transfer);
    agreement_post(transfer, false); /* which a transfer that has failed leaves out */
    return true;
}

ALWAYS_INLINE bool try_to_post(struct request *request)
{
    struct transfer *transfer = &request->transfer;
    /* Cheapest first: the host may be thousands of enqueued steps ahead. */
    if ((transfer_holds(transfer) && !transfer_ready(transfer, BLOCK_NOWHERE)) ||
        held_back(&transfer->call, request))
        return false;
    if (!transfer_ready(transfer, BLOCK_NOWHERE)) {
        transfer_post_receives(transfer);
        return false;
    }
    if (UNLIKELY(request->compares))
        return compare_and_post(request);
    transfer_post(transfer);
    return true;
}

/* Post from `request` on until `misses` were not ready, and return the one after the last tried. */
static struct request *post_from(struct request *request, int64_t misses)
{
    for (struct request *next; request && misses > 0; request = next) {
        next = request->next;
        if (try_to_post(request)) {
            relist(request);
            moves++;
        } else {
            misses--;
        }
    }
    return request;
}

/* With `all` false, only up to the first that is not ready. A crowd takes several calls. */
static void post_unposted(bool all)
{
    bool crowded = all && progress_length(UNPOSTED) > CROWD;
    post_from(lists[UNPOSTED].first, all && !crowded ? INT64_MAX : 1);
    if (crowded) {
        post_from(likely, 1);
        in_turn = post_from(in_turn ? in_turn : lists[UNPOSTED].first, CROWD);
    }
}

static void adopt_orphans(void)
{
    for (struct inbox_link *link = inbox_take(&requests_released); link;) {
        struct request *request = CONTAINER_OF(link, struct request, link);
        link = link->next;
        request->orphan = true;
        if (request->done)
            request_bury(request);
        else if (request->list != UNPOSTED)
            relist(request);
    }
}

static void do_chores(bool post_all, int64_t most)
{
    adopt_orphans();
    post_unposted(post_all);
    advance_some(UNATTENDED, most);
}

void progress_chores(void)
{
    if (progress_is_quiet())
        return;
    LOCK_REQUESTS;
    do_chores(true, FEW);
}

void progress_add(struct request *request)
{
    LOCK_REQUESTS;
    /* Not all: starting n requests on a late stream would take n^2 queries. */
    if (!progress_is_quiet())
        do_chores(false, FEW);
    if (request->transfer.step == STEP_ON_STREAM)
        on_streams++;
    else
        try_to_post(request);
    enlist(request);
}

bool progress_test(struct request *request, bool patient)
{
    LOCK_REQUESTS;
    if (request->done)
        return true;
    if (UNLIKELY(request->list == UNPOSTED) && progress_length(UNPOSTED) > CROWD)
        post_from(request, 1);
    /* Not with the lock, nor for one that has scratch: another may be ready to unpack first. */
    bool blocks = patient && !locked_ && !request->transfer.workspace && !progress_pending();
    if (advance(request, blocks ? BLOCK_IN_MPI : BLOCK_NOWHERE))
        return true;
    if (request->transfer.step == STEP_ON_STREAM) /* as in progress_nudge */
        communicators_poke();
    return false;
}

void progress_cancel(struct request *request)
{
    LOCK_REQUESTS;
    const struct call *call = &request->transfer.call;
    /* The other ranks count on a collective or a plan, and the sender on a matched receive. */
    if (request->done || !operation_is_message(call->operation) || call->matched ||
        request->transfer.step == STEP_ON_STREAM)
        return;
    transfer_cancel(&request->transfer);
    relist(request);
}

void progress_all(void)
{
    LOCK_REQUESTS;
    post_from(lists[UNPOSTED].first, INT64_MAX);
    do_chores(false, INT64_MAX);
    advance_some(POSTED, INT64_MAX);
}

void progress_nudge(void)
{
    LOCK_REQUESTS;
    /* We may be waiting for a stream that waits for a peer, which waits for our other requests. */
    advance_some(POSTED, 1);
    /* Or for a message that the host itself has posted, which no test of an event would move. */
    if (on_streams > 0)
        communicators_poke();
}

enum activity progress_poll(void)
{
    LOCK_REQUESTS;
    uint64_t before = moves;
    do_chores(true, FEW);
    struct request *first = lists[POSTED].first;
    /* Testing a request swaps the host's error handler, under the host's feet; a probe does not. */
    if (first && !threads.serialized && communicator_exposed(first->transfer.call.comm)) {
        relist(first);
        communicators_poke();
    } else {
        advance_some(POSTED, 1);
    }
    return progress_in_flight() == 0 ? ACTIVITY_NONE
           : moves != before         ? ACTIVITY_MOVED
                                     : ACTIVITY_STILL;
}

gw_status progress_reap(int32_t device)
{
    gw_status status = GW_OK;
    if (on_streams == 0)
        return GW_OK;
    if (device != GW_DEVICE_AUTO)
        ON_DEVICE(status, device, gpu->synchronize());
    LOCK_REQUESTS;
    adopt_orphans();
    for (struct request *request = lists[UNATTENDED].first, *next; request; request = next) {
        next = request->next;
        if (request->transfer.step == STEP_ON_STREAM)
            advance(request, BLOCK_NOWHERE);
    }
    return status;
}

bool progress_all_on_streams(void)
{
    return progress_in_flight() == on_streams;
}

bool progress_holds_back(const struct call *call)
{
    if (progress_length(UNPOSTED) == 0)
        return false;
    LOCK_REQUESTS;
    return held_back(call, NULL);
}

bool progress_has_unposted(const struct communicator *comm)
{
    LOCK_REQUESTS;
    if (is_indexed())
        return backlog_has(comm);
    const struct request *request = lists[UNPOSTED].first;
    while (request && request->transfer.call.comm != comm)
        request = request->next;
    return request != NULL;
}

bool progress_only_cautious(const struct communicator *comm)
{
    LOCK_REQUESTS;
    const struct request *request = lists[UNPOSTED].first;
    while (request && request->cautious && request->transfer.call.comm != comm)
        request = request->next;
    return !request && !holds_exist();
}

void progress_drop_caution(const struct communicator *comm, bool others)
{
    LOCK_REQUESTS;
    for (struct request *request = lists[UNPOSTED].first; request; request = request->next)
        request->cautious &= (request->transfer.call.comm == comm) == others;
}

bool progress_each(bool (*visit)(struct request *request))
{
    LOCK_REQUESTS;
    for (enum request_list list = 0; list < REQUEST_LISTS; list++)
        for (struct request *request = lists[list].first; request; request = request->next)
            if (!visit(request))
                return false;
    return true;
}
