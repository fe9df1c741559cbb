/* Entry points that run a persistent request, or change its arrays. */
#include "api/persistent.h"

#include "api/api.h"
#include "api/drive.h"
#include "call/carrier.h"
#include "call/rebind.h"
#include "call/views.h"
#include "driver/blocking.h"
#include "driver/start.h"

/* Take a reference to an inactive persistent request, and mark it active so that it is ours. */
static gw_status seize(gw_request handle, struct request **request)
{
    TRY(life_check());
    TRY(handle_acquire(&request_table, handle, "request", (void **)request));
    gw_status status = GW_OK;
    if ((*request)->mode != MODE_PERSISTENT)
        status = fail(GW_ERR_ARGUMENT, "the request is not persistent: it comes from %s",
                      (*request)->transfer.call.name);
    else if (atomic_exchange(&(*request)->active, true))
        status = fail(GW_ERR_STATE, "the request from %s is still active; wait for it first",
                      (*request)->transfer.call.name);
    if (status != GW_OK)
        handle_drop(&(*request)->slot);
    return status;
}

/* Tell the other ranks, but keep this rank's own account of the failure. */
static void refuse(gw_request handle, bool blocking, gw_status status)
{
    KEEP_MESSAGE(drive_refused_run(handle, blocking, status));
}

static gw_status seize_to_run(gw_request handle, bool blocking, struct request **request)
{
    gw_status status = seize(handle, request);
    if (UNLIKELY(status != GW_OK))
        refuse(handle, blocking, status);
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
    WATCH("gw_start");
    TRY(seize_to_run(handle, false, &request));
    gw_status status = start_again(request, stream);
    return let_go(request, status == GW_OK, status);
}

gw_status gw_start(gw_request persistent, gw_stream stream)
{
    return RESULT(start(persistent, stream));
}

gw_status gw_startall(int64_t count, const gw_request *persistent, gw_stream stream)
{
    ENTRY_TRY(argument_check_length("count", count));
    if (count > 0)
        ENTRY_NEED(persistent);
    for (int64_t i = 0; i < count; i++) {
        gw_status status = start(persistent[i], stream);
        if (status != GW_OK) {
            status_add_context("persistent[%" PRId64 "]", i);
            while (++i < count)
                refuse(persistent[i], false, status);
            return RESULT(status);
        }
    }
    return GW_OK;
}

gw_status persistent_run(const char *name, struct request *request, gw_stream stream,
                         gw_envelope *envelope)
{
    struct transfer copy;
    int64_t room[ROOM_ON_STACK];
    call_borrow(&copy.call, &request->transfer.call, room, COUNT_OF(room));
    call_forget_protocol(&copy.call);
    copy.call.name = name;
    gw_status status = argument_check_envelope(envelope, 0);
    if (status == GW_OK)
        status = sequence_follow(&request->extras->series.sequence, GW_DEVICE_AUTO, GW_STREAM_NONE);
    struct carrier *carrier = status == GW_OK ? copy.call.carrier : NULL;
    if (UNLIKELY(carrier) && (status = carrier->begin(&copy.call, false)) != GW_OK)
        carrier = NULL;
    status = blocking_run(&copy, status, stream, envelope);
    if (UNLIKELY(carrier))
        carrier->end(carrier, status == GW_OK ? NULL : &copy.call);
    call_close(&copy.call);
    return status;
}

gw_status gw_run(gw_request persistent, gw_stream stream, gw_envelope *envelope)
{
    struct request *request = NULL;
    WATCH(__func__);
    ENTRY_TRY(seize_to_run(persistent, true, &request));
    return RESULT(let_go(request, false, persistent_run(__func__, request, stream, envelope)));
}

/* Each run is a request of its own, so the host can be any number of steps ahead of the stream. */
gw_status gw_enqueue(gw_request persistent, gw_stream stream, gw_request *request)
{
    struct request *original = NULL;
    if (request)
        *request = GW_NULL;
    WATCH("gw_enqueue");
    ENTRY_TRY(seize_to_run(persistent, false, &original));
    gw_status status = drive_copy(__func__, &original->transfer.call, original, stream, request);
    return RESULT(let_go(original, false, status));
}

/* `arrays` is only a holder for checked views: `from` on one side, and `to` on the other. */
static gw_status swap(struct request *request, struct call *arrays, int64_t count,
                      const gw_view *from, const gw_view *to, int64_t view_size)
{
    struct call *call = &request->transfer.call;
    TRY(argument_check_array(from ? "from" : "to", from ? from : to, count, view_size, sizeof *to));
    if (count == 0)
        return GW_OK;
    if (!from)
        arrays->device = call->device;
    TRY(view_resolve_list(arrays, RECV, to, (int32_t)count, view_size, "to"));
    TRY(status_within("to", views_require_buffers(arrays)));
    if (from)
        TRY(view_resolve_list(arrays, SEND, from, (int32_t)count, view_size, "from"));
    TRY(from ? rebind(call, arrays) : rebind_givens(call, arrays, to, view_size));
    return start_prepare(request);
}

gw_status gw_rebind(gw_request persistent, int64_t count, const gw_view *from, const gw_view *to,
                    int64_t view_size)
{
    struct request *request = NULL;
    struct call arrays;
    ENTRY_TRY(seize(persistent, &request));
    call_open(&arrays, "gw_rebind", &operation_exchange, NULL, 0);
    gw_status status = swap(request, &arrays, count, from, to, view_size);
    call_close(&arrays);
    return RESULT(let_go(request, false, status));
}
