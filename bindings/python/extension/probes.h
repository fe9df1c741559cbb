/* Looking for a message before receiving it, and the part of MPI.Message that receives. */
#ifndef PROBES_H
#define PROBES_H

#include "core.h"

bool probes_start(PyObject *module);

PyObject *probes_probe(PyObject *self, FAST_PARAMETERS);
PyObject *probes_iprobe(PyObject *self, FAST_PARAMETERS);
PyObject *probes_mprobe(PyObject *self, FAST_PARAMETERS);
PyObject *probes_improbe(PyObject *self, FAST_PARAMETERS);

#endif
