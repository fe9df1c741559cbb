/* Being inside the library without the GIL, and waiting so that a signal can interrupt. */
#ifndef WAITING_H
#define WAITING_H

#include "core.h"

#include <stdatomic.h>

extern struct waiting {
    int inside;          /* threads that are in the library without the GIL */
    PyThreadState *main; /* the main thread, once it is known */
    uint64_t main_calls;
    _Atomic uint64_t main_call; /* the number of the one that it is in, or 0. For any thread */
    /*
     * Whether a small nonblocking call may keep the GIL, which takes longer to give up than the
     * call does. Not if another thread can be in MPI, where its operator may want the GIL; nor once
     * any request has followed a stream, for which a later call may have to wait.
     */
    bool may_keep_gil;
    bool has_enqueued;
} waiting;

static inline void waiting_count(const PyThreadState *thread, bool enters)
{
    waiting.inside += enters ? 1 : -1;
    if (thread == waiting.main)
        atomic_store_explicit(&waiting.main_call, enters ? ++waiting.main_calls : 0,
                              memory_order_relaxed);
}

static inline PyThreadState *waiting_enter(bool is_brief)
{
    if (is_brief && waiting.may_keep_gil)
        return NULL;
    waiting_count(PyThreadState_Get(), true);
    return PyEval_SaveThread();
}

static inline void waiting_leave(PyThreadState *thread)
{
    if (!thread)
        return;
    PyEval_RestoreThread(thread);
    waiting_count(thread, false);
}

/* One test, which may run without the GIL. It sets `*done`. */
typedef gw_status waiting_poll(void *context, int32_t *done);

/*
 * Poll once, or if `patient` until it is done or fails. Returns false only if a signal's handler
 * has raised.
 */
bool waiting_until(waiting_poll *poll, void *context, bool patient, bool is_brief,
                   gw_status *status);

extern PyMethodDef waiting_functions[];

#endif
