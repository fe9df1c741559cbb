/* A view as a Python object, for plans, heaps and hooks. */
#ifndef VIEW_OBJECT_H
#define VIEW_OBJECT_H

#include "view.h"

bool view_object_start(PyObject *module);

/* A copy. */
PyObject *view_to_object(const struct view *view);

/* Into an open view, which it replaces. A null `object` stands for a failure. */
bool view_from_object(PyObject *object, struct view *view);

#endif
