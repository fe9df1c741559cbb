#include "driver/start.h"

#include "call/carrier.h"
#include "call/summary.h"
#include "driver/bell.h"
#include "driver/progress_thread.h"
#include "driver/waiting.h"
#include "mpi/alone.h"
#include "pipeline/workspace.h"
#include "protocol/agreement.h"
#include "protocol/choose.h"

#include <pthread.h>

/*
 * Whether the host could never tell if a request on `comm` reached MPI only after its call: it has
 * no MPI calls of its own, or none on `comm`, and a thread posts the request while it is in them.
 */
static bool may_post_later(const struct communicator *comm)
{
    return mpi_is_ours_alone() ||
           (!comm->visible && progress_thread_start() && progress_thread_is_free());
}

/* What may have to be waited for, and so comes before the order of starts is fixed. */
NEVER_INLINE gw_status arm(struct request *request, gw_stream stream)
{
    struct transfer *transfer = &request->transfer;
    const struct request_extras *extras = request->extras;
    TRY(protocol_check_request(&transfer->call));
    if (extras)
        TRY(sequence_follow(
            &(extras->original ? extras->original->extras : extras)->series.sequence,
            transfer->device, stream));
    if (call_needs_host_thread(&transfer->call)) {
        /* No stream may be held either, since no thread would be there to release it. */
        for (unsigned polls = 0; !hold_forbid();)
            waiting_idle(&polls);
        bell_bar();
        request->bars = true;
        if (!mpi_is_ours_alone()) /* nor to post what it was trusted to */
            waiting_flush(NULL);
    }
    request->compares =
        operation_is_collective(transfer->call.operation) && !transfer_runs_on_stream(transfer) &&
        (transfer->call.protocol->in_signature || protocol_compares_requests(transfer->call.comm));
    if (request->compares) {
        request->cautious = may_post_later(transfer->call.comm);
        TRY(agreement_prepare(transfer));
    }
    transfer->may_hold = request->mode == MODE_ENQUEUED && progress_thread_start();
    if (transfer_runs_on_stream(transfer))
        threads.shared = true; /* with whoever synchronises a stream: see progress_reap */
    return GW_OK;
}

ALWAYS_INLINE gw_status begin(struct request *request, gw_stream stream)
{
    struct request_extras *extras = request->extras;
    TRY(transfer_start(&request->transfer, stream,
                       extras && extras->original ? &extras->original->extras->series : NULL));
    if (extras && roctx_is_on())
        extras->range = roctx_start(request->transfer.call.name);
    atomic_store_explicit(&request->done, false, memory_order_relaxed);
    progress_add(request);
    return GW_OK;
}

/*
 * Requests must be listed in the order in which they enter the GPU's queues, or one could be held
 * back by another that is stuck behind it. LOCK_REQUESTS won't do: beginning may wait.
 */
NEVER_INLINE gw_status begin_among_threads(struct request *request, gw_stream stream)
{
    static pthread_mutex_t order = PTHREAD_MUTEX_INITIALIZER;
    bool ordered = !transfer_runs_on_stream(&request->transfer);
    if (ordered)
        pthread_mutex_lock(&order);
    gw_status status = begin(request, stream);
    if (ordered)
        pthread_mutex_unlock(&order);
    return status;
}

static bool must_be_posted(const struct request *request)
{
    LOCK_REQUESTS;
    return !request->done && request->list == UNPOSTED &&
           !may_post_later(request->transfer.call.comm);
}

/* See to it that a request which has begun gets on without this thread, or else wait until it has.
 */
NEVER_INLINE void attend(struct request *request)
{
    for (unsigned polls = 0; must_be_posted(request); waiting_idle(&polls))
        if (polls == 0)
            watch_step(
                "waiting for its stream or an earlier request, since the program calls MPI too");
    if ((threads.eager || !progress_is_quiet()) && progress_thread_start())
        bell_ring();
}

/* An enqueued call that can't hold its stream keeps the stream's order by running to its end. */
static void run_to_end(struct request *request)
{
    watch_step("waiting for the call to end, since it can't hold its stream");
    for (unsigned polls = 0; !progress_test(request, false);)
        waiting_idle(&polls);
}

ALWAYS_INLINE gw_status start_resolved(struct request *request, gw_stream stream)
{
    struct transfer *transfer = &request->transfer;
    if (request->extras || operation_is_collective(transfer->call.operation))
        TRY(arm(request, stream));
    TRY(threads.shared ? begin_among_threads(request, stream) : begin(request, stream));
    if (threads.eager || !progress_is_quiet())
        attend(request);
    if (request->mode == MODE_ENQUEUED && !transfer->in_order)
        run_to_end(request);
    return GW_OK;
}

NEVER_INLINE gw_status start_carried(struct request *request, gw_stream stream)
{
    struct transfer *transfer = &request->transfer;
    struct call *call = &transfer->call;
    struct carrier *carrier = call->carrier;
    const struct protocol *usual = call->protocol;
    TRY(carrier->begin(call, request->mode == MODE_ENQUEUED && stream != GW_STREAM_NONE));
    if (call->on_gpu)
        transfer->must_stage = NULL;
    gw_status status = call->protocol == usual ? GW_OK : transfer_route(transfer);
    if (status == GW_OK)
        status = start_resolved(request, stream);
    carrier->end(carrier, status == GW_OK ? NULL : call);
    return status;
}

ALWAYS_INLINE gw_status start(struct request *request, gw_stream stream)
{
    struct transfer *transfer = &request->transfer;
    watch_call(&transfer->call, "starting");
    TRY(transfer_resolve_stream(transfer, &stream));
    return UNLIKELY(transfer->call.carrier) ? start_carried(request, stream)
                                            : start_resolved(request, stream);
}

gw_status start_again(struct request *request, gw_stream stream)
{
    outcome_open(&request->transfer.outcome, &request->transfer.call);
    gw_status status = start(request, stream);
    if (status != GW_OK && operation_is_collective(request->transfer.call.operation))
        start_refusal(request->transfer.call.comm, status);
    if (status != GW_OK)
        request_finish(request);
    return status;
}

gw_status start_prepare(struct request *request)
{
    struct transfer *transfer = &request->transfer;
    transfer->device = transfer->call.device;
    TRY(workspace_reroute(transfer));
    return transfer_prepare(transfer);
}

/*
 * It stays unposted until the ranks have compared, and so holds back the next collective: if a peer
 * has given MPI this one already, that must not meet it.
 */
static void post_refusal(struct communicator *comm, gw_status status)
{
    struct request *request = NULL;
    if (request_open(MODE_NONBLOCKING, "a collective that was refused", &operation_barrier,
                     &request) != GW_OK)
        return;
    struct transfer *transfer = &request->transfer;
    gw_request handle = handle_publish(&request->slot);
    communicator_retain(comm);
    transfer->call.comm = comm;
    transfer->call.posted_whole = request->compares = request->cautious = true;
    transfer->call.protocol = protocol_usual(&transfer->call);
    transfer_open(transfer);
    request->active = false;
    if (agreement_prepare(transfer) == GW_OK && transfer_route(transfer) == GW_OK) {
        outcome_fail(&transfer->outcome, status);
        transfer->step = STEP_WAITING;
        request->done = false;
        if (!may_post_later(comm))
            waiting_post_all(comm);
        progress_add(request);
    } else {
        request_finish(request);
    }
    handle_close(&request_table, handle);
}

void start_refusal(struct communicator *comm, gw_status status)
{
    if (protocol_compares_requests(comm))
        KEEP_MESSAGE(post_refusal(comm, status));
}

static gw_status add_extras(struct request *request, struct request *original, gw_request owner)
{
    struct call *call = &request->transfer.call;
    TRY(call_array(call, 1, sizeof *request->extras, (void **)&request->extras));
    *request->extras = (struct request_extras){.original = original,
                                               .owner = owner,
                                               .asked = original ? original->extras->asked
                                                                 : protocol_asked(call->comm)};
    if (original)
        handle_retain(&original->slot);
    return GW_OK;
}

static gw_status choose_for_collective(struct request *request, const struct request *original)
{
    struct call *call = &request->transfer.call;
    bool enqueued = request->mode == MODE_ENQUEUED;
    gw_protocol now = protocol_asked(call->comm);
    gw_protocol *asked = request->extras ? &request->extras->asked : &now;
    if (protocol_needs_set_up(call, *asked, enqueued)) {
        waiting_flush(call->comm);
        TRY(protocol_set_up(call, asked));
    }
    return protocol_choose_for_request(call, original ? &original->transfer.call : NULL, *asked,
                                       enqueued);
}

gw_status start_fresh(struct request *request, struct request *original, gw_request owner,
                      gw_stream stream)
{
    struct transfer *transfer = &request->transfer;
    struct call *call = &transfer->call;
    call->posted_whole = true;
    if (request->mode != MODE_NONBLOCKING || roctx_is_on())
        TRY(add_extras(request, original, owner));
    if (operation_is_collective(call->operation))
        TRY(choose_for_collective(request, original));
    else
        call->protocol = protocol_usual(call);
    if (request->mode == MODE_PERSISTENT) {
        TRY(protocol_check_request(call));
        TRY(start_prepare(request));
        routes_report(call, transfer->routes);
        return GW_OK;
    }
    if (request->mode == MODE_ENQUEUED && !transfer_runs_on_stream(transfer))
        transfer->must_stage = "MPI's own GPU copies could wait behind the held stream";
    TRY(transfer_route(transfer));
    return start(request, stream);
}
