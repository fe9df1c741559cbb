/* Transfers between two ranks, and requests. */
#include "array.h"

/* The module's type(gw_envelope) hides the size. */
static gw_envelope *sized(gw_envelope *envelope)
{
    if (envelope)
        envelope->size = sizeof *envelope;
    return envelope;
}

void gwf_send(const Descriptor *send, int32_t dest, int32_t tag, const Descriptor *comm, TRAILING,
              const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_send", comm, stream);
    const gw_view *view = array_counted(&call, "send", send, count, &array);
    RUN(&call, gw_send(view, dest, tag, call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_recv(const Descriptor *recv, int32_t source, int32_t tag, const Descriptor *comm,
              gw_envelope *envelope, TRAILING, const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_recv", comm, stream);
    const gw_view *view = array_counted(&call, "recv", recv, count, &array);
    RUN(&call, gw_recv(view, source, tag, call.comm, call.stream, sized(envelope)));
    call_end(&call, stat, errmsg);
}

void gwf_sendrecv(const Descriptor *send, int32_t dest, int32_t send_tag, const Descriptor *recv,
                  int32_t source, int32_t recv_tag, const Descriptor *comm, gw_envelope *envelope,
                  TRAILING, const Descriptor *count, const Descriptor *recv_count)
{
    Call call;
    Array sent;
    Array received;
    call_begin(&call, "gw_sendrecv", comm, stream);
    const gw_view *from = array_counted(&call, "send", send, count, &sent);
    const gw_view *to =
        array_counted(&call, "recv", recv, recv_count ? recv_count : count, &received);
    RUN(&call, gw_sendrecv(array_same(&sent, &received) ? to : from, dest, send_tag, to, source,
                           recv_tag, call.comm, call.stream, sized(envelope)));
    call_end(&call, stat, errmsg);
}

/* A nonblocking call can't borrow memory. There is no owner: the program keeps its array alive. */
static const gw_view *with_handle(Call *call, gw_view *view)
{
    RUN(call, gw_buffer_wrap(view->base, view->bytes, view->memory, view->device, 0, NULL,
                             &view->buffer));
    call_hold(call, view->buffer);
    return view;
}

void gwf_isend(const Descriptor *send, int32_t dest, int32_t tag, const Descriptor *comm,
               gw_request *request, TRAILING, const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_isend", comm, stream);
    const gw_view *view = with_handle(&call, array_counted(&call, "send", send, count, &array));
    *request = GW_NULL;
    RUN(&call, gw_isend(view, dest, tag, call.comm, call.stream, request));
    call_end(&call, stat, errmsg);
}

void gwf_irecv(const Descriptor *recv, int32_t source, int32_t tag, const Descriptor *comm,
               gw_request *request, TRAILING, const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_irecv", comm, stream);
    const gw_view *view = with_handle(&call, array_counted(&call, "recv", recv, count, &array));
    *request = GW_NULL;
    RUN(&call, gw_irecv(view, source, tag, call.comm, call.stream, request));
    call_end(&call, stat, errmsg);
}

void gwf_probe(int32_t source, int32_t tag, const Descriptor *comm, gw_envelope *envelope, STAT)
{
    FORWARD_ON(comm, gw_probe, source, tag, call.comm, sized(envelope));
}

void gwf_iprobe(int32_t source, int32_t tag, const Descriptor *comm, const Descriptor *found,
                gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_iprobe", comm, NULL);
    int32_t *flag = call_flags(&call, "found", found, 1);
    RUN(&call, gw_iprobe(source, tag, call.comm, flag, sized(envelope)));
    assign_flags(found, flag, 1);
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
    RUN(&call, function(count, requests->base_addr, &done, found, results, sizeof *results));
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
    RUN(&call, gw_waitall(count, requests->base_addr, results, sizeof *results));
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
    RUN(&call, gw_testall(count, requests->base_addr, flag, results, sizeof *results));
    assign_flags(done, flag, 1);
    call_end(&call, stat, errmsg);
}
