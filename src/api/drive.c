#include "api/drive.h"

#include "api/api.h"
#include "api/view.h"
#include "engine/blocking.h"
#include "engine/progress.h"

static gw_status describe(struct call *call, const struct arguments *arguments)
{
    TRY(life_check());
    TRY(communicator_acquire(arguments->comm, &call->comm));
    return operation_is_collective(call->operation) ? describe_collective(call, arguments)
                                                    : describe_messages(call, arguments);
}

static gw_status run(struct call *call, const struct arguments *arguments, gw_stream stream,
                     gw_envelope *envelope)
{
    TRY(describe(call, arguments));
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
    struct call call;
    call_open(&call, name, arguments->operation);
    gw_status status = run(&call, arguments, stream, envelope);
    call_close(&call);
    return api_result(name, status);
}

static gw_status start(const char *name, const struct arguments *arguments, gw_stream stream,
                       gw_request *request)
{
    struct request *fresh = NULL;
    NEED(request);
    *request = GW_NULL;
    TRY(handle_reserve(&request_table, (void **)&fresh));
    call_open(&fresh->call, name, arguments->operation);
    gw_status status = describe(&fresh->call, arguments);
    if (status == GW_OK)
        status = views_require_buffers(&fresh->call);
    if (status == GW_OK)
        status = progress_start(fresh, stream, request);
    if (status != GW_OK) {
        call_close(&fresh->call);
        handle_recycle(&fresh->slot);
    }
    return status;
}

gw_status drive_nonblocking(const char *name, const struct arguments *arguments, gw_stream stream,
                            gw_request *request)
{
    return api_result(name, start(name, arguments, stream, request));
}
