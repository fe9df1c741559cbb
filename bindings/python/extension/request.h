/* MPI.Request, without the calls that complete one. */
#ifndef REQUEST_H
#define REQUEST_H

#include "core.h"

struct request {
    PyObject ob_base;
    gw_request handle;
    PyObject *payload; /* what `irecv` receives into, or a persistent request's views on the GPU */
    PyObject *origin;  /* of a copy, which leaves the release to that */
    PyObject *weak_references;
    bool is_persistent, is_brief;
    bool is_hidden;   /* in a blocking call, which reports no failure but its own */
    bool cuts_arrays; /* as halos and boxes do, whose views are passed transposed */
    /*
     * The library can't look at a request without completing it. So Get_status keeps the envelope,
     * and leaves a receive from nobody for the waits to complete.
     */
    gw_request stand_in;
    gw_envelope kept;
};

extern PyTypeObject *request_type, *prequest_type;

/* `completions` and `starts` are the methods that other files define. */
bool request_start(PyObject *module, PyMethodDef *completions, PyMethodDef *starts);

static inline struct request *request_create(bool is_persistent)
{
    struct request *request =
        (struct request *)PyType_GenericAlloc(is_persistent ? prequest_type : request_type, 0);
    if (request)
        request->is_persistent = is_persistent;
    return request;
}

#endif
