/* Starting and completing requests. */
#include <inttypes.h>

#include "array.h"

void gwf_start(const gw_request *persistent, TRAILING)
{
    Call call;
    call_begin(&call, "gw_start", NULL, stream);
    RUN(&call, gw_start(*persistent, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_run(const gw_request *persistent, gw_envelope *envelope, TRAILING)
{
    Call call;
    call_begin(&call, "gw_run", NULL, stream);
    RUN(&call, gw_run(*persistent, call.stream, sized(envelope)));
    call_end(&call, stat, errmsg);
}

void gwf_startall(const Descriptor *persistent, TRAILING)
{
    Call call;
    call_begin(&call, "gw_startall", NULL, stream);
    RUN(&call, gw_startall(descriptor_length(persistent), persistent->base_addr, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_enqueue(const gw_request *persistent, const Descriptor *stream, gw_request *request, STAT)
{
    Call call;
    call_begin(&call, "gw_enqueue", NULL, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    RUN(&call, gw_enqueue(*persistent, call.stream, request));
    call_end(&call, stat, errmsg);
}

void gwf_rebind(const gw_request *persistent, const Descriptor *from, const Descriptor *to, STAT)
{
    Call call;
    int64_t old_count;
    int64_t new_count;
    call_begin(&call, "gw_rebind", NULL, NULL);
    call_set_mode(&call, MODE_PERSISTENT, NULL);
    const gw_view *before = array_list(&call, "from", from, &old_count);
    const gw_view *after = array_list(&call, "to", to, &new_count);
    if (old_count != new_count)
        call_fail(&call, GW_ERR_MISMATCH,
                  "from holds %" PRId64 " arrays but to holds %" PRId64 "; they must be equal",
                  old_count, new_count);
    RUN(&call, gw_rebind(*persistent, old_count, before, after, sizeof *after));
    call_end(&call, stat, errmsg);
}

void gwf_wait(gw_request *request, gw_envelope *envelope, STAT)
{
    FORWARD(gw_wait, request, sized(envelope));
}

void gwf_test(gw_request *request, const Descriptor *done, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_test", NULL, NULL);
    int32_t *flag = call_flags(&call, "done", done, 1);
    RUN(&call, gw_test(request, flag, sized(envelope)));
    assign_flags(done, flag, 1);
    call_end(&call, stat, errmsg);
}

void gwf_cancel(const gw_request *request, STAT)
{
    FORWARD(gw_cancel, *request);
}

static int32_t from_one(int64_t index)
{
    return index == GW_UNDEFINED ? GW_UNDEFINED : (int32_t)index + 1;
}

void gwf_waitany(const Descriptor *requests, int32_t *index, gw_envelope *envelope, STAT)
{
    int64_t found = GW_UNDEFINED;
    FORWARD(gw_waitany, descriptor_length(requests), requests->base_addr, &found, sized(envelope));
    *index = from_one(found);
}

void gwf_testany(const Descriptor *requests, const Descriptor *done, int32_t *index,
                 gw_envelope *envelope, STAT)
{
    Call call;
    int64_t found = GW_UNDEFINED;
    call_begin(&call, "gw_testany", NULL, NULL);
    int32_t *flag = call_flags(&call, "done", done, 1);
    RUN(&call, gw_testany(descriptor_length(requests), requests->base_addr, flag, &found,
                          sized(envelope)));
    assign_flags(done, flag, 1);
    *index = from_one(found);
    call_end(&call, stat, errmsg);
}

static void complete_some(const char *name, __typeof__(gw_waitsome) *function,
                          const Descriptor *requests, int32_t *completed, const Descriptor *indices,
                          const Descriptor *envelopes, STAT)
{
    Call call;
    call_begin(&call, name, NULL, NULL);
    const int64_t count = descriptor_length(requests);
    int32_t *places = call_vector(&call, "indices", indices, count);
    gw_envelope *results = call_vector(&call, "envelopes", envelopes, count);
    int64_t *found = call_scratch(&call, (size_t)count * sizeof *found);
    int64_t done = 0;
    RUN(&call, function(count, requests->base_addr, &done, found, results, ENVELOPE_BYTES));
    for (int64_t i = 0; i < done; i++)
        places[i] = from_one(found[i]);
    *completed = (int32_t)done;
    call_end(&call, stat, errmsg);
}

void gwf_waitsome(const Descriptor *requests, int32_t *completed, const Descriptor *indices,
                  const Descriptor *envelopes, STAT)
{
    complete_some("gw_waitsome", gw_waitsome, requests, completed, indices, envelopes, stat,
                  errmsg);
}

void gwf_testsome(const Descriptor *requests, int32_t *completed, const Descriptor *indices,
                  const Descriptor *envelopes, STAT)
{
    complete_some("gw_testsome", gw_testsome, requests, completed, indices, envelopes, stat,
                  errmsg);
}

void gwf_waitall(const Descriptor *requests, const Descriptor *envelopes, STAT)
{
    Call call;
    call_begin(&call, "gw_waitall", NULL, NULL);
    const int64_t count = descriptor_length(requests);
    gw_envelope *results = call_vector(&call, "envelopes", envelopes, count);
    RUN(&call, gw_waitall(count, requests->base_addr, results, ENVELOPE_BYTES));
    call_end(&call, stat, errmsg);
}

void gwf_testall(const Descriptor *requests, const Descriptor *done, const Descriptor *envelopes,
                 STAT)
{
    Call call;
    call_begin(&call, "gw_testall", NULL, NULL);
    const int64_t count = descriptor_length(requests);
    gw_envelope *results = call_vector(&call, "envelopes", envelopes, count);
    int32_t *flag = call_flags(&call, "done", done, 1);
    RUN(&call, gw_testall(count, requests->base_addr, flag, results, ENVELOPE_BYTES));
    assign_flags(done, flag, 1);
    call_end(&call, stat, errmsg);
}
