#include "driver/request.h"

#include "base/log.h"
#include "call/carrier.h"
#include "driver/bell.h"
#include "pipeline/workspace.h"

struct inbox requests_released;

static void recycle(struct request *request)
{
    if (outcome_failed(&request->transfer.outcome))
        outcome_forget(&request->transfer.outcome);
    if (!request->transfer.abandoned)
        handle_recycle(&request->slot);
}

/* May run in a finalizer, so whatever needs a lock is left where the next call will find it. */
static void expire(void *object)
{
    struct request *request = object;
    bool done = request->done;
    if (done && request->mode != MODE_PERSISTENT) {
        recycle(request);
        return;
    }
    if (done)
        call_drop_views(&request->transfer.call);
    inbox_put(&requests_released, &request->link);
}

struct handle_table request_table = {
    .kind = HANDLE_REQUEST, .object_size = sizeof(struct request), .expire = expire};

/* Give back all that a request holds, but for its outcome. */
static inline void request_close(struct request *request)
{
    struct request_extras *extras = request->extras;
    transfer_close(&request->transfer);
    if (extras) {
        series_close(&extras->series);
        if (extras->original)
            handle_drop(&extras->original->slot);
        request->extras = NULL;
    }
    call_close(&request->transfer.call);
}

void request_finish(struct request *request)
{
    if (request->extras && request->extras->range.open)
        roctx_stop(&request->extras->range);
    if (UNLIKELY(request->bars)) {
        request->bars = false;
        hold_allow();
        bell_unbar();
    }
    if (request->mode == MODE_PERSISTENT)
        transfer_rest(&request->transfer);
    else
        request_close(request);
    atomic_store_explicit(&request->done, true, memory_order_release);
}

void request_bury(struct request *request)
{
    const struct outcome *outcome = &request->transfer.outcome;
    struct carrier *carrier = request->transfer.call.carrier;
    if (request->mode == MODE_PERSISTENT) {
        request_close(request);
        if (carrier)
            carrier->close(carrier);
    }
    if (outcome_failed(outcome) && request->active && request->mode != MODE_ENQUEUED)
        log_line("warning: %s, whose request was released, failed: %s", request->transfer.call.name,
                 outcome->message ? outcome->message : "out of memory");
    recycle(request);
}
