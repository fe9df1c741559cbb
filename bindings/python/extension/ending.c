#include "ending.h"

#include "waiting.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static struct sigaction pythons;
static sem_t interrupts;
static _Atomic uint64_t interrupted; /* the main thread's call */
static unsigned patience;            /* in seconds */
static PyObject *when_stuck;

static void on_interrupt(int number)
{
    int error = errno;
    interrupted = waiting.main_call;
    if (interrupted)
        sem_post(&interrupts);
    errno = error;
    pythons.sa_handler(number);
}

/* Signals close together count as one, since both a terminal and a launcher may pass one on. */
static void *watch(UNUSED void *nothing)
{
    for (uint64_t reported = 0;;) {
        uint64_t call = sem_wait(&interrupts) == 0 ? interrupted : 0;
        if (!call || call != waiting.main_call)
            continue;
        bool is_again = call == reported;
        sleep(is_again ? 0 : patience);
        if (call != waiting.main_call)
            continue;
        while (sem_trywait(&interrupts) == 0)
            continue;
        reported = call;
        PyGILState_STATE state = PyGILState_Ensure();
        if (call == waiting.main_call)
            Py_XDECREF(PyObject_CallFunction(when_stuck, "i", is_again));
        PyErr_Clear();
        PyGILState_Release(state);
    }
    return NULL;
}

/* On the main thread, beside Python's own handler. One that the program sets replaces both. */
static PyObject *watch_interrupts(UNUSED PyObject *module, PyObject *args)
{
    PyObject *callback = NULL;
    if (!PyArg_ParseTuple(args, "IO", &patience, &callback))
        return NULL;
    if (when_stuck || sigaction(SIGINT, NULL, &pythons) != 0 || pythons.sa_flags & SA_SIGINFO ||
        pythons.sa_handler == SIG_DFL || pythons.sa_handler == SIG_IGN)
        return held(Py_None);
    when_stuck = held(callback);
    sem_init(&interrupts, 0, 0);
    waiting.main = PyThreadState_Get();

    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, watch, NULL) == 0) {
        struct sigaction ours = pythons;
        ours.sa_handler = on_interrupt;
        sigaction(SIGINT, &ours, NULL);
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return held(Py_None);
}

static PyObject *exit_with_object(UNUSED PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    if (count > 1)
        return PyErr_Format(PyExc_TypeError, "exit expected at most 1 argument, got %zd", count);
    PyObject *kind = NULL, *error = NULL, *traceback = NULL;
    PyErr_SetObject(PyExc_SystemExit, count ? args[0] : Py_None);
    PyErr_Fetch(&kind, &error, &traceback);
    PyErr_NormalizeException(&kind, &error, &traceback);
    PyErr_Restore(kind, error, traceback);
    return NULL;
}

/*
 * Before 3.12, Python makes no exception object for sys.exit unless that is caught. This makes it
 * do as later versions do, while sys.exit and every reference to it stay the same built-in. It
 * is only for those older versions, whose insides no longer change.
 */
static PyObject *make_exits_objects(UNUSED PyObject *module, PyObject *sys)
{
    const PyModuleDef *definition = PyModule_GetDef(sys);
    for (PyMethodDef *each = definition ? definition->m_methods : NULL; each && each->ml_name;
         each++)
        if (strcmp(each->ml_name, "exit") == 0 && each->ml_flags == METH_FASTCALL)
            each->ml_meth = (PyCFunction)(void (*)(void))exit_with_object;
    return none_if(!PyErr_Occurred());
}

PyMethodDef ending_functions[] = {
    {"watch_interrupts", watch_interrupts, METH_VARARGS, NULL},
    {"make_exits_objects", make_exits_objects, METH_O, NULL},
    {0},
};
