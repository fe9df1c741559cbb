#include "status.h"

struct status {
    PyObject ob_base;
    gw_envelope envelope;
};

static PyTypeObject *status_type;

bool status_look_into(PyObject *status, gw_envelope **envelope)
{
    if (!is_a(status, status_type))
        return FAIL(TypeError, "status must be a gangway.MPI.Status or None, not %R",
                    Py_TYPE(status));
    *envelope = &((struct status *)status)->envelope;
    return true;
}

static PyObject *create(PyTypeObject *type, UNUSED PyObject *args, UNUSED PyObject *keywords)
{
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self)
        ((struct status *)self)->envelope = EMPTY_ENVELOPE;
    return self;
}

#define MEMBER(name, type)                                                                         \
    {                                                                                              \
        "_" #name, type, offsetof(struct status, envelope.name), 0, NULL                           \
    }

bool status_start(PyObject *module)
{
    static PyMemberDef members[] = {
        MEMBER(status, T_INT), MEMBER(source, T_INT),    MEMBER(tag, T_INT),
        MEMBER(bytes, T_LONG), MEMBER(cancelled, T_INT), {0},
    };
    static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_members, members}, {0}};
    static PyType_Spec spec = {"gangway._core.Envelope", sizeof(struct status), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    status_type = add_type(module, &spec, NULL);
    return status_type;
}
