/* Entry points that run a persistent request, or change its arrays. */
#include "api/api.h"
#include "api/drive.h"
#include "api/view.h"
#include "engine/bare.h"
#include "engine/blocking.h"
#include "engine/compare.h"
#include "engine/progress.h"
#include "engine/rebind.h"

/* Take a reference to an inactive persistent request, and mark it active so that it is ours. */
static gw_status seize(gw_request handle, struct request **request)
{
    TRY(life_check());
    TRY(handle_acquire(&request_table, handle, "request", (void **)request));
    gw_status status = GW_OK;
    if ((*request)->mode != MODE_PERSISTENT)
        status = fail(GW_ERR_ARGUMENT, "the request is not persistent: it comes from %s",
                      (*request)->name);
    else if (atomic_exchange(&(*request)->active, true))
        status = fail(GW_ERR_STATE, "the request from %s is still active; wait for it first",
                      (*request)->name);
    if (status != GW_OK)
        handle_drop(&(*request)->slot);
    return status;
}

static gw_status let_go(struct request *request, bool active, gw_status status)
{
    if (!active)
        request->active = false;
    handle_drop(&request->slot);
    return status;
}

static gw_status start(gw_request handle, gw_stream stream)
{
    struct request *request = NULL;
    TRY(seize(handle, &request));
    WATCH("gw_start");
    gw_status status = compare_if_asked(&request->call, false, GW_OK);
    if (status == GW_OK)
        status = progress_start(request, stream);
    return let_go(request, status == GW_OK, status);
}

gw_status gw_start(gw_request persistent, gw_stream stream)
{
    return RESULT(start(persistent, stream));
}

static gw_status start_all(int64_t count, const gw_request *persistent, gw_stream stream)
{
    TRY(api_check_length("count", count));
    if (count > 0)
        NEED(persistent);
    for (int64_t i = 0; i < count; i++) {
        gw_status status = start(persistent[i], stream);
        if (status != GW_OK) {
            status_add_context("persistent[%" PRId64 "]", i);
            return status;
        }
    }
    return GW_OK;
}

gw_status gw_startall(int64_t count, const gw_request *persistent, gw_stream stream)
{
    return RESULT(start_all(count, persistent, stream));
}

static gw_status run_copy(struct call *copy, const struct request *request, gw_stream stream,
                          gw_envelope *envelope)
{
    WATCH("gw_run");
    TRY(progress_await_lane(&request->lane));
    TRY(compare_if_asked(copy, true, call_copy(copy, &request->call)));
    copy->posted_whole = false;
    return operation_is_collective(copy->operation) ? blocking_collective(copy, stream)
                                                    : blocking_messages(copy, stream, envelope);
}

static gw_status run(gw_request handle, gw_stream stream, gw_envelope *envelope)
{
    struct request *request = NULL;
    struct call copy;
    gw_envelope received = EMPTY_ENVELOPE;
    TRY(api_check_envelope(envelope, 0));
    TRY(seize(handle, &request));
    gw_status status = stream_spares_host(stream) ? bare_call(&request->call, &received) : NOT_BARE;
    if (status == NOT_BARE) {
        call_open(&copy, "gw_run", request->call.operation);
        status = run_copy(&copy, request, stream, &received);
        call_close(&copy);
    }
    received.status = status;
    api_write_envelope(envelope, 0, &received);
    return let_go(request, false, status);
}

gw_status gw_run(gw_request persistent, gw_stream stream, gw_envelope *envelope)
{
    return RESULT(run(persistent, stream, envelope));
}

/* Each run is a request of its own, so the host can be any number of steps ahead of the stream. */
static gw_status enqueue(gw_request handle, gw_stream stream, gw_request *request)
{
    struct request *original = NULL;
    struct request *run = NULL;
    if (request)
        *request = GW_NULL;
    TRY(seize(handle, &original));
    WATCH("gw_enqueue");
    gw_status status =
        drive_open("gw_enqueue", MODE_ENQUEUED, original->call.operation, request, &run);
    if (status == GW_OK) {
        handle_retain(&original->slot);
        run->original = original;
        status = compare_if_asked(&run->call, false, call_copy(&run->call, &original->call));
        status = drive_described(run, status, stream, request);
    }
    return let_go(original, false, status);
}

gw_status gw_enqueue(gw_request persistent, gw_stream stream, gw_request *request)
{
    return RESULT(enqueue(persistent, stream, request));
}

/* `arrays` is only a holder for checked views: `from` on one side, and `to` on the other. */
static gw_status swap(struct request *request, struct call *arrays, int64_t count,
                      const gw_view *from, const gw_view *to, int64_t view_size)
{
    TRY(api_check_array("from", from, count, view_size, sizeof *from));
    if (count == 0)
        return GW_OK;
    TRY(view_resolve_list(arrays, RECV, to, (int32_t)count, view_size, "to"));
    TRY(api_result("to", views_require_buffers(arrays)));
    TRY(view_resolve_list(arrays, SEND, from, (int32_t)count, view_size, "from"));
    TRY(rebind(&request->call, arrays->sides[SEND].operands, arrays->sides[RECV].operands,
               (int32_t)count));
    TRY(transfer_reroute(&request->transfer));
    return transfer_prepare(&request->transfer);
}

static gw_status rebind_request(gw_request handle, int64_t count, const gw_view *from,
                                const gw_view *to, int64_t view_size)
{
    struct request *request = NULL;
    struct call arrays;
    TRY(seize(handle, &request));
    call_open(&arrays, "gw_rebind", &operation_exchange);
    gw_status status = swap(request, &arrays, count, from, to, view_size);
    call_close(&arrays);
    return let_go(request, false, status);
}

gw_status gw_rebind(gw_request persistent, int64_t count, const gw_view *from, const gw_view *to,
                    int64_t view_size)
{
    return RESULT(rebind_request(persistent, count, from, to, view_size));
}
