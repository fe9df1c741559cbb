/* Reading the tensors of other libraries. */
#ifndef DLPACK_H
#define DLPACK_H

#include "view.h"

bool dlpack_start(void);
bool dlpack_is_offered(PyObject *array);

/* Fills in an open view, and orders no stream. */
bool dlpack_describe(PyObject *array, bool receives, struct view *view);

#endif
