/* Entry points that complete requests. All eight are one loop, with a goal and a patience. */
#include "api/api.h"
#include "engine/deferred.h"
#include "engine/progress.h"

#define AHEAD 2 /* requests that are on their way into the cache */

enum goal { ANY, SOME, ALL };

struct batch {
    int64_t count;
    gw_request *requests;
    gw_envelope *envelopes;
    int64_t envelope_size; /* 0 for one envelope with its own size */
    int64_t *indices;      /* null when envelope i belongs to request i */

    int64_t active;    /* requests that are neither GW_NULL nor inactive */
    int64_t completed; /* and of those, how many have been reported */
    struct outcome failure;
};

static gw_status acquire(const struct batch *batch, int64_t i, struct request **request)
{
    gw_status status =
        handle_acquire(&request_table, batch->requests[i], "request", (void **)request);
    if (status != GW_OK && batch->count > 1)
        status_add_context("requests[%" PRId64 "]", i);
    return status;
}

static gw_status check(struct batch *batch)
{
    TRY(life_check());
    TRY(api_check_length("count", batch->count));
    if (!batch->requests && batch->count > 0)
        return fail(GW_ERR_ARGUMENT, "%s is null", batch->count == 1 ? "request" : "requests");
    TRY(api_check_envelope(batch->envelopes, batch->envelope_size));
    for (int64_t i = 0; i < batch->count; i++) {
        struct request *request = NULL;
        if (batch->requests[i] == GW_NULL)
            continue;
        TRY(acquire(batch, i, &request));
        batch->active += request->active;
        handle_drop(&request->slot);
    }
    return GW_OK;
}

static void write_envelope(const struct batch *batch, int64_t at, const gw_envelope *value)
{
    if (batch->envelopes)
        api_write_envelope((gw_envelope *)((char *)batch->envelopes + at * batch->envelope_size),
                           batch->envelope_size, value);
}

static void report(struct batch *batch, int64_t i, struct request *request)
{
    if (batch->indices)
        batch->indices[batch->completed] = i;
    write_envelope(batch, batch->indices ? batch->completed : i, &request->outcome.envelope);
    batch->completed++;
    gw_status status = outcome_raise(&request->outcome);
    if (status != GW_OK) {
        status_add_context("%s", request->name);
        if (batch->count > 1)
            status_add_context("requests[%" PRId64 "]", i);
        outcome_fail(&batch->failure, status);
        if (request->mode == MODE_ENQUEUED)
            deferred_forget(batch->requests[i]);
    }
    if (request->mode == MODE_PERSISTENT) {
        outcome_close(&request->outcome);
        request->active = false;
        return;
    }
    handle_close(&request_table, batch->requests[i]);
    batch->requests[i] = GW_NULL;
}

/* Test request i. With `take`, report and release it if it is done. */
static gw_status visit(struct batch *batch, int64_t i, bool take, bool *done)
{
    struct request *request = NULL;
    if (i + AHEAD < batch->count)
        handle_prefetch(&request_table, batch->requests[i + AHEAD]);
    TRY(acquire(batch, i, &request));
    bool active = request->active;
    *done = !active || progress_test(request);
    if (active && *done && take)
        report(batch, i, request);
    handle_drop(&request->slot);
    return GW_OK;
}

static gw_status take_some(struct batch *batch, int64_t most)
{
    bool done = false;
    for (int64_t i = 0; i < batch->count && batch->completed < most; i++)
        if (batch->requests[i] != GW_NULL)
            TRY(visit(batch, i, true, &done));
    return GW_OK;
}

/* Test every request from `*first` on, and move that past those at the front that are done. */
static gw_status test_all(struct batch *batch, int64_t *first)
{
    for (int64_t i = *first; i < batch->count; i++) {
        bool done = true;
        if (batch->requests[i] != GW_NULL)
            TRY(visit(batch, i, false, &done));
        if (done && i == *first)
            ++*first;
    }
    return GW_OK;
}

struct told {
    int64_t index;
    enum step step;
};

/* Name the first request that is not done, from `index` on, whenever that or its step changes. */
static void tell_watch(const struct batch *batch, int64_t index, struct told *told)
{
    for (bool found = false; !found && index < batch->count; index++) {
        struct request *request = handle_try(&request_table, batch->requests[index]);
        if (!request)
            continue;
        engine_lock();
        found = request->step != STEP_DONE;
        if (found && (told->index != index || told->step != request->step)) {
            *told = (struct told){index, request->step};
            watch_step(&request->call, request_step_name(request));
        }
        engine_unlock();
        handle_drop(&request->slot);
    }
}

static gw_status pursue(struct batch *batch, enum goal goal, bool wait, bool *reached)
{
    TRY(check(batch));
    int64_t first = 0;
    unsigned turns = 0;
    struct told told = {-1, STEP_DONE};
    do {
        progress_idle(&turns);
        if (UNLIKELY(settings.timeout))
            tell_watch(batch, first, &told);
        TRY(goal == ALL ? test_all(batch, &first) : take_some(batch, goal == ANY ? 1 : INT64_MAX));
        *reached = goal == ALL ? first == batch->count : batch->completed > 0 || batch->active == 0;
    } while (wait && !*reached);
    if (UNLIKELY(settings.timeout) && !*reached)
        watch_in_vain();
    else if (UNLIKELY(settings.timeout) && batch->active == 0)
        watch_idle();

    if (goal == ANY && batch->completed == 0)
        write_envelope(batch, 0, &EMPTY_ENVELOPE);
    if (goal != ALL || !*reached)
        return GW_OK;
    for (int64_t i = 0; i < batch->count; i++)
        write_envelope(batch, i, &EMPTY_ENVELOPE);
    return take_some(batch, INT64_MAX);
}

static gw_status complete(struct batch *batch, enum goal goal, bool wait, int32_t *done)
{
    bool reached = false;
    NEED(done);
    if (outcome_note(&batch->failure, pursue(batch, goal, wait, &reached)) && wait)
        outcome_note(&batch->failure, deferred_raise(true));
    *done = reached;
    gw_status status = outcome_raise(&batch->failure);
    outcome_close(&batch->failure);
    return status;
}

static gw_status complete_any(int64_t count, gw_request *requests, bool wait, int32_t *done,
                              int64_t *index, gw_envelope *envelope)
{
    NEED(index);
    *index = GW_UNDEFINED;
    return complete(&(struct batch){count, requests, envelope, .indices = index}, ANY, wait, done);
}

static gw_status complete_several(struct batch *batch, enum goal goal, bool wait, int32_t *done)
{
    if (batch->envelopes && batch->envelope_size == 0)
        return fail(GW_ERR_ARGUMENT, "envelope_size is 0; set it to sizeof(gw_envelope)");
    return complete(batch, goal, wait, done);
}

static gw_status complete_some(int64_t count, gw_request *requests, bool wait, int64_t *completed,
                               int64_t *indices, gw_envelope *envelopes, int64_t envelope_size)
{
    NEED(completed);
    if (count > 0)
        NEED(indices);
    struct batch batch = {count, requests, envelopes, envelope_size, .indices = indices};
    gw_status status = complete_several(&batch, SOME, wait, &(int32_t){0});
    *completed = batch.active > 0 ? batch.completed : GW_UNDEFINED;
    return status;
}

gw_status gw_wait(gw_request *request, gw_envelope *envelope)
{
    WATCH(__func__);
    return RESULT(complete_any(1, request, true, &(int32_t){0}, &(int64_t){0}, envelope));
}

gw_status gw_test(gw_request *request, int32_t *done, gw_envelope *envelope)
{
    WATCH_QUIETLY(__func__);
    return RESULT(complete_any(1, request, false, done, &(int64_t){0}, envelope));
}

gw_status gw_waitany(int64_t count, gw_request *requests, int64_t *index, gw_envelope *envelope)
{
    WATCH(__func__);
    return RESULT(complete_any(count, requests, true, &(int32_t){0}, index, envelope));
}

gw_status gw_testany(int64_t count, gw_request *requests, int32_t *done, int64_t *index,
                     gw_envelope *envelope)
{
    WATCH_QUIETLY(__func__);
    return RESULT(complete_any(count, requests, false, done, index, envelope));
}

gw_status gw_waitsome(int64_t count, gw_request *requests, int64_t *completed, int64_t *indices,
                      gw_envelope *envelopes, int64_t envelope_size)
{
    WATCH(__func__);
    return RESULT(
        complete_some(count, requests, true, completed, indices, envelopes, envelope_size));
}

gw_status gw_testsome(int64_t count, gw_request *requests, int64_t *completed, int64_t *indices,
                      gw_envelope *envelopes, int64_t envelope_size)
{
    WATCH_QUIETLY(__func__);
    return RESULT(
        complete_some(count, requests, false, completed, indices, envelopes, envelope_size));
}

gw_status gw_waitall(int64_t count, gw_request *requests, gw_envelope *envelopes,
                     int64_t envelope_size)
{
    WATCH(__func__);
    struct batch batch = {count, requests, envelopes, .envelope_size = envelope_size};
    return RESULT(complete_several(&batch, ALL, true, &(int32_t){0}));
}

gw_status gw_testall(int64_t count, gw_request *requests, int32_t *done, gw_envelope *envelopes,
                     int64_t envelope_size)
{
    WATCH_QUIETLY(__func__);
    struct batch batch = {count, requests, envelopes, .envelope_size = envelope_size};
    return RESULT(complete_several(&batch, ALL, false, done));
}

static gw_status cancel(gw_request handle)
{
    struct request *request = NULL;
    TRY(life_check());
    if (handle == GW_NULL)
        return GW_OK;
    TRY(handle_acquire(&request_table, handle, "request", (void **)&request));
    progress_cancel(request);
    handle_drop(&request->slot);
    return GW_OK;
}

gw_status gw_cancel(gw_request request)
{
    return RESULT(cancel(request));
}

gw_status gw_progress(void)
{
    gw_status status = life_check();
    if (status == GW_OK) {
        progress_all();
        matched_sweep();
    }
    return RESULT(status);
}
