#include "api/drive.h"

#include "api/api.h"
#include "call/views.h"
#include "driver/blocking.h"
#include "driver/start.h"
#include "object/channel.h"
#include "plan/carriers.h"

ALWAYS_INLINE gw_status describe(struct call *call, const struct arguments *arguments)
{
    TRY(life_check());
    if (UNLIKELY(arguments->matched)) {
        handle_retain(&arguments->matched->slot);
        communicator_retain(arguments->matched->comm);
        call->matched = arguments->matched;
        call->comm = arguments->matched->comm;
    } else {
        TRY(communicator_acquire(arguments->comm, &call->comm));
    }
    return operation_is_collective(call->operation) ? describe_collective(call, arguments)
                                                    : describe_messages(call, arguments);
}

gw_status drive_blocking(const char *name, const struct arguments *arguments, gw_stream stream,
                         gw_envelope *envelope)
{
    WATCH(name);
    struct transfer transfer;
    int64_t room[ROOM_ON_STACK];
    call_open(&transfer.call, name, arguments->operation, room, COUNT_OF(room));
    gw_status status = describe(&transfer.call, arguments);
    if (status == GW_OK)
        status = argument_check_envelope(envelope, 0);
    status = blocking_run(&transfer, status, stream, envelope);
    call_close(&transfer.call);
    return status_within(name, status);
}

ALWAYS_INLINE gw_status open_request(const char *name, enum mode mode,
                                     const struct operation *operation, gw_request *request,
                                     struct request **fresh)
{
    if (request)
        *request = GW_NULL;
    else if (mode != MODE_ENQUEUED)
        return fail(GW_ERR_ARGUMENT, "request is null");
    return request_open(mode, name, operation, fresh);
}

/* `described` is how the description of its call went. */
ALWAYS_INLINE gw_status launch(struct request *fresh, gw_status described, struct request *original,
                               gw_stream stream, gw_request *request)
{
    gw_request handle = handle_publish(&fresh->slot);
    transfer_open(&fresh->transfer);
    gw_status status = described;
    if (status == GW_OK)
        status = start_fresh(fresh, original, request ? handle : GW_NULL, stream);
    const struct call *call = &fresh->transfer.call;
    if (UNLIKELY(status != GW_OK) && operation_is_collective(call->operation) && call->comm)
        start_refusal(call->comm, status);
    if (status != GW_OK && fresh->mode != MODE_PERSISTENT)
        request_finish(fresh);
    if (status == GW_OK && request)
        *request = handle;
    else
        handle_close(&request_table, handle);
    return status;
}

static gw_status refuse_on(struct communicator *comm, bool blocking, gw_status status)
{
    if (blocking)
        return blocking_meet(comm, MEETING_PLAN, status);
    start_refusal(comm, status);
    return status;
}

gw_status drive_refusal(gw_comm handle, bool blocking, gw_status status)
{
    struct communicator *comm = NULL;
    bool is_valid = false;
    KEEP_MESSAGE(is_valid = life_check() == GW_OK && communicator_acquire(handle, &comm) == GW_OK);
    if (!is_valid)
        return status;
    status = refuse_on(comm, blocking, status);
    communicator_drop(comm);
    return status;
}

gw_status drive_refused_run(gw_request handle, bool blocking, gw_status status)
{
    struct request *request = NULL;
    bool is_valid = false;
    KEEP_MESSAGE(is_valid =
                     life_check() == GW_OK &&
                     handle_acquire(&request_table, handle, "request", (void **)&request) == GW_OK);
    if (!is_valid)
        return status;
    const struct call *call = &request->transfer.call;
    if (request->mode == MODE_PERSISTENT && operation_is_collective(call->operation))
        status = refuse_on(call->comm, blocking, status);
    handle_drop(&request->slot);
    return status;
}

gw_status drive_request(const char *name, enum mode mode, const struct arguments *arguments,
                        gw_stream stream, gw_request *request)
{
    WATCH(name);
    struct request *fresh = NULL;
    gw_status status = open_request(name, mode, arguments->operation, request, &fresh);
    if (UNLIKELY(status != GW_OK)) {
        if (operation_is_collective(arguments->operation))
            status = drive_refusal(arguments->comm, false, status);
        return status_within(name, status);
    }
    struct call *call = &fresh->transfer.call;
    status = describe(call, arguments);
    if (status == GW_OK)
        status = views_require_buffers(call);
    return status_within(name, launch(fresh, status, NULL, stream, request));
}

static gw_status make_plan(struct communicator *comm, const struct planner *planner,
                           const void *given, gw_request *plan, int32_t *device)
{
    struct request *fresh = NULL;
    gw_status status =
        open_request(planner->name, MODE_PERSISTENT, &operation_exchange, plan, &fresh);
    if (planner->is_collective || !comm->channel)
        status = blocking_meet(comm, MEETING_PLAN, status);
    if (!fresh)
        return status;
    if (status == GW_OK && !comm->channel) {
        communicator_begin_mpi(comm);
        status = channel_need(comm);
        communicator_end_mpi(comm);
    }
    bool all_go_on = status == GW_OK && planner->is_collective;
    communicator_retain(comm);
    fresh->transfer.call.comm = comm;
    if (status == GW_OK)
        status = planner->describe(&fresh->transfer.call, given);
    *device = fresh->transfer.call.device;
    status = launch(fresh, status, NULL, GW_STREAM_NONE, plan);
    if (all_go_on && (status = blocking_meet(comm, MEETING_PLAN, status)) != GW_OK && *plan) {
        handle_close(&request_table, *plan);
        *plan = GW_NULL;
    }
    return status;
}

gw_status drive_plan(gw_comm handle, const struct planner *planner, const void *given,
                     gw_request *plan)
{
    WATCH(planner->name);
    struct communicator *comm = NULL;
    if (plan)
        *plan = GW_NULL;
    TRY(life_check());
    TRY(communicator_acquire(handle, &comm));
    int32_t device = GW_DEVICE_AUTO;
    gw_status status = make_plan(comm, planner, given, plan, &device);
    if (status == GW_OK && plan && planner->is_collective && !planner->only_blocks &&
        carrier_set_up(comm, device)) {
        handle_close(&request_table, *plan);
        status = make_plan(comm, planner, given, plan, &device);
    }
    communicator_drop(comm);
    return status;
}

gw_status drive_copy(const char *name, const struct call *call, struct request *original,
                     gw_stream stream, gw_request *request)
{
    struct request *fresh = NULL;
    gw_status status = open_request(name, MODE_ENQUEUED, call->operation, request, &fresh);
    if (UNLIKELY(status != GW_OK))
        return original && operation_is_collective(call->operation)
                   ? refuse_on(call->comm, false, status)
                   : status;
    struct call *copy = &fresh->transfer.call;
    call_borrow(copy, call, fresh->room, COUNT_OF(fresh->room));
    copy->name = name;
    if (original)
        call_forget_protocol(copy);
    return launch(fresh, call_detach(copy), original, stream, request);
}
