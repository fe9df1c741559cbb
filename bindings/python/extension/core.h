/*
 * What every file of the extension needs. A function that returns bool gives false with an
 * exception set. All need the GIL, unless they say otherwise.
 */
#ifndef CORE_H
#define CORE_H

#include <patchlevel.h>
#include <pyconfig.h>
#if PY_VERSION_HEX >= 0x030B0000 && !defined(Py_LIMITED_API) && !defined(Py_GIL_DISABLED)
#define Py_LIMITED_API 0x030B0000
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#include <gangway.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNUSED              __attribute__((unused))
#define COLD                __attribute__((cold, noinline))

static inline void drop(PyObject **object)
{
    Py_XDECREF(*object);
}

/* A reference that is given up at the end of its block. */
#define OWNED __attribute__((cleanup(drop))) PyObject

static inline void *held(void *object)
{
    Py_XINCREF((PyObject *)object);
    return object;
}

static inline PyObject *none_if(bool succeeded)
{
    return succeeded ? held(Py_None) : NULL;
}

static inline bool is_absent(const PyObject *argument)
{
    return !argument || argument == Py_None;
}

static inline bool is_a(PyObject *object, PyTypeObject *type)
{
    return PyObject_TypeCheck(object, type);
}

static inline bool is_list_or_tuple(PyObject *object)
{
    return PyType_GetFlags(Py_TYPE(object)) &
           (Py_TPFLAGS_LIST_SUBCLASS | Py_TPFLAGS_TUPLE_SUBCLASS);
}

#define FAIL(kind, ...) (PyErr_Format(PyExc_##kind, __VA_ARGS__), false)

/* The parameters of a METH_FASTCALL | METH_KEYWORDS method after `self`, and its entry. */
#define FAST_PARAMETERS PyObject *const *args, Py_ssize_t count, PyObject *keywords
#define FAST_ARGUMENTS  args, count, keywords
#define FAST_METHOD(name, function, flags, doc)                                                    \
    {                                                                                              \
        name, (PyCFunction)(void (*)(void))(function), METH_FASTCALL | METH_KEYWORDS | (flags),    \
            name doc                                                                               \
    }

/* Make a class that lasts, and add it to `module`. */
static inline PyTypeObject *add_type(PyObject *module, PyType_Spec *spec, PyTypeObject *base)
{
    OWNED *bases = base ? PyTuple_Pack(1, base) : NULL;
    PyObject *type = base && !bases ? NULL : PyType_FromSpecWithBases(spec, bases);
    if (!type || PyObject_SetAttrString(module, strrchr(spec->name, '.') + 1, type) < 0)
        return NULL;
    return (PyTypeObject *)type;
}

/* The end of a tp_dealloc. */
static inline void free_object(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

#endif
