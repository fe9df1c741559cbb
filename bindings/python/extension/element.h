/* The part of MPI.Datatype that a call reads. An element type is never freed. */
#ifndef ELEMENT_H
#define ELEMENT_H

#include "core.h"

struct element {
    PyObject ob_base;
    gw_type code;
    int64_t size;
    bool has_meaning; /* beyond its size, which is all that the library knows */
};

extern PyTypeObject *element_type;
bool element_start(PyObject *module);

/* From what a hook has returned, whose reference it takes. */
struct element *element_from(PyObject *result);

/* From whatever names a datatype. */
struct element *element_named(PyObject *value);

/* The types of recent arrays. A key is the address of a dtype, or an odd number. */
extern struct recent_element {
    uintptr_t key;
    struct element *element;
} recent_elements[64];

static inline struct recent_element *element_slot(uintptr_t key)
{
    return &recent_elements[key * UINT64_C(0x9e3779b97f4a7c15) >> 58];
}

static inline struct element *element_recall(uintptr_t key)
{
    return element_slot(key)->key == key ? element_slot(key)->element : NULL;
}

struct element *element_remember(uintptr_t key, struct element *element);

#endif
