#include "hooks.h"

#include <stdarg.h>

PyObject *hooks[HOOK_COUNT];

#define X(module, name) {"gangway." #module, #name},
static const struct {
    const char *module, *name;
} PLACES[HOOK_COUNT] = {HOOKS(X)};
#undef X

PyObject *hook_import(enum hook hook)
{
    OWNED *module = PyImport_ImportModule(PLACES[hook].module);
    return hooks[hook] = module ? PyObject_GetAttrString(module, PLACES[hook].name) : NULL;
}

PyObject *hook_call(enum hook hook, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    OWNED *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    return arguments && hook_get(hook) ? PyObject_CallObject(hooks[hook], arguments) : NULL;
}

int hook_ask(enum hook hook, PyObject *value)
{
    OWNED *answer = hook_call(hook, "(O)", value);
    return answer ? PyObject_IsTrue(answer) : -1;
}

bool hook_raise(PyObject *error)
{
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return false;
}

PyObject *foreign_look_up(struct foreign *foreign)
{
    foreign->key = foreign->key ? foreign->key : PyUnicode_InternFromString(foreign->module);
    PyObject *module = foreign->key ? PyDict_GetItem(PyImport_GetModuleDict(), foreign->key) : NULL;
    foreign->value = module ? PyObject_GetAttrString(module, foreign->name) : NULL;
    PyErr_Clear();
    return foreign->value;
}
