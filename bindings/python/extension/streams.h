/* The stream that a call follows. */
#ifndef STREAMS_H
#define STREAMS_H

#include "core.h"

struct ordering {
    gw_stream stream;
    bool is_followed; /* later kernels will be queued on it */
};

bool streams_ask(PyObject *given, PyObject *on_gpu, struct ordering *ordering);

/* The stream that is `given`, or else one after the work on the list of views `on_gpu`, if any. */
static inline bool streams_choose(PyObject *given, PyObject *on_gpu, struct ordering *ordering)
{
    *ordering = (struct ordering){GW_STREAM_NONE, false};
    return (is_absent(given) && !on_gpu) || streams_ask(given, on_gpu, ordering);
}

#endif
