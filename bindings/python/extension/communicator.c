#include "communicator.h"

#include "library.h"
#include "operands.h"
#include "probes.h"

#define SPREAD(...) __VA_ARGS__

#define OPERATION(name, ...) static const struct operation operation_##name = {__VA_ARGS__};
#define METHOD(name, ...)    static const struct method method_##name;
#include "methods.def"

#define METHOD(name, function, operation, mode, interruptible, arguments, signature, doc)          \
    static gw_status issue_##name(const struct call *call)                                         \
    {                                                                                              \
        return gw.name(SPREAD arguments);                                                          \
    }                                                                                              \
    static const struct method method_##name = {                                                   \
        {#name, SPREAD signature}, &operation_##operation, mode, issue_##name, interruptible};     \
    static PyObject *name(PyObject *self, FAST_PARAMETERS)                                         \
    {                                                                                              \
        return call_make(&method_##name, self, FAST_ARGUMENTS);                                    \
    }
#include "methods.def"

#define PROBE "($self, source=..., tag=..., status=None)\n--\n\n"

static PyMethodDef methods[] = {
#define METHOD(name, function, operation, mode, interruptible, arguments, signature, doc)          \
    FAST_METHOD(#name, name, 0, doc),
#include "methods.def"
    FAST_METHOD("Probe", probes_probe, 0, PROBE),
    FAST_METHOD("Iprobe", probes_iprobe, 0, PROBE),
    FAST_METHOD("Mprobe", probes_mprobe, 0, PROBE),
    FAST_METHOD("Improbe", probes_improbe, 0, PROBE),
    {0},
};

static PyObject *get_place(PyObject *object, void *size)
{
    struct subject *self = (struct subject *)object;
    return subject_locate(self) ? PyLong_FromLong(size ? self->size : self->rank) : NULL;
}

static PyObject *get_handle(PyObject *self, UNUSED void *closure)
{
    return PyLong_FromUnsignedLong(((struct subject *)self)->handle);
}

static int set_handle(PyObject *object, PyObject *value, UNUSED void *closure)
{
    struct subject *self = (struct subject *)object;
    self->size = 0;
    return PyArg_Parse(value, "k", &self->handle) ? 0 : -1;
}

bool communicator_start(PyObject *module)
{
    static PyGetSetDef properties[] = {
        {"rank", get_place, NULL, NULL, NULL},
        {"size", get_place, NULL, NULL, "size"},
        {"_handle", get_handle, set_handle, NULL, NULL},
        {0},
    };
    static PyType_Slot slots[] = {{Py_tp_methods, methods}, {Py_tp_getset, properties}, {0}};
    static PyType_Spec spec = {"gangway._core.Transfers", sizeof(struct subject), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    return add_type(module, &spec, NULL);
}
