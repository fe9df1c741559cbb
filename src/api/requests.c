/* Entry points that complete requests. All eight are one loop, with a goal and a patience. */
#include "api/api.h"
#include "call/summary.h"
#include "driver/deferred.h"
#include "driver/waiting.h"

#define CROWD  256 /* more requests than this may not be in the cache */
#define AHEAD  2   /* so this many are on their way there */
#define WINDOW 64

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

static gw_status refuse(const struct batch *batch, int64_t i)
{
    handle_refuse(HANDLE_REQUEST, batch->requests[i], "request");
    if (batch->count > 1)
        status_add_context("requests[%" PRId64 "]", i);
    return GW_ERR_HANDLE;
}

ALWAYS_INLINE gw_status check(struct batch *batch)
{
    TRY(life_check());
    TRY(argument_check_length("count", batch->count));
    if (!batch->requests && batch->count > 0)
        return fail(GW_ERR_ARGUMENT, "%s is null", batch->count == 1 ? "request" : "requests");
    TRY(argument_check_envelope(batch->envelopes, batch->envelope_size));
    for (int64_t i = 0; i < batch->count; i++) {
        const struct request *request = handle_peek(&request_table, batch->requests[i]);
        if (request)
            batch->active += request->active;
        else if (batch->requests[i] != GW_NULL)
            return refuse(batch, i);
    }
    return GW_OK;
}

static inline void write_envelope(const struct batch *batch, int64_t at, const gw_envelope *value)
{
    if (batch->envelopes)
        argument_write_envelope(
            (gw_envelope *)((char *)batch->envelopes + at * batch->envelope_size),
            batch->envelope_size, value);
}

NEVER_INLINE void report_failure(struct batch *batch, int64_t i, struct request *request)
{
    gw_status status = outcome_close(&request->transfer.outcome);
    status_add_context("%s", request->transfer.call.name);
    if (batch->count > 1)
        status_add_context("requests[%" PRId64 "]", i);
    outcome_fail(&batch->failure, status);
    if (request->mode == MODE_ENQUEUED)
        deferred_forget(batch->requests[i]);
}

/* Report a request that is done, and give up the caller's reference to it. */
static inline void report(struct batch *batch, int64_t i, struct request *request)
{
    if (batch->indices)
        batch->indices[batch->completed] = i;
    write_envelope(batch, batch->indices ? batch->completed : i,
                   &request->transfer.outcome.envelope);
    batch->completed++;
    if (outcome_failed(&request->transfer.outcome))
        report_failure(batch, i, request);
    if (request->mode == MODE_PERSISTENT) {
        atomic_store_explicit(&request->active, false, memory_order_release);
        handle_drop(&request->slot);
    } else {
        handle_close_and_drop(&request->slot);
        batch->requests[i] = GW_NULL;
    }
}

ALWAYS_INLINE void tell_watch(const struct request *request)
{
    LOCK_REQUESTS;
    if (!request->done)
        watch_call_again(&request->transfer.call, transfer_step_name(&request->transfer));
}

/*
 * Test request i. With `take`, report it if it is done. Where all must be, that is due in any case,
 * and so the test may block.
 */
ALWAYS_INLINE gw_status visit(struct batch *batch, int64_t i, bool take, bool *done)
{
    struct request *request = handle_update(&request_table, batch->requests[i], 1);
    if (!request && batch->requests[i] != GW_NULL)
        return refuse(batch, i);
    if (UNLIKELY(batch->count > CROWD) && i + AHEAD < batch->count)
        handle_prefetch(&request_table, batch->requests[i + AHEAD]);
    bool active = request && request->active;
    bool patient = take && !batch->indices;
    if (active && patient)
        tell_watch(request);
    *done = !active || request->done || progress_test(request, patient);
    if (take && !active && !batch->indices)
        write_envelope(batch, i, &EMPTY_ENVELOPE);
    if (take && active && *done)
        report(batch, i, request);
    else if (request)
        handle_drop(&request->slot);
    return GW_OK;
}

static gw_status take_some(struct batch *batch, int64_t most)
{
    bool done = false;
    for (int64_t i = 0; i < batch->count && batch->completed < most; i++)
        TRY(visit(batch, i, true, &done));
    return GW_OK;
}

/*
 * Test every request from `*first` on, and move that past those at the front that are done. A wait
 * looks only so far ahead, or it would pass over thousands for each that ends; the rest get nudged.
 */
ALWAYS_INLINE gw_status test_all(struct batch *batch, int64_t *first, bool take)
{
    for (int64_t i = *first; i < batch->count && !(take && i - *first >= WINDOW); i++) {
        bool done = true;
        TRY(visit(batch, i, take && i == *first, &done));
        *first += done && i == *first;
    }
    return GW_OK;
}

/* Name the first request that is not done, from `index` on. */
NEVER_INLINE void tell_watch_of_first(const struct batch *batch, int64_t index)
{
    LOCK_REQUESTS;
    for (; index < batch->count; index++) {
        const struct request *request = handle_peek(&request_table, batch->requests[index]);
        if (request && !request->done) {
            tell_watch(request);
            return;
        }
    }
}

ALWAYS_INLINE gw_status pursue(struct batch *batch, enum goal goal, bool wait, bool *reached)
{
    TRY(check(batch));
    int64_t first = 0;
    if (!progress_is_quiet())
        progress_chores();
    for (unsigned polls = 0;; waiting_idle(&polls)) {
        TRY(goal == ALL ? test_all(batch, &first, wait)
                        : take_some(batch, goal == ANY ? 1 : INT64_MAX));
        *reached = goal == ALL ? first == batch->count : batch->completed > 0 || batch->active == 0;
        if (*reached || !wait)
            break;
        if (goal != ALL)
            tell_watch_of_first(batch, 0);
    }
    if (!*reached && watch_in_vain()) {
        tell_watch_of_first(batch, first);
        watchdog_answer();
    } else if (*reached && !wait && batch->active > 0) {
        watch_found();
    }

    if (goal == ANY && batch->completed == 0)
        write_envelope(batch, 0, &EMPTY_ENVELOPE);
    return goal == ALL && *reached && !wait ? take_some(batch, INT64_MAX) : GW_OK;
}

ALWAYS_INLINE gw_status complete(struct batch *batch, enum goal goal, bool wait, int32_t *done)
{
    bool reached = false;
    NEED(done);
    if (outcome_note(&batch->failure, pursue(batch, goal, wait, &reached)) && wait)
        outcome_note(&batch->failure, deferred_raise(true));
    *done = reached;
    return outcome_close(&batch->failure);
}

static gw_status complete_any(int64_t count, gw_request *requests, bool wait, int32_t *done,
                              int64_t *index, gw_envelope *envelope)
{
    NEED(index);
    *index = GW_UNDEFINED;
    return complete(&(struct batch){count, requests, envelope, .indices = index}, ANY, wait, done);
}

ALWAYS_INLINE gw_status complete_several(struct batch *batch, enum goal goal, bool wait,
                                         int32_t *done)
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
    return RESULT(
        complete(&(struct batch){1, request, .envelopes = envelope}, ALL, true, &(int32_t){0}));
}

gw_status gw_test(gw_request *request, int32_t *done, gw_envelope *envelope)
{
    WATCH_TEST(__func__);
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
    WATCH_TEST(__func__);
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
    WATCH_TEST(__func__);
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
    WATCH_TEST(__func__);
    struct batch batch = {count, requests, envelopes, .envelope_size = envelope_size};
    return RESULT(complete_several(&batch, ALL, false, done));
}

gw_status gw_cancel(gw_request request)
{
    struct request *acquired = NULL;
    ENTRY_TRY(life_check());
    if (request == GW_NULL)
        return GW_OK;
    ENTRY_TRY(handle_acquire(&request_table, request, "request", (void **)&acquired));
    progress_cancel(acquired);
    handle_drop(&acquired->slot);
    return GW_OK;
}

gw_status gw_request_state(gw_request request, int32_t *active, int32_t *done)
{
    struct request *acquired = NULL;
    ENTRY_NEED(active);
    ENTRY_NEED(done);
    ENTRY_TRY(handle_acquire(&request_table, request, "request", (void **)&acquired));
    *active = acquired->active;
    *done = acquired->done;
    handle_drop(&acquired->slot);
    return GW_OK;
}

gw_status gw_progress(void)
{
    ENTRY_TRY(life_check());
    progress_all();
    matched_sweep();
    return GW_OK;
}
