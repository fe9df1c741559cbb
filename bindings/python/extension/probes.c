#include "probes.h"

#include "call.h"
#include "library.h"
#include "status.h"
#include "waiting.h"

struct matched {
    struct subject subject;
    int64_t bytes;
};

struct probe {
    gw_comm comm;
    gw_message *message; /* null to leave it for any receive */
    int32_t source, tag, found;
    gw_envelope *envelope;
};

static gw_status look(void *context, int32_t *done)
{
    struct probe *probe = context;
    gw_status status =
        probe->message ? gw.improbe(probe->source, probe->tag, probe->comm, done, probe->message,
                                    probe->envelope)
                       : gw.iprobe(probe->source, probe->tag, probe->comm, done, probe->envelope);
    probe->found = *done;
    return status;
}

static PyObject *search(const char *name, bool patient, bool takes, PyObject *self, FAST_PARAMETERS)
{
    const struct signature signature = {name, 0, 3, false, {P_source, P_tag, P_status}};
    struct probe probe = {((struct subject *)self)->handle, .source = GW_ANY_SOURCE,
                          .tag = GW_ANY_TAG};
    union given given;
    if (!arguments_sort(&signature, FAST_ARGUMENTS, &given) ||
        !read_peer(given.source, "source", &probe.source) ||
        !read_wanted_tag(given.tag, "tag", &probe.tag) ||
        !status_envelope(given.status, &probe.envelope))
        return NULL;
    OWNED *message = takes ? hook_call(HOOK_Message, "()") : NULL;
    if (takes && !message)
        return NULL;
    /* A message from nobody needs no handle. */
    bool is_real = takes && probe.source != GW_PROC_NULL;
    gw_envelope found = EMPTY_ENVELOPE;
    probe.message = is_real ? &((struct subject *)message)->handle : NULL;
    probe.envelope = probe.envelope ? probe.envelope : &found;
    gw_status status = GW_OK;
    if (!waiting_until(look, &probe, patient, false, &status) || !check(status))
        return NULL;
    if (!takes)
        return PyBool_FromLong(probe.found);
    ((struct matched *)message)->bytes = probe.envelope->bytes;
    if (!is_real && PyObject_SetAttrString(message, "_from_nobody", Py_True) < 0)
        return NULL;
    return held(probe.found ? message : Py_None);
}

PyObject *probes_probe(PyObject *self, FAST_PARAMETERS)
{
    return search("Probe", true, false, self, FAST_ARGUMENTS);
}

PyObject *probes_iprobe(PyObject *self, FAST_PARAMETERS)
{
    return search("Iprobe", false, false, self, FAST_ARGUMENTS);
}

PyObject *probes_mprobe(PyObject *self, FAST_PARAMETERS)
{
    return search("Mprobe", true, true, self, FAST_ARGUMENTS);
}

PyObject *probes_improbe(PyObject *self, FAST_PARAMETERS)
{
    return search("Improbe", false, true, self, FAST_ARGUMENTS);
}

static const struct operation MATCHED = {P2P, .recv = {ONE, EVERYWHERE}, .rule = HOOK_message};

static gw_status issue_recv(const struct call *call)
{
    return gw.mrecv(call->recv.view, &call->subject->handle, call->stream, call->envelope);
}

static gw_status issue_irecv(const struct call *call)
{
    return gw.imrecv(call->recv.view, &call->subject->handle, call->stream, call->request);
}

static PyObject *recv(PyObject *self, FAST_PARAMETERS)
{
    static const struct method method = {
        {"Recv", 1, 2, true, {P_buf, P_status}}, &MATCHED, BLOCKING, issue_recv, NULL};
    return call_make(&method, self, FAST_ARGUMENTS);
}

static PyObject *irecv(PyObject *self, FAST_PARAMETERS)
{
    static const struct method method = {
        {"Irecv", 1, 1, true, {P_buf}}, &MATCHED, NONBLOCKING, issue_irecv, NULL};
    return call_make(&method, self, FAST_ARGUMENTS);
}

bool probes_start(PyObject *module)
{
    static PyMemberDef members[] = {{"_handle", T_ULONG, offsetof(struct subject, handle), 0, NULL},
                                    {"_bytes", T_LONG, offsetof(struct matched, bytes), 0, NULL},
                                    {0}};
    static PyMethodDef methods[] = {
        FAST_METHOD("_recv", recv, 0, "($self, buf, status=None, *, stream=None)\n--\n\n"),
        FAST_METHOD("_irecv", irecv, 0, "($self, buf, *, stream=None)\n--\n\n"),
        {0},
    };
    static PyType_Slot slots[] = {{Py_tp_members, members}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"gangway._core.Matched", sizeof(struct matched), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    return add_type(module, &spec, NULL);
}
