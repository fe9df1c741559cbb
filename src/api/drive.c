#include "api/drive.h"

#include "api/api.h"
#include "api/view.h"
#include "engine/blocking.h"
#include "engine/compare.h"
#include "engine/progress.h"

static gw_status describe(struct call *call, const struct arguments *arguments)
{
    TRY(life_check());
    if (arguments->matched) {
        handle_retain(&arguments->matched->slot);
        communicator_retain(arguments->matched->comm);
        call->matched = arguments->matched;
        call->comm = arguments->matched->comm;
    } else {
        TRY(communicator_acquire(arguments->comm, &call->comm));
    }
    if (operation_is_collective(call->operation))
        return describe_collective(call, arguments);
    if (call->operation == &operation_exchange)
        return describe_exchange(call, arguments);
    struct arguments given = *arguments;
    for (enum side side = SEND; side < SIDES && !given.matched; side++)
        given.sides[side].addressed = given.operation->sides[side].shape != SHAPE_NONE;
    call->operation = &operation_messages;
    return describe_messages(call, &given);
}

static gw_status run(struct call *call, const struct arguments *arguments, gw_stream stream,
                     gw_envelope *envelope)
{
    TRY(compare_if_asked(call, true, describe(call, arguments)));
    if (operation_is_collective(call->operation))
        return blocking_collective(call, stream);
    gw_envelope received;
    TRY(api_check_envelope(envelope, 0));
    gw_status status = blocking_messages(call, stream, &received);
    api_write_envelope(envelope, 0, &received);
    return status;
}

gw_status drive_blocking(const char *name, const struct arguments *arguments, gw_stream stream,
                         gw_envelope *envelope)
{
    WATCH(name);
    struct call call;
    call_open(&call, name, arguments->operation);
    gw_status status = run(&call, arguments, stream, envelope);
    call_close(&call);
    return api_result(name, status);
}

gw_status drive_open(const char *name, enum mode mode, const struct operation *operation,
                     gw_request *request, struct request **fresh)
{
    if (request)
        *request = GW_NULL;
    else if (mode != MODE_ENQUEUED)
        return fail(GW_ERR_ARGUMENT, "request is null");
    TRY(handle_reserve(&request_table, (void **)fresh));
    request_open(*fresh, mode, name, operation);
    return GW_OK;
}

static gw_status launch(struct request *request, gw_stream stream)
{
    TRY(request_settle(request));
    return request->mode == MODE_PERSISTENT ? GW_OK : progress_start(request, stream);
}

gw_status drive_described(struct request *fresh, gw_status described, gw_stream stream,
                          gw_request *request)
{
    gw_request handle = handle_publish(&fresh->slot);
    fresh->owner = request ? handle : GW_NULL;
    gw_status status = described == GW_OK ? launch(fresh, stream) : described;
    if (status != GW_OK)
        request_close(fresh);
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
    gw_status status = drive_open(name, mode, arguments->operation, request, &fresh);
    if (status == GW_OK) {
        status = describe(&fresh->call, arguments);
        if (status == GW_OK)
            status = views_require_buffers(&fresh->call);
        /* A persistent request is compared when it starts, which after a failure is never. */
        if (mode != MODE_PERSISTENT || status != GW_OK)
            status = compare_if_asked(&fresh->call, false, status);
        status = drive_described(fresh, status, stream, request);
    }
    return api_result(name, status);
}
