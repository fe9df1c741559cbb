/* The functions of the library that the package has opened: the extension links none. */
#ifndef LIBRARY_H
#define LIBRARY_H

#include "core.h"

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(buffer_wrap) X(cancel) X(comm_rank) X(comm_size) X(dist_graph_neighbors_count) X(enqueue)    \
    X(error_message) X(improbe) X(imrecv) X(iprobe) X(mrecv) X(op_create) X(progress) X(release)   \
    X(run) X(start) X(test) X(testall) X(testany) X(testsome) X(wait)

extern struct library {
#define X(name) __typeof__(gw_##name) *(name);
    FUNCTIONS(X)
#undef X
#define METHOD(name, function, ...) __typeof__(function) *(name);
#include "methods.def"
} gw;
/* clang-format on */

bool library_bind(void);

/* Raise the exception for the status that this thread's latest call returned. */
COLD bool library_fail(gw_status status);

static inline bool check(gw_status status)
{
    return !UNLIKELY(status != GW_OK) || library_fail(status);
}

/* With an exception set, tell the other ranks of it in place of a collective. */
COLD void library_refuse(gw_handle handle, bool blocking);

#endif
