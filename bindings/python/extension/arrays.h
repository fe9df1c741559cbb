/* From a user's array to its view: NumPy, DLPack, the buffer protocol, or what the package knows.
 */
#ifndef ARRAYS_H
#define ARRAYS_H

#include "view.h"

extern PyTypeObject *ndarray_type; /* null until one has been met */

/* These fill in an open view. */
bool array_of_numpy(PyObject *array, bool receives, struct view *view);
bool array_describe(PyObject *array, bool receives, struct view *view);

#endif
