/* The part of MPI.Op that a call reads, and operators that are written in Python. */
#ifndef OPERATOR_H
#define OPERATOR_H

#include "element.h"

bool operator_start(PyObject *module);

/* The library's operator for elements of `datatype`. A null `op` is the default, SUM. */
bool operator_handle(PyObject *op, struct element *datatype, gw_op *handle);

#endif
