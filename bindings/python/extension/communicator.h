/* The part of MPI.Comm that moves arrays: each operation in each mode, and the probes. */
#ifndef COMMUNICATOR_H
#define COMMUNICATOR_H

#include "core.h"

bool communicator_start(PyObject *module);

#endif
