/*
 * Preloaded by test/launch. MPICH over UCX spins while it waits, so with more ranks than cores
 * each message costs a whole time slice. Yielding when a poll finds nothing avoids that.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned (*real_progress)(void *worker);

/* RTLD_NEXT would miss a UCX that came in with a library opened as RTLD_LOCAL. */
static void find_real_progress(void)
{
    void *ucp = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);

    *(void **)&real_progress = dlsym(ucp ? ucp : RTLD_NEXT, "ucp_worker_progress");
    if (!real_progress) {
        (void)fputs("test/launch: can't find UCX's own ucp_worker_progress\n", stderr);
        abort();
    }
}

unsigned ucp_worker_progress(void *worker)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_real_progress);
    unsigned events = real_progress(worker);
    if (events == 0)
        sched_yield();
    return events;
}
