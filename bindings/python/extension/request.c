#include "request.h"

#include "library.h"
#include "owners.h"
#include "waiting.h"

PyTypeObject *request_type, *prequest_type;

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *given = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O", (char *[]){"request", NULL}, &given))
        return NULL;
    if (given != Py_None && !is_a(given, request_type))
        return PyErr_Format(PyExc_TypeError, "request must be a gangway.MPI.Request, not %R",
                            Py_TYPE(given));
    struct request *self = (struct request *)PyType_GenericAlloc(type, 0);
    if (self && given != Py_None) {
        const struct request *origin = (struct request *)given;
        memcpy(&self->handle, &origin->handle, sizeof *self - offsetof(struct request, handle));
        Py_XINCREF(self->payload);
        self->origin = held(given);
        self->weak_references = NULL;
    }
    return (PyObject *)self;
}

static gw_status release(struct request *self)
{
    gw_request handle = self->handle;
    if (self->stand_in != GW_NULL)
        gw.release(self->stand_in);
    bool is_over = self->stand_in != GW_NULL && !self->is_persistent;
    self->handle = self->stand_in = GW_NULL;
    return is_over ? GW_OK : gw.release(handle);
}

static void destroy(PyObject *object)
{
    struct request *self = (struct request *)object;
    if (self->weak_references)
        PyObject_ClearWeakRefs(object);
    if (self->handle != GW_NULL && !self->origin)
        release(self);
    Py_XDECREF(self->payload);
    Py_XDECREF(self->origin);
    free_object(object);
}

static PyObject *free_request(PyObject *object, UNUSED PyObject *nothing)
{
    struct request *self = (struct request *)object;
    gw_status status = release(self);
    if (!check(status))
        return NULL;
    Py_CLEAR(self->payload);
    owners_collect();
    return held(Py_None);
}

static PyObject *cancel(PyObject *object, UNUSED PyObject *nothing)
{
    const struct request *self = (struct request *)object;
    gw_request handle = self->stand_in != GW_NULL ? GW_NULL : self->handle;
    PyThreadState *thread = waiting_enter(false);
    gw_status status = gw.cancel(handle);
    waiting_leave(thread);
    return none_if(check(status));
}

static int is_active(PyObject *self)
{
    return ((struct request *)self)->handle != GW_NULL;
}

static bool add_methods(PyTypeObject *type, PyMethodDef *methods)
{
    for (PyMethodDef *each = methods; each->ml_name; each++) {
        OWNED *method = each->ml_flags & METH_CLASS ? PyDescr_NewClassMethod(type, each)
                                                    : PyDescr_NewMethod(type, each);
        if (!method || PyObject_SetAttrString((PyObject *)type, each->ml_name, method) < 0)
            return false;
    }
    return true;
}

#define AT(member) offsetof(struct request, member)
#define FLAGS      (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE)

bool request_start(PyObject *module, PyMethodDef *completions, PyMethodDef *starts)
{
    static PyMemberDef members[] = {
        {"_handle", T_ULONG, AT(handle), 0, NULL},
        {"_payload", T_OBJECT, AT(payload), 0, NULL},
        {"_origin", T_OBJECT, AT(origin), 0, NULL},
        {"_is_persistent", T_BOOL, AT(is_persistent), 0, NULL},
        {"_cuts_arrays", T_BOOL, AT(cuts_arrays), 0, NULL},
        {"__weaklistoffset__", T_PYSSIZET, AT(weak_references), READONLY, NULL},
        {0},
    };
    static PyMethodDef methods[] = {
        {"Free", free_request, METH_NOARGS,
         "Free($self)\n--\n\nRelease the request. A transfer in flight still completes."},
        {"Cancel", cancel, METH_NOARGS,
         "Cancel($self)\n--\n\nWithdraw a transfer that has not been matched. Complete the request "
         "as usual."},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_doc, "A transfer in flight. If dropped, it completes with its arrays kept alive."},
        {Py_tp_new, create},
        {Py_tp_dealloc, destroy},
        {Py_tp_members, members},
        {Py_tp_methods, methods},
        {Py_nb_bool, is_active},
        {0},
    };
    static PyType_Slot persistent_slots[] = {
        {Py_tp_doc, "A persistent request, or a plan. Each run follows its arrays' streams."},
        {Py_tp_dealloc, destroy},
        {0},
    };
    static PyType_Spec spec = {"gangway.MPI.Request", sizeof(struct request), 0, FLAGS, slots};
    static PyType_Spec persistent = {"gangway.MPI.Prequest", sizeof(struct request), 0, FLAGS,
                                     persistent_slots};
    request_type = add_type(module, &spec, NULL);
    if (!request_type || !add_methods(request_type, completions))
        return false;
#if PY_VERSION_HEX < 0x03090000
    request_type->tp_weaklistoffset = AT(weak_references);
#endif
    prequest_type = add_type(module, &persistent, request_type);
    return prequest_type && add_methods(prequest_type, starts);
}
