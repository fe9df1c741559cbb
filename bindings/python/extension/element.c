#include "element.h"

#include "hooks.h"

PyTypeObject *element_type;
struct recent_element recent_elements[64];

struct element *element_from(PyObject *result)
{
    OWNED *element = result;
    if (element && !is_a(element, element_type)) {
        PyErr_Format(PyExc_TypeError, "%R is no datatype", element);
        return NULL;
    }
    return (struct element *)element;
}

struct element *element_named(PyObject *value)
{
    if (is_a(value, element_type) && ((struct element *)value)->size > 0)
        return (struct element *)value;
    return element_from(hook_call(HOOK_as_datatype, "(O)", value));
}

struct element *element_remember(uintptr_t key, struct element *element)
{
    if (!element)
        return NULL;
    uintptr_t old = element_slot(key)->key;
    *element_slot(key) = (struct recent_element){key, element};
    /* No other dtype may come to have the address. */
    if (key % 2 == 0)
        Py_INCREF((PyObject *)key);
    if (old % 2 == 0)
        Py_XDECREF((PyObject *)old);
    return element;
}

static PyObject *create(PyTypeObject *type, PyObject *args, UNUSED PyObject *keywords)
{
    long code = 0, size = 0;
    int has_meaning = 0;
    if (!PyArg_ParseTuple(args, "llp", &code, &size, &has_meaning))
        return NULL;
    struct element *self = held(PyType_GenericAlloc(type, 0));
    if (self) {
        self->code = code;
        self->size = size;
        self->has_meaning = has_meaning;
    }
    return (PyObject *)self;
}

bool element_start(PyObject *module)
{
    static PyMemberDef members[] = {
        {"_code", T_LONG, offsetof(struct element, code), READONLY, NULL},
        {"size", T_LONG, offsetof(struct element, size), READONLY, NULL},
        {0},
    };
    static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_members, members}, {0}};
    static PyType_Spec spec = {"gangway._core.Element", sizeof(struct element), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    element_type = add_type(module, &spec, NULL);
    return element_type;
}
