/* A transfer on its way from Python to the library. Every operation takes it, in every mode. */
#ifndef CALL_H
#define CALL_H

#include "arguments.h"
#include "hooks.h"
#include "view.h"

enum mode { BLOCKING, NONBLOCKING, ENQUEUED, PERSISTENT };
enum shape { NONE, ONE, EQUAL, VARIED, LIST };
enum where { EVERYWHERE, AT_ROOT, OFF_ROOT };
enum call_class { P2P, MOVE, REDUCE, REDUCE_SCATTER };

/* A row of the generator's table of operations. */
struct operation {
    enum call_class call_class;
    struct demand {
        enum shape shape;
        enum where where;
    } send, recv;
    bool has_neighbours;
    enum hook rule; /* what it asks of arrays in Fortran order, or whose elements travel as bytes */
};

/* What a method's `self` starts with. */
struct subject {
    PyObject ob_base;
    gw_handle handle;
    int32_t rank, size; /* of a communicator; the size is 0 until they have been asked for */
};

struct call;

struct method {
    struct signature signature;
    const struct operation *operation;
    enum mode mode;
    gw_status (*issue)(const struct call *call); /* runs without the GIL */
    /* A nonblocking form that is waited for instead, so that a signal can withdraw it; or null. */
    const struct method *interruptible;
};

struct call {
    struct subject *subject;
    struct side {
        const gw_view *view;
        const int64_t *counts, *starts;
        int32_t peer, tag;
    } send, recv;
    gw_op op;
    int32_t root;
    gw_stream stream;
    gw_envelope *envelope;
    gw_request *request;

    int64_t count; /* of open views */
    struct view *views;
    gw_view *packed; /* one for each, which the sides point to before it is filled in */
    void *allocated;
    bool refuses_blocking; /* the other ranks are in a blocking call, whatever the mode */
    union given given;
    gw_view few_packed[2];
    struct view few_views[2];
    int64_t few_numbers[128];
};

PyObject *call_make(const struct method *method, PyObject *self, FAST_PARAMETERS);

#endif
