#include "api/drive.h"

#include "api/api.h"
#include "call/views.h"
#include "driver/blocking.h"
#include "driver/compare.h"
#include "driver/start.h"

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

static inline gw_status run(struct transfer *transfer, const struct arguments *arguments,
                            gw_stream stream, gw_envelope *envelope)
{
    TRY(compare_if_asked(&transfer->call, true, describe(&transfer->call, arguments)));
    TRY(argument_check_envelope(envelope, 0));
    return blocking_run(transfer, stream, envelope);
}

gw_status drive_blocking(const char *name, const struct arguments *arguments, gw_stream stream,
                         gw_envelope *envelope)
{
    WATCH(name);
    struct transfer transfer;
    int64_t room[ROOM_ON_STACK];
    call_open(&transfer.call, name, arguments->operation, room, COUNT_OF(room));
    gw_status status = run(&transfer, arguments, stream, envelope);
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
    if (status != GW_OK && fresh->mode != MODE_PERSISTENT)
        request_finish(fresh);
    if (status == GW_OK && request)
        *request = handle;
    else
        handle_close(&request_table, handle);
    return status;
}

gw_status drive_request(const char *name, enum mode mode, const struct arguments *arguments,
                        gw_stream stream, gw_request *request)
{
    WATCH(name);
    struct request *fresh = NULL;
    TRY(status_within(name, open_request(name, mode, arguments->operation, request, &fresh)));
    struct call *call = &fresh->transfer.call;
    gw_status status = describe(call, arguments);
    if (status == GW_OK)
        status = views_require_buffers(call);
    /* A persistent request is compared when it starts, which after a failure is never. */
    if (mode != MODE_PERSISTENT || status != GW_OK)
        status = compare_if_asked(call, false, status);
    return status_within(name, launch(fresh, status, NULL, stream, request));
}

gw_status drive_plan(gw_comm comm, gw_status (*describe_plan)(struct call *call, const void *given),
                     const void *given, const char *name, gw_request *plan)
{
    WATCH(name);
    struct request *fresh = NULL;
    TRY(open_request(name, MODE_PERSISTENT, &operation_exchange, plan, &fresh));
    struct call *call = &fresh->transfer.call;
    gw_status status = life_check();
    if (status == GW_OK)
        status = communicator_acquire(comm, &call->comm);
    if (status == GW_OK)
        status = describe_plan(call, given);
    return launch(fresh, status, NULL, GW_STREAM_NONE, plan);
}

gw_status drive_copy(const char *name, const struct call *call, struct request *original,
                     gw_stream stream, gw_request *request)
{
    struct request *fresh = NULL;
    TRY(open_request(name, MODE_ENQUEUED, call->operation, request, &fresh));
    struct call *copy = &fresh->transfer.call;
    call_borrow(copy, call, fresh->room, COUNT_OF(fresh->room));
    copy->name = name;
    if (original)
        call_forget_protocol(copy);
    return launch(fresh, compare_if_asked(copy, false, call_detach(copy)), original, stream,
                  request);
}
