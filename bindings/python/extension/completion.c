#include "completion.h"

#include "arguments.h"
#include "hooks.h"
#include "library.h"
#include "owners.h"
#include "status.h"
#include "waiting.h"

#define UNDEFINED (-32766) /* as users see it */
#define FEW       16

/* Requests as the library takes them, and what it says of them. */
struct batch {
    int64_t count;
    struct request **requests;
    gw_request *handles;
    gw_envelope *envelopes; /* or null */
    int64_t *indices;       /* of those that were reported; null if that is all, in order */
    int64_t reported;       /* or GW_UNDEFINED */
    bool done;
};

static gw_status poll_one(void *context, int32_t *done)
{
    struct batch *batch = context;
    gw_status status = gw.test(batch->handles, done, batch->envelopes);
    batch->reported = batch->done = *done;
    return status;
}

static gw_status poll_all(void *context, int32_t *done)
{
    struct batch *batch = context;
    gw_status status =
        gw.testall(batch->count, batch->handles, done, batch->envelopes, sizeof(gw_envelope));
    batch->done = *done;
    batch->reported = *done ? batch->count : 0;
    return status;
}

static gw_status poll_any(void *context, int32_t *done)
{
    struct batch *batch = context;
    gw_status status =
        gw.testany(batch->count, batch->handles, done, batch->indices, batch->envelopes);
    batch->done = *done;
    batch->reported = batch->indices[0] != GW_UNDEFINED;
    return status;
}

static gw_status poll_some(void *context, int32_t *done)
{
    struct batch *batch = context;
    gw_status status = gw.testsome(batch->count, batch->handles, &batch->reported, batch->indices,
                                   batch->envelopes, sizeof(gw_envelope));
    *done = batch->reported != 0;
    return status;
}

static inline void settle(struct batch *batch)
{
    for (int64_t i = 0; i < batch->reported; i++) {
        int64_t index = batch->indices ? batch->indices[i] : i;
        struct request *request = batch->requests[index];
        if (!request->is_persistent && request->stand_in != GW_NULL)
            request->handle = GW_NULL;
        if (request->stand_in == GW_NULL)
            request->handle = batch->handles[index];
        else if (batch->envelopes)
            batch->envelopes[i] = request->kept;
        request->stand_in = GW_NULL;
    }
}

static inline bool complete(struct batch *batch, waiting_poll *poll, bool patient)
{
    bool is_brief = batch->count <= FEW;
    for (int64_t i = 0; i < batch->count; i++) {
        const struct request *request = batch->requests[i];
        batch->handles[i] = request->stand_in != GW_NULL ? request->stand_in : request->handle;
        is_brief &= request->is_brief;
    }
    gw_status status = GW_OK;
    if (!waiting_until(poll, batch, patient, is_brief, &status))
        return false;
    settle(batch);
    if (UNLIKELY(waiting.has_enqueued) && patient && status == GW_OK &&
        !(batch->count == 1 && batch->requests[0]->is_hidden)) {
        /* Only a wait reports the failure of an enqueued call that has no request. */
        PyThreadState *thread = waiting_enter(false);
        status = gw.wait(&(gw_request){GW_NULL}, NULL);
        waiting_leave(thread);
    }
    bool succeeded = check(status);
    owners_collect();
    return succeeded;
}

static inline bool complete_one(struct request *request, gw_envelope *envelope, bool patient,
                                bool *done)
{
    gw_request handle = GW_NULL;
    struct batch batch = {1, &request, &handle, .envelopes = envelope};
    bool succeeded = complete(&batch, poll_one, patient);
    *done = batch.done;
    return succeeded;
}

bool completion_wait(struct request *request, gw_envelope *envelope)
{
    return complete_one(request, envelope, true, &(bool){0});
}

static inline bool read_status(const char *name, FAST_PARAMETERS, gw_envelope **envelope)
{
    union given given;
    *envelope = NULL;
    return (count == 0 && !keywords) ||
           (arguments_sort(&(struct signature){name, 0, 1, false, {P_status}}, FAST_ARGUMENTS,
                           &given) &&
            status_envelope(given.status, envelope));
}

static PyObject *wait_one(PyObject *self, FAST_PARAMETERS)
{
    gw_envelope *envelope = NULL;
    return read_status("Wait", FAST_ARGUMENTS, &envelope) &&
                   completion_wait((struct request *)self, envelope)
               ? held(Py_True)
               : NULL;
}

static PyObject *test_one(PyObject *self, FAST_PARAMETERS)
{
    gw_envelope *envelope = NULL;
    bool done = false;
    return read_status("Test", FAST_ARGUMENTS, &envelope) &&
                   complete_one((struct request *)self, envelope, false, &done)
               ? PyBool_FromLong(done)
               : NULL;
}

static bool leave_stand_in(struct request *request)
{
    gw_view nothing = {.size = sizeof nothing, .axes = 1, .type = GW_U8, .memory = GW_MEMORY_HOST};
    if (!owners_lend(NULL, &nothing))
        return false;
    PyThreadState *thread = waiting_enter(false);
    gw_status status =
        gw.Irecv(&nothing, GW_PROC_NULL, 0, GW_COMM_SELF, GW_STREAM_NONE, &request->stand_in);
    waiting_leave(thread);
    gw.release(nothing.buffer);
    return check(status);
}

static PyObject *get_status(PyObject *object, FAST_PARAMETERS)
{
    struct request *self = (struct request *)object;
    gw_envelope *envelope = NULL, found = EMPTY_ENVELOPE;
    if (!read_status("Get_status", FAST_ARGUMENTS, &envelope))
        return NULL;
    /* Unlike a test of one, this tells an inactive request from one that has just completed. */
    gw_request handle = self->handle, tested = GW_NULL;
    int64_t index = GW_UNDEFINED;
    struct batch batch = {1, &self, &tested, &found, .indices = &index};
    if (!complete(&batch, poll_any, false))
        return NULL;
    if (batch.reported > 0) {
        if (!leave_stand_in(self))
            return NULL;
        self->kept = found;
        self->handle = handle;
    }
    if (envelope)
        *envelope = found;
    return PyBool_FromLong(batch.done);
}

/* A batch of a user's sequence, with its memory. */
struct several {
    struct batch batch;
    PyObject *items;
    void *allocated;
    struct room {
        gw_envelope envelope;
        struct request *request;
        gw_request handle;
        int64_t index;
    } room[FEW];
};

static void several_close(struct several *several)
{
    Py_XDECREF(several->items);
    if (several->allocated)
        PyMem_Free(several->allocated);
}

static bool several_open(struct several *several, PyObject *requests)
{
    several->items = PySequence_Tuple(requests);
    if (!several->items)
        return false;
    int64_t count = PyTuple_Size(several->items), room = count > FEW ? count : FEW;
    several->allocated = count > FEW ? PyMem_Malloc((size_t)count * sizeof(struct room)) : NULL;
    if (count > FEW && !several->allocated)
        return FAIL(MemoryError, "no room for %ld requests", count);
    struct batch *batch = &several->batch;
    *batch = (struct batch){count, .envelopes = count > FEW ? several->allocated : several->room};
    batch->requests = (struct request **)(batch->envelopes + room);
    batch->handles = (gw_request *)(batch->requests + room);
    batch->indices = (int64_t *)(batch->handles + room);
    batch->indices[0] = GW_UNDEFINED;
    for (int64_t i = 0; i < count; i++) {
        PyObject *request = PyTuple_GetItem(several->items, i);
        if (!is_a(request, request_type))
            return FAIL(TypeError, "requests must all be gangway.MPI.Request, not %R",
                        Py_TYPE(request));
        batch->requests[i] = (struct request *)request;
    }
    return true;
}

static bool check_statuses(PyObject *statuses)
{
    Py_ssize_t length = PySequence_Size(statuses);
    for (Py_ssize_t i = 0; i < length; i++) {
        OWNED *status = PySequence_GetItem(statuses, i);
        if (!status || !status_look_into(status, &(gw_envelope *){NULL}))
            return false;
    }
    return length >= 0;
}

/* Fill in the first statuses, and add those that the list lacks, as mpi4py does. */
static bool fill_statuses(const struct batch *batch, PyObject *statuses)
{
    for (int64_t i = 0, length = PySequence_Size(statuses); i < batch->reported; i++) {
        OWNED *status = i < length ? PySequence_GetItem(statuses, i) : hook_call(HOOK_Status, "()");
        gw_envelope *envelope = NULL;
        if (!status || !status_look_into(status, &envelope))
            return false;
        *envelope = batch->envelopes[i];
        envelope->size = sizeof *envelope;
        OWNED *added =
            i < length ? held(status) : PyObject_CallMethod(statuses, "append", "O", status);
        if (!added)
            return false;
    }
    return true;
}

/* After a failure too, since the statuses say which transfer it was. */
static bool complete_with_statuses(struct batch *batch, waiting_poll *poll, bool patient,
                                   PyObject *statuses)
{
    if (is_absent(statuses)) {
        batch->envelopes = NULL;
        return complete(batch, poll, patient);
    }
    if (!check_statuses(statuses))
        return false;
    if (complete(batch, poll, patient))
        return fill_statuses(batch, statuses);
    PyObject *kind = NULL, *error = NULL, *traceback = NULL;
    PyErr_Fetch(&kind, &error, &traceback);
    fill_statuses(batch, statuses);
    PyErr_Restore(kind, error, traceback);
    return false;
}

static PyObject *answer_all(struct batch *batch, bool patient, const union given *given)
{
    batch->indices = NULL;
    return complete_with_statuses(batch, poll_all, patient, given->statuses)
               ? PyBool_FromLong(batch->done)
               : NULL;
}

static PyObject *answer_any(struct batch *batch, bool patient, const union given *given)
{
    if (!status_envelope(given->status, &batch->envelopes) || !complete(batch, poll_any, patient))
        return NULL;
    int64_t index = batch->reported > 0 ? batch->indices[0] : UNDEFINED;
    return patient ? PyLong_FromLong(index)
                   : Py_BuildValue("lO", index, batch->done ? Py_True : Py_False);
}

static PyObject *answer_some(struct batch *batch, bool patient, const union given *given)
{
    if (!complete_with_statuses(batch, poll_some, patient, given->statuses))
        return NULL;
    if (batch->reported == GW_UNDEFINED)
        return held(Py_None);
    OWNED *list = PyList_New(batch->reported);
    for (int64_t i = 0; list && i < batch->reported; i++) {
        PyObject *index = PyLong_FromLong(batch->indices[i]);
        if (!index || PyList_SetItem(list, i, index) < 0)
            return NULL;
    }
    return held(list);
}

typedef PyObject *answer(struct batch *batch, bool patient, const union given *given);

static PyObject *complete_several(const struct signature *signature, answer *goal, bool patient,
                                  FAST_PARAMETERS)
{
    __attribute__((cleanup(several_close))) struct several several;
    union given given;
    several.items = several.allocated = NULL;
    return arguments_sort(signature, FAST_ARGUMENTS, &given) &&
                   several_open(&several, given.requests)
               ? goal(&several.batch, patient, &given)
               : NULL;
}

#define SEVERAL(X)                                                                                 \
    X(Waitall, answer_all, true, statuses, "")                                                     \
    X(Testall, answer_all, false, statuses, "")                                                    \
    X(Waitany, answer_any, true, status, "The index of one that completed, or UNDEFINED.")         \
    X(Testany, answer_any, false, status, "")                                                      \
    X(Waitsome, answer_some, true, statuses, "Their indices, or None if none was active.")         \
    X(Testsome, answer_some, false, statuses, "")

#define DEFINE(name, goal, patient, output, doc)                                                   \
    static PyObject *name(UNUSED PyObject *type, FAST_PARAMETERS)                                  \
    {                                                                                              \
        static const struct signature signature = {#name, 1, 2, false, {P_requests, P_##output}};  \
        return complete_several(&signature, goal, patient, FAST_ARGUMENTS);                        \
    }
SEVERAL(DEFINE)

#define ENTRY(name, goal, patient, output, doc)                                                    \
    FAST_METHOD(#name, name, METH_CLASS, "($cls, requests, " #output "=None)\n--\n\n" doc),

PyMethodDef completion_methods[] = {
    FAST_METHOD("Wait", wait_one, 0, "($self, status=None)\n--\n\n"),
    FAST_METHOD("Test", test_one, 0, "($self, status=None)\n--\n\n"),
    FAST_METHOD("Get_status", get_status, 0,
                "($self, status=None)\n--\n\nLike Test, but the request stays to be completed."),
    SEVERAL(ENTRY){0},
};
