/* Starting and completing requests. */
#include <inttypes.h>

#include "array.h"

static gw_request *read_requests(Call *call, const char *name, const Descriptor *vector)
{
    gw_request *list = call_vector(call, name, vector, 0);
    if (list)
        call_watch(call, list, descriptor_length(vector));
    return list;
}

/*
 * Read the stream for a run of each of `list`, and return whether the call may go on. If not, the
 * other ranks of the collectives among them are told.
 */
ALWAYS_INLINE bool may_run(Call *call, const gw_request *list, int64_t count, bool blocking,
                           const Descriptor *stream)
{
    if (stream)
        call->stream = call_stream(call, stream);
    for (int64_t i = 0; call->status != GW_OK && list && i < count; i++) {
        call->comm = list[i];
        call_refuse(call, blocking);
    }
    return call->status == GW_OK;
}

void gwf2_start(const gw_request *persistent, TRAILING)
{
    Call call;
    call_begin(&call, "gw_start", NULL, NULL);
    call_watch(&call, persistent, 1);
    if (may_run(&call, persistent, 1, false, stream))
        RUN(&call, gw_start(*persistent, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_run(const gw_request *persistent, gw_envelope *envelope, TRAILING)
{
    Call call;
    call_begin(&call, "gw_run", NULL, NULL);
    call_watch(&call, persistent, 1);
    sized(envelope);
    if (may_run(&call, persistent, 1, true, stream))
        RUN(&call, gw_run(*persistent, call.stream, envelope));
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_startall(const Descriptor *persistent, TRAILING)
{
    Call call;
    call_begin(&call, "gw_startall", NULL, NULL);
    const gw_request *list = read_requests(&call, "persistent", persistent);
    if (may_run(&call, list, descriptor_length(persistent), false, stream))
        RUN(&call, gw_startall(descriptor_length(persistent), list, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_enqueue(const gw_request *persistent, const Descriptor *stream, gw_request *request, STAT)
{
    Call call;
    call_begin(&call, "gw_enqueue", NULL, NULL);
    call_watch(&call, persistent, 1);
    call_set_mode(&call, MODE_ENQUEUED, request);
    if (may_run(&call, persistent, 1, false, stream))
        RUN(&call, gw_enqueue(*persistent, call.stream, request));
    call_end(&call, stat, errmsg);
}

void gwf2_rebind(const gw_request *persistent, const Descriptor *from, const Descriptor *to, STAT)
{
    Call call;
    Array array = {0};
    int64_t old_count = 0;
    int64_t new_count = 1;
    call_begin(&call, "gw_rebind", NULL, NULL);
    call_watch(&call, persistent, 1);
    call_set_mode(&call, MODE_PERSISTENT, NULL);
    const gw_view *before = from ? array_list(&call, "from", from, &old_count) : NULL;
    /* A halo plan compares the shape with its field's, if it is told it. */
    const bool shaped = !from && to->rank > 1 && to->rank <= GW_MAX_AXES;
    const gw_view *after =
        shaped ? array_shaped(&call, "to", to, &array) : array_list(&call, "to", to, &new_count);
    if (from && old_count != new_count)
        call_fail(&call, GW_ERR_MISMATCH,
                  "from holds %" PRId64 " arrays but to holds %" PRId64 "; they must be equal",
                  old_count, new_count);
    RUN(&call, gw_rebind(*persistent, new_count, before, after, sizeof *after));
    call_end(&call, stat, errmsg);
}

void gwf2_wait(gw_request *request, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_wait", NULL, NULL);
    call_watch(&call, request, 1);
    sized(envelope);
    RUN(&call, gw_wait(request, envelope));
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_test(gw_request *request, const Descriptor *done, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_test", NULL, NULL);
    call_watch(&call, request, 1);
    int32_t *flag = call_flags(&call, "done", done, 1);
    sized(envelope);
    RUN(&call, gw_test(request, flag, envelope));
    assign_flags(done, flag, 1);
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_cancel(const gw_request *request, STAT)
{
    Call call;
    call_begin(&call, "gw_cancel", NULL, NULL);
    call_watch(&call, request, 1);
    RUN(&call, gw_cancel(*request));
    call_end(&call, stat, errmsg);
}

static int32_t from_one(int64_t index)
{
    return index == GW_UNDEFINED ? FORTRAN_UNDEFINED : (int32_t)index + 1;
}

static void give_one(Call *call, int64_t found, int32_t *index, gw_envelope *envelope)
{
    call_blame(call, found);
    if (index)
        *index = from_one(found);
    envelope_to_fortran(envelope);
}

void gwf2_waitany(const Descriptor *requests, const Descriptor *index, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_waitany", NULL, NULL);
    int64_t found = GW_UNDEFINED;
    gw_request *list = read_requests(&call, "requests", requests);
    int32_t *place = call_result(&call, "index", index);
    sized(envelope);
    RUN(&call, gw_waitany(descriptor_length(requests), list, &found, envelope));
    give_one(&call, found, place, envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_testany(const Descriptor *requests, const Descriptor *done, const Descriptor *index,
                  gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_testany", NULL, NULL);
    int64_t found = GW_UNDEFINED;
    gw_request *list = read_requests(&call, "requests", requests);
    int32_t *flag = call_flags(&call, "done", done, 1);
    int32_t *place = call_result(&call, "index", index);
    sized(envelope);
    RUN(&call, gw_testany(descriptor_length(requests), list, flag, &found, envelope));
    assign_flags(done, flag, 1);
    give_one(&call, found, place, envelope);
    call_end(&call, stat, errmsg);
}

static gw_envelope *envelope_at(gw_envelope *envelopes, int64_t index)
{
    return (gw_envelope *)((char *)envelopes + index * ENVELOPE_BYTES);
}

/* Only envelopes tell which request has failed, and so whose error handler to call. */
static gw_envelope *read_envelopes(Call *call, const Descriptor *envelopes, int64_t count)
{
    if (envelopes || !call->watched)
        return call_vector(call, "envelopes", envelopes, count);
    gw_envelope *own = call_scratch(call, (size_t)count * ENVELOPE_BYTES);
    return own ? memset(own, 0, (size_t)count * ENVELOPE_BYTES) : NULL;
}

/* `indices` has each envelope's request, unless they are in the same order. */
static void give_envelopes(Call *call, gw_envelope *envelopes, int64_t count,
                           const int64_t *indices)
{
    for (int64_t i = count - 1; envelopes && i >= 0; i--) {
        envelope_to_fortran(envelope_at(envelopes, i));
        if (envelope_at(envelopes, i)->status != GW_OK)
            call_blame(call, indices ? indices[i] : i);
    }
}

static void complete_some(const char *name, __typeof__(gw_waitsome) *function,
                          const Descriptor *requests, const Descriptor *completed,
                          const Descriptor *indices, const Descriptor *envelopes, STAT)
{
    Call call;
    call_begin(&call, name, NULL, NULL);
    const int64_t count = descriptor_length(requests);
    gw_request *list = read_requests(&call, "requests", requests);
    int32_t *how_many = call_result(&call, "completed", completed);
    int32_t *places = call_results(&call, "indices", indices, count);
    gw_envelope *results = read_envelopes(&call, envelopes, count);
    int64_t *found = call_scratch(&call, (size_t)count * sizeof *found);
    int64_t done = 0;
    RUN(&call, function(count, list, &done, found, results, ENVELOPE_BYTES));
    for (int64_t i = 0; i < done; i++)
        places[i] = from_one(found[i]);
    if (how_many)
        *how_many = done == GW_UNDEFINED ? FORTRAN_UNDEFINED : (int32_t)done;
    give_envelopes(&call, results, done, found);
    call_end(&call, stat, errmsg);
}

void gwf2_waitsome(const Descriptor *requests, const Descriptor *completed,
                   const Descriptor *indices, const Descriptor *envelopes, STAT)
{
    complete_some("gw_waitsome", gw_waitsome, requests, completed, indices, envelopes, stat,
                  errmsg);
}

void gwf2_testsome(const Descriptor *requests, const Descriptor *completed,
                   const Descriptor *indices, const Descriptor *envelopes, STAT)
{
    complete_some("gw_testsome", gw_testsome, requests, completed, indices, envelopes, stat,
                  errmsg);
}

void gwf2_waitall(const Descriptor *requests, const Descriptor *envelopes, STAT)
{
    Call call;
    call_begin(&call, "gw_waitall", NULL, NULL);
    const int64_t count = descriptor_length(requests);
    gw_request *list = read_requests(&call, "requests", requests);
    gw_envelope *results = read_envelopes(&call, envelopes, count);
    RUN(&call, gw_waitall(count, list, results, ENVELOPE_BYTES));
    give_envelopes(&call, results, count, NULL);
    call_end(&call, stat, errmsg);
}

void gwf2_testall(const Descriptor *requests, const Descriptor *done, const Descriptor *envelopes,
                  STAT)
{
    Call call;
    call_begin(&call, "gw_testall", NULL, NULL);
    const int64_t count = descriptor_length(requests);
    gw_request *list = read_requests(&call, "requests", requests);
    gw_envelope *results = read_envelopes(&call, envelopes, count);
    int32_t *flag = call_flags(&call, "done", done, 1);
    RUN(&call, gw_testall(count, list, flag, results, ENVELOPE_BYTES));
    assign_flags(done, flag, 1);
    give_envelopes(&call, results, flag && *flag ? count : 0, NULL);
    call_end(&call, stat, errmsg);
}
