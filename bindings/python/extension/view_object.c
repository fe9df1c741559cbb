#include "view_object.h"

#include "arguments.h"
#include "owners.h"

struct view_object {
    PyObject ob_base;
    struct view view;
};

static PyTypeObject *view_type;

static struct view *view_in(PyObject *self)
{
    return &((struct view_object *)self)->view;
}

PyObject *view_to_object(const struct view *view)
{
    PyObject *self = PyType_GenericAlloc(view_type, 0);
    if (self)
        view_copy(view_in(self), view);
    return self;
}

bool view_from_object(PyObject *object, struct view *view)
{
    if (!object)
        return false;
    if (Py_TYPE(object) != view_type)
        return FAIL(TypeError, "%R is no view", object);
    view_close(view);
    view_copy(view, view_in(object));
    return true;
}

static PyObject *create(UNUSED PyTypeObject *type, PyObject *args, UNUSED PyObject *keywords)
{
    struct view view;
    unsigned long address = 0;
    PyObject *shape = NULL, *strides = NULL;
    view_open(&view);
    if (!PyArg_ParseTuple(args, "kO!O!O!O|iiO", &address, element_type, &view.datatype,
                          &PyTuple_Type, &shape, &PyTuple_Type, &strides, &view.owner, &view.memory,
                          &view.device, &view.source))
        return NULL;
    if (PyTuple_Size(shape) > VIEW_AXES || PyTuple_Size(shape) != PyTuple_Size(strides))
        return PyErr_Format(PyExc_ValueError, "no array has the shape %R and the strides %R", shape,
                            strides);
    view.address = (char *)address;
    view.source = view.source == Py_None ? NULL : view.source;
    view.axes = (int)PyTuple_Size(shape);
    for (int i = 0; i < view.axes; i++)
        if (!read_int64(PyTuple_GetItem(shape, i), "an extent", &view.axis[i].extent) ||
            !read_int64(PyTuple_GetItem(strides, i), "a stride", &view.axis[i].stride))
            return NULL;
    return view_to_object(&view);
}

static void destroy(PyObject *self)
{
    view_close(view_in(self));
    free_object(self);
}

static PyObject *get_axes(PyObject *self, void *strides)
{
    const struct view *view = view_in(self);
    OWNED *tuple = PyTuple_New(view->axes);
    for (int i = 0; tuple && i < view->axes; i++) {
        PyObject *number = PyLong_FromLong(strides ? view->axis[i].stride : view->axis[i].extent);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            return NULL;
    }
    return held(tuple);
}

static PyObject *get_count(PyObject *self, UNUSED void *closure)
{
    return PyLong_FromLong(view_count(view_in(self)));
}

static PyObject *span(PyObject *self, UNUSED PyObject *nothing)
{
    char *low = NULL;
    int64_t bytes = 0;
    return view_span(view_in(self), &low, &bytes) ? Py_BuildValue("kl", (uintptr_t)low, bytes)
                                                  : NULL;
}

static PyObject *is_dense(PyObject *self, UNUSED PyObject *nothing)
{
    struct view view = *view_in(self);
    view_merge(&view);
    return PyBool_FromLong(view.axes == 1 && view.axis[0].stride == view.datatype->size);
}

static PyObject *transposed(PyObject *self, UNUSED PyObject *nothing)
{
    struct view view = *view_in(self);
    for (int i = 0; i < view.axes; i++)
        view.axis[i] = view_in(self)->axis[view.axes - 1 - i];
    return view_to_object(&view);
}

static PyObject *part(PyObject *self, PyObject *args)
{
    struct view view = *view_in(self);
    long first = 0, count = 0;
    PyObject *name = NULL;
    if (!PyArg_ParseTuple(args, "llO", &first, &count, &name))
        return NULL;
    struct element *datatype = element_named(name);
    return datatype && view_window(&view, first, count) && view_as_type(&view, datatype)
               ? view_to_object(&view)
               : NULL;
}

static PyObject *pack(PyObject *self, PyObject *args)
{
    struct view view = *view_in(self);
    gw_view packed = {0};
    int look = 0, lends = 0;
    if (!PyArg_ParseTuple(args, "pp", &look, &lends) || !view_pack(&view, look, &packed) ||
        (lends && !owners_lend(view.owner, &packed)))
        return NULL;
    return Py_BuildValue("y#k", (char *)&packed, (Py_ssize_t)sizeof packed, packed.buffer);
}

#define MEMBER(name, type)                                                                         \
    {                                                                                              \
#name, type, offsetof(struct view_object, view.name), READONLY, NULL                       \
    }

bool view_object_start(PyObject *module)
{
    static PyMemberDef members[] = {
        MEMBER(address, T_ULONG), MEMBER(datatype, T_OBJECT),
        MEMBER(owner, T_OBJECT),  MEMBER(memory, T_INT),
        MEMBER(device, T_INT),    MEMBER(fortran_shape, T_OBJECT),
        MEMBER(source, T_OBJECT), {0},
    };
    static PyGetSetDef properties[] = {
        {"shape", get_axes, NULL, NULL, NULL},
        {"strides", get_axes, NULL, NULL, "strides"},
        {"count", get_count, NULL, NULL, NULL},
        {0},
    };
    static PyMethodDef methods[] = {
        {"span", span, METH_NOARGS, NULL},
        {"is_dense", is_dense, METH_NOARGS, NULL},
        {"transposed", transposed, METH_NOARGS, NULL},
        {"part", part, METH_VARARGS, NULL},
        {"pack", pack, METH_VARARGS, NULL},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, create},        {Py_tp_dealloc, destroy}, {Py_tp_members, members},
        {Py_tp_getset, properties}, {Py_tp_methods, methods}, {0},
    };
    static PyType_Spec spec = {"gangway._core.View", sizeof(struct view_object), 0,
                               Py_TPFLAGS_DEFAULT, slots};
    view_type = add_type(module, &spec, NULL);
    return view_type;
}
