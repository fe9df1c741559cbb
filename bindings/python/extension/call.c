#include "call.h"

#include "completion.h"
#include "library.h"
#include "operands.h"
#include "owners.h"
#include "status.h"
#include "streams.h"
#include "view_object.h"
#include "waiting.h"

#define BRIEF_BYTES 16384

/* What a call holds beside its views. */
struct passage {
    enum mode mode;
    struct ordering ordering;
    PyObject *on_gpu; /* a list of the views that may have work queued on them, or null */
    struct request *request;
    int64_t lent; /* views that have a buffer handle */
    bool is_brief;
};

COLD static bool note_on_gpu(const struct view *view, PyObject **on_gpu)
{
    *on_gpu = *on_gpu ? *on_gpu : PyList_New(0);
    OWNED *object = *on_gpu ? view_to_object(view) : NULL;
    return object && PyList_Append(*on_gpu, object) == 0;
}

static inline bool hand_over(struct call *call, struct passage *passage)
{
    /* Any start of a persistent request may be given the whole device. */
    bool look = passage->mode == PERSISTENT || passage->ordering.stream == GW_STREAM_ALL;
    for (int64_t i = 0; i < call->count; i++) {
        struct view *view = &call->views[i];
        if (!view_pack(view, look, &call->packed[i]) ||
            (UNLIKELY(view->source) && !note_on_gpu(view, &passage->on_gpu)))
            return false;
        if (passage->mode == BLOCKING)
            continue;
        if (!owners_lend(view->owner, &call->packed[i]))
            return false;
        passage->lent++;
        passage->is_brief &= view->memory == GW_MEMORY_HOST && call->packed[i].bytes <= BRIEF_BYTES;
    }
    return true;
}

/* All that can go wrong before the library is called. */
static inline bool prepare(const struct operation *operation, struct call *call,
                           struct passage *passage)
{
    const union given *given = &call->given;
    call->refuses_blocking = operation->call_class == REDUCE_SCATTER &&
                             operation->send.shape == VARIED && is_absent(given->recvcounts);
    if (!streams_choose(given->stream, NULL, &passage->ordering) ||
        !status_envelope(given->status, &call->envelope) ||
        (UNLIKELY(given->info) && hook_ask(HOOK_check_info, given->info) < 0) ||
        !operands_read(operation, call) || !hand_over(call, passage))
        return false;
    if (UNLIKELY(passage->on_gpu) && is_absent(given->stream) && passage->mode != PERSISTENT &&
        !streams_ask(NULL, passage->on_gpu, &passage->ordering))
        return false;
    call->stream = passage->ordering.stream;
    if (passage->mode == BLOCKING)
        return true;
    passage->request = request_create(passage->mode == PERSISTENT);
    if (!passage->request)
        return false;
    passage->request->is_brief = passage->is_brief;
    passage->request->payload = passage->mode == PERSISTENT ? held(passage->on_gpu) : NULL;
    call->request = &passage->request->handle;
    return true;
}

/* After an interruption. A receive that has been matched is finished, so that nothing writes later.
 */
COLD static void withdraw(struct request *request)
{
    PyThreadState *thread = waiting_enter(false);
    if (request->handle != GW_NULL && gw.cancel(request->handle) == GW_OK)
        gw.wait(&request->handle, NULL);
    waiting_leave(thread);
}

PyObject *call_make(const struct method *method, PyObject *self, FAST_PARAMETERS)
{
    struct call call;
    if (!arguments_sort(&method->signature, FAST_ARGUMENTS, &call.given))
        return NULL;
    call.subject = (struct subject *)self;
    call.send = call.recv = (struct side){0};
    call.root = 0;
    call.count = 0;
    call.views = call.few_views;
    call.packed = call.few_packed;
    call.allocated = NULL;

    const struct method *issued = method->interruptible ? method->interruptible : method;
    struct passage passage = {issued->mode, .is_brief = issued->mode != BLOCKING};
    if (passage.mode != BLOCKING)
        owners_collect();
    bool succeeded = prepare(method->operation, &call, &passage);
    if (succeeded) {
        waiting.has_enqueued |= passage.mode == ENQUEUED;
        PyThreadState *thread = waiting_enter(passage.is_brief && passage.mode == NONBLOCKING);
        gw_status status = issued->issue(&call);
        waiting_leave(thread);
        /* If this is the operator's last use, its finalizer would swallow a signal's exception. */
        succeeded = check(status) && !(call.given.op && PyErr_CheckSignals() < 0);
    } else if (method->operation->call_class != P2P) {
        library_refuse(call.subject->handle, passage.mode == BLOCKING || call.refuses_blocking);
    }

    for (int64_t i = 0; i < passage.lent; i++)
        gw.release(call.packed[i].buffer);
    for (int64_t i = 0; i < call.count; i++)
        view_close(&call.views[i]);
    if (UNLIKELY(call.allocated))
        PyMem_Free(call.allocated);
    Py_XDECREF(passage.on_gpu);

    /* The host waits for an enqueued call if later kernels would not. */
    if (succeeded &&
        (method->interruptible || (passage.mode == ENQUEUED && !passage.ordering.is_followed))) {
        passage.request->is_hidden = method->interruptible;
        succeeded = completion_wait(passage.request, call.envelope);
        if (!succeeded && method->interruptible)
            withdraw(passage.request);
    }
    if (succeeded && method->mode != BLOCKING)
        return (PyObject *)passage.request;
    Py_XDECREF((PyObject *)passage.request);
    return none_if(succeeded);
}
