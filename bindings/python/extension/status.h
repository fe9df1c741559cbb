/* The part of MPI.Status that the library fills in. */
#ifndef STATUS_H
#define STATUS_H

#include "core.h"

#define EMPTY_ENVELOPE                                                                             \
    ((gw_envelope){.size = sizeof(gw_envelope), .source = GW_ANY_SOURCE, .tag = GW_ANY_TAG})

bool status_start(PyObject *module);
bool status_look_into(PyObject *status, gw_envelope **envelope);

/* The envelope in `status`, or null if that is absent. */
static inline bool status_envelope(PyObject *status, gw_envelope **envelope)
{
    *envelope = NULL;
    return is_absent(status) || status_look_into(status, envelope);
}

#endif
