#include "engine/progress.h"

#include "base/log.h"
#include "engine/progress_thread.h"
#include "engine/threads.h"

#include <pthread.h>

#define FEW 4 /* more than a call can add, and few enough to cost little */

struct request_list {
    struct request *first, *last;
    _Atomic int64_t length; /* may be read without the lock */
};

/* Each request that is not done is in one list. The engine lock guards them and their requests. */
static struct request_list waiting; /* in call order */
static struct request_list posted;
static struct request_list unattended; /* posted, and enqueued or released by the user */
static uint64_t moves;                 /* counts the steps that requests have taken */
static _Atomic int64_t queued;         /* how many of them need nothing but the GPU */

static struct inbox released;

static int64_t length(const struct request_list *list)
{
    return atomic_load_explicit(&list->length, memory_order_relaxed);
}

static void unlist(struct request *request)
{
    struct request_list *list = request->list;
    *(request->previous ? &request->previous->next : &list->first) = request->next;
    *(request->next ? &request->next->previous : &list->last) = request->previous;
    atomic_store_explicit(&list->length, length(list) - 1, memory_order_relaxed);
}

static void enlist(struct request *request, struct request_list *list)
{
    request->list = list;
    request->previous = list->last;
    request->next = NULL;
    *(list->last ? &list->last->next : &list->first) = request;
    list->last = request;
    atomic_store_explicit(&list->length, length(list) + 1, memory_order_relaxed);
}

/* Put a request that has left STEP_WAITING at the end of the list where it now belongs. */
static void relist(struct request *request)
{
    unlist(request);
    enlist(request, request->orphan || request->mode == MODE_ENQUEUED ? &unattended : &posted);
}

static void recycle(struct request *request)
{
    outcome_close(&request->outcome);
    handle_recycle(&request->slot);
}

/* May run in a finalizer, so whatever needs a lock is left where the next call will find it. */
static void expire(void *object)
{
    struct request *request = object;
    bool done = request->step == STEP_DONE;
    if (done && request->mode != MODE_PERSISTENT) {
        recycle(request);
        return;
    }
    if (done)
        call_drop_views(&request->call);
    inbox_put(&released, &request->link);
}

struct handle_table request_table = {
    .kind = HANDLE_REQUEST, .object_size = sizeof(struct request), .expire = expire};

static void bury(struct request *request)
{
    if (request->mode == MODE_PERSISTENT)
        request_close(request);
    if (request->outcome.envelope.status != GW_OK && request->active &&
        request->mode != MODE_ENQUEUED)
        log_line("warning: %s, whose request was released, failed: %s", request->name,
                 request->outcome.message ? request->outcome.message : "out of memory");
    recycle(request);
}

static bool advance(struct request *request)
{
    enum step before = request->step;
    bool done = before != STEP_WAITING && request_advance(request);
    moves += done || request->step != before;
    if (!done)
        return false;
    bool orphan = request->orphan;
    unlist(request);
    if (call_is_queued(&request->call))
        queued--;
    request_finish(request);
    if (orphan)
        bury(request);
    return true;
}

static bool held_back(const struct call *call, const struct request *end)
{
    for (const struct request *earlier = waiting.first; earlier != end; earlier = earlier->next)
        if (calls_conflict(&earlier->call, call))
            return true;
    return false;
}

static bool try_to_post(struct request *request)
{
    /* Cheapest first: the host may be thousands of enqueued steps ahead. */
    if ((request_holds(request) && !hold_reached(&request->hold)) ||
        held_back(&request->call, request) || !request_ready(request))
        return false;
    request_post(request);
    relist(request);
    moves++;
    return true;
}

static void adopt_orphans(void)
{
    for (struct inbox_link *link = inbox_take(&released); link;) {
        struct request *request = CONTAINER_OF(link, struct request, link);
        link = link->next;
        request->orphan = true;
        if (request->step == STEP_DONE)
            bury(request);
        else if (request->step != STEP_WAITING)
            relist(request);
    }
}

/* Take up to `most` requests from the front of a list, and put those that remain at its back. */
static void advance_some(struct request_list *list, int64_t most)
{
    for (int64_t turns = MIN(most, length(list)); turns > 0; turns--) {
        struct request *request = list->first;
        if (!advance(request))
            relist(request);
    }
}

static void post_waiting(void)
{
    for (struct request *request = waiting.first, *next; request; request = next) {
        next = request->next;
        try_to_post(request);
    }
}

static void add(struct request *request)
{
    engine_lock();
    /* Not the whole of `waiting`: starting n requests on a late stream would take n^2 queries. */
    while (waiting.first && try_to_post(waiting.first))
        continue;
    enlist(request, &waiting);
    try_to_post(request);
    adopt_orphans();
    advance_some(&unattended, FEW);
    engine_unlock();
    progress_thread_wake();
}

static int64_t in_flight(void)
{
    return length(&waiting) + length(&posted) + length(&unattended);
}

bool progress_allows_spin(void)
{
    progress_chores();
    return in_flight() == queued || (progress_thread_start() && !holds_are_forbidden());
}

/* `*ordered` tells whether later work on the stream will follow the call without the host's help.
 */
static gw_status start_queued(struct request *request, gw_stream stream, bool *ordered)
{
    struct transfer *transfer = &request->transfer;
    transfer->steps_aside = request->call.protocol == GW_PROTOCOL_RCCL && !progress_allows_spin();
    *ordered =
        stream != GW_STREAM_NONE && !transfer->sides[RECV].route.on_host && !transfer->steps_aside;
    TRY(request_begin(request, stream));
    engine_lock();
    adopt_orphans();
    advance_some(&unattended, FEW);
    enlist(request, request->mode == MODE_ENQUEUED ? &unattended : &posted);
    queued++;
    engine_unlock();
    progress_thread_wake();
    return GW_OK;
}

static gw_status start_posted(struct request *request, gw_stream stream, bool *ordered)
{
    /*
     * Requests must enter `waiting` in the order in which they enter the GPU's queues, or one could
     * be held back by another that is stuck behind it. The engine lock won't do: beginning may
     * wait.
     */
    static pthread_mutex_t order = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&order);
    gw_status status = request_begin(request, stream);
    *ordered = request_holds(request);
    if (status == GW_OK)
        add(request);
    pthread_mutex_unlock(&order);
    return status;
}

gw_status progress_start(struct request *request, gw_stream stream)
{
    bool enqueued = request->mode == MODE_ENQUEUED;
    bool ordered = false;
    watch_step(&request->call, "starting");
    TRY(request_arm(request, &stream));
    TRY(call_is_queued(&request->call) ? start_queued(request, stream, &ordered)
                                       : start_posted(request, stream, &ordered));
    if (enqueued && !ordered)
        watch_step(NULL, "waiting for the call to end, since it can't hold its stream");
    for (unsigned turns = 0; enqueued && !ordered && !progress_test(request);)
        progress_idle(&turns);
    return GW_OK;
}

bool progress_is_quiet(void)
{
    return (length(&waiting) | length(&unattended)) == 0 && inbox_empty(&released);
}

void progress_chores(void)
{
    if (progress_is_quiet())
        return;
    engine_lock();
    adopt_orphans();
    post_waiting();
    advance_some(&unattended, FEW);
    engine_unlock();
}

bool progress_test(struct request *request)
{
    if (request->step == STEP_DONE)
        return true;
    engine_lock();
    bool done = request->step == STEP_DONE || advance(request);
    if (!done && request->step == STEP_QUEUED) /* as in progress_idle */
        communicators_poke();
    engine_unlock();
    return done;
}

gw_status progress_reap(int32_t device)
{
    gw_status status = GW_OK;
    if (queued == 0)
        return GW_OK;
    if (device != GW_DEVICE_AUTO)
        ON_DEVICE(status, device, gpu->synchronize());
    engine_lock();
    adopt_orphans();
    for (struct request *request = unattended.first, *next; request; request = next) {
        next = request->next;
        if (request->step == STEP_QUEUED)
            advance(request);
    }
    engine_unlock();
    return status;
}

void progress_cancel(struct request *request)
{
    engine_lock();
    if (request->step != STEP_DONE) {
        request_cancel(request);
        if (request->step != STEP_WAITING)
            relist(request);
    }
    engine_unlock();
}

void progress_all(void)
{
    engine_lock();
    adopt_orphans();
    post_waiting();
    advance_some(&posted, INT64_MAX);
    advance_some(&unattended, INT64_MAX);
    engine_unlock();
}

bool progress_pending(void)
{
    return length(&waiting) > 0 || holds_exist();
}

bool progress_holds_back(const struct call *call)
{
    if (length(&waiting) == 0)
        return false;
    engine_lock();
    bool held = held_back(call, NULL);
    engine_unlock();
    return held;
}

enum activity progress_turn(void)
{
    engine_lock();
    uint64_t before = moves;
    progress_chores();
    /* Testing a request swaps the host's error handler, under the host's feet; a probe does not. */
    if (posted.first && !threads.take_turns && communicator_exposed(posted.first->call.comm)) {
        relist(posted.first);
        communicators_poke();
    } else {
        advance_some(&posted, 1);
    }
    enum activity turn = in_flight() == 0 ? TURN_IDLE : moves != before ? TURN_MOVED : TURN_STILL;
    engine_unlock();
    return turn;
}

void progress_nudge(void)
{
    /* What we wait for may be a stream that waits for a peer, which waits for our other requests.
     */
    engine_lock();
    advance_some(&posted, 1);
    /* Or for a message that the host itself has posted, which testing a queued call won't move. */
    if (queued > 0)
        communicators_poke();
    engine_unlock();
}

bool progress_has_requests(void)
{
    return in_flight() > 0;
}

static bool any_waiting_on(const struct communicator *comm)
{
    engine_lock();
    const struct request *request = waiting.first;
    while (request && request->call.comm != comm)
        request = request->next;
    engine_unlock();
    return request != NULL;
}

void progress_post_all(const struct communicator *comm)
{
    for (unsigned turns = 0; any_waiting_on(comm);)
        progress_idle(&turns);
}

bool progress_each(bool (*visit)(struct request *request))
{
    const struct request_list *lists[] = {&waiting, &posted, &unattended};
    bool all = true;
    engine_lock();
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (struct request *request = lists[i]->first; request && all; request = request->next)
            all = visit(request);
    engine_unlock();
    return all;
}
