/* What the extension leaves to the package: all that is rare, or that knows another library. */
#ifndef HOOKS_H
#define HOOKS_H

#include "core.h"

#define HOOKS(X)                                                                                   \
    X(_arguments, integer)                                                                         \
    X(_arrays, numpy_datatype)                                                                     \
    X(_arrays, view_of_other)                                                                      \
    X(_communicator, check_info)                                                                   \
    X(_communicator, counts_of_all)                                                                \
    X(_constants, ANY_SOURCE)                                                                      \
    X(_datatypes, BYTE)                                                                            \
    X(_datatypes, as_datatype)                                                                     \
    X(_datatypes, is_datatype)                                                                     \
    X(_datatypes, of_dlpack)                                                                       \
    X(_datatypes, of_format)                                                                       \
    X(_dlpack, capsule_of)                                                                         \
    X(_dlpack, on_gpu)                                                                             \
    X(_heap_array, HeapArray)                                                                      \
    X(_library, failure)                                                                           \
    X(_library, library)                                                                           \
    X(_library, operator_failure)                                                                  \
    X(_library, refuse)                                                                            \
    X(_ops, handle_of)                                                                             \
    X(_probes, Message)                                                                            \
    X(_rules, elementwise)                                                                         \
    X(_rules, in_blocks)                                                                           \
    X(_rules, message)                                                                             \
    X(_rules, one_type)                                                                            \
    X(_rules, ambiguous_order)                                                                     \
    X(_specs, COrder)                                                                              \
    X(_specs, IN_PLACE)                                                                            \
    X(_specs, listed)                                                                              \
    X(_status, Status)                                                                             \
    X(_streams, stream_address)                                                                    \
    X(_streams, stream_after)

#define X(module, name) HOOK_##name,
enum hook { HOOKS(X) HOOK_COUNT };
#undef X

extern PyObject *hooks[HOOK_COUNT];
COLD PyObject *hook_import(enum hook hook);

/* Borrowed. It is imported on first use, because the package's modules import the extension. */
static inline PyObject *hook_get(enum hook hook)
{
    return UNLIKELY(!hooks[hook]) ? hook_import(hook) : hooks[hook];
}

/* `format` is Py_BuildValue's, in parentheses. */
PyObject *hook_call(enum hook hook, const char *format, ...);

/* For one that answers yes or no about `value`; -1 if it fails. */
int hook_ask(enum hook hook, PyObject *value);

/* Raise what a hook has returned, and give up that reference. */
COLD bool hook_raise(PyObject *error);

/* An attribute of a module that the program may come to import. */
struct foreign {
    const char *module, *name;
    PyObject *key, *value;
};

PyObject *foreign_look_up(struct foreign *foreign);

/* Borrowed; or null, without an exception. */
static inline void *foreign_get(struct foreign *foreign)
{
    return foreign->value ? foreign->value : foreign_look_up(foreign);
}

/* The same for a class. */
static inline PyTypeObject *foreign_type(struct foreign *foreign)
{
    PyObject *value = foreign_get(foreign);
    return value && PyType_Check(value) ? (PyTypeObject *)value : NULL;
}

#endif
