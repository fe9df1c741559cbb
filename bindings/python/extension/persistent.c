#include "persistent.h"

#include "arguments.h"
#include "completion.h"
#include "library.h"
#include "owners.h"
#include "status.h"
#include "streams.h"
#include "waiting.h"

static bool prepare(struct request *self, const union given *given, bool blocking,
                    struct ordering *ordering, gw_envelope **envelope)
{
    if (streams_choose(given->stream, is_absent(self->payload) ? NULL : self->payload, ordering) &&
        status_envelope(given->status, envelope))
        return true;
    library_refuse(self->handle, blocking);
    return false;
}

static PyObject *start(PyObject *object, FAST_PARAMETERS)
{
    struct request *self = (struct request *)object;
    struct ordering ordering;
    union given given;
    if (!arguments_sort(&(struct signature){"Start", .takes_stream = true}, FAST_ARGUMENTS,
                        &given) ||
        !prepare(self, &given, false, &ordering, &(gw_envelope *){NULL}))
        return NULL;
    if (UNLIKELY(self->stand_in != GW_NULL) && !completion_wait(self, NULL))
        return NULL;
    PyThreadState *thread = waiting_enter(self->is_brief);
    gw_status status = gw.start(self->handle, ordering.stream);
    waiting_leave(thread);
    return none_if(check(status));
}

static PyObject *run(PyObject *object, FAST_PARAMETERS)
{
    struct request *self = (struct request *)object;
    struct ordering ordering;
    union given given;
    gw_envelope *envelope = NULL;
    if (!arguments_sort(&(struct signature){"Run", 0, 1, true, {P_status}}, FAST_ARGUMENTS,
                        &given) ||
        !prepare(self, &given, true, &ordering, &envelope))
        return NULL;
    PyThreadState *thread = waiting_enter(false);
    gw_status status = gw.run(self->handle, ordering.stream, envelope);
    waiting_leave(thread);
    return none_if(check(status));
}

static PyObject *enqueue(PyObject *object, FAST_PARAMETERS)
{
    struct request *self = (struct request *)object;
    struct ordering ordering;
    union given given;
    if (!arguments_sort(&(struct signature){"Enqueue", .takes_stream = true}, FAST_ARGUMENTS,
                        &given) ||
        !prepare(self, &given, false, &ordering, &(gw_envelope *){NULL}))
        return NULL;
    owners_collect();
    OWNED *result = (PyObject *)request_create(false);
    struct request *request = (struct request *)result;
    if (!request)
        return NULL;
    waiting.has_enqueued = true;
    PyThreadState *thread = waiting_enter(false);
    gw_status status = gw.enqueue(self->handle, ordering.stream, &request->handle);
    waiting_leave(thread);
    return check(status) && (ordering.is_followed || completion_wait(request, NULL)) ? held(result)
                                                                                     : NULL;
}

PyMethodDef persistent_methods[] = {
    FAST_METHOD("Start", start, 0, "($self, *, stream=None)\n--\n\nRun it as a nonblocking call."),
    FAST_METHOD("Run", run, 0,
                "($self, status=None, *, stream=None)\n--\n\nRun it as a blocking call. If it is "
                "collective, it matches only blocking calls."),
    FAST_METHOD("Enqueue", enqueue, 0,
                "($self, *, stream=None)\n--\n\nRun it as an enqueued call. It can be enqueued "
                "again, rebound or freed at once."),
    {0},
};
