#include "waiting.h"

#include "library.h"

#include <sched.h>
#include <time.h>

#define EAGER_POLLS     64 /* some microseconds */
#define SIGNAL_CHECK_MS 50

struct waiting waiting;

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* As the library's own waits do, it keeps other requests moving, and yields to other ranks. */
static gw_status poll_a_while(waiting_poll *poll, void *context, int32_t *done)
{
    gw_status status = GW_OK;
    for (int64_t end = milliseconds() + SIGNAL_CHECK_MS;
         status == GW_OK && !*done && milliseconds() < end;) {
        sched_yield();
        status = gw.progress();
        if (status == GW_OK)
            status = poll(context, done);
    }
    return status;
}

bool waiting_until(waiting_poll *poll, void *context, bool patient, bool is_brief,
                   gw_status *status)
{
    int32_t done = false;
    int polls = patient ? EAGER_POLLS : 1;
    PyThreadState *thread = waiting_enter(is_brief);
    do
        *status = poll(context, &done);
    while (*status == GW_OK && !done && --polls > 0);
    while (UNLIKELY(patient && *status == GW_OK && !done)) {
        thread = thread ? thread : waiting_enter(false);
        *status = poll_a_while(poll, context, &done);
        if (*status != GW_OK || done)
            break;
        waiting_leave(thread);
        thread = NULL;
        if (PyErr_CheckSignals() < 0)
            return false;
    }
    waiting_leave(thread);
    return true;
}

static PyObject *threads_inside(UNUSED PyObject *module, UNUSED PyObject *nothing)
{
    return PyLong_FromLong(waiting.inside);
}

/* For a function that ctypes calls, which gives up the GIL itself. */
static PyObject *call_inside(UNUSED PyObject *module, PyObject *args)
{
    PyObject *function = NULL, *arguments = NULL;
    if (!PyArg_ParseTuple(args, "OO!", &function, &PyTuple_Type, &arguments))
        return NULL;
    waiting_count(PyThreadState_Get(), true);
    PyObject *result = PyObject_CallObject(function, arguments);
    waiting_count(PyThreadState_Get(), false);
    return result;
}

static PyObject *allow_keeping_gil(UNUSED PyObject *module, PyObject *allowed)
{
    waiting.may_keep_gil = allowed == Py_True;
    return held(Py_None);
}

PyMethodDef waiting_functions[] = {
    {"threads_inside", threads_inside, METH_NOARGS, NULL},
    {"call_inside", call_inside, METH_VARARGS, NULL},
    {"allow_keeping_gil", allow_keeping_gil, METH_O, NULL},
    {0},
};
