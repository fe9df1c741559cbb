#include "base/thread.h"

#include <signal.h>

bool thread_create(void *(*run)(void *), void *argument, const char *name, pthread_t *thread)
{
    sigset_t all;
    sigset_t before;
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    sigfillset(&all);
    /* A fault whose signal is blocked ends the process, past every handler. */
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&all, faults[i]);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool created = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (created)
        pthread_setname_np(*thread, name);
    return created;
}
