#include "object/threads.h"

#include "mpi/library.h"

#include <pthread.h>
#include <time.h>

struct threads threads;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void threads_configure(bool level_is_ours)
{
    int32_t level = mpi_library.facts.thread_level;
    threads.serialized = settings.progress == PROGRESS_EXCLUSIVE && level == GW_THREAD_SERIALIZED;
    threads.may_progress =
        threads.serialized || (settings.progress != PROGRESS_OFF && level == GW_THREAD_MULTIPLE);
    threads.level = level_is_ours ? MIN(level, GW_THREAD_SERIALIZED) : level;
    threads.eager = threads.may_progress && !level_is_ours;
    if (threads.eager || threads.level == GW_THREAD_MULTIPLE)
        threads.shared = true;
}

void threads_lock(void)
{
    pthread_mutex_lock(&lock);
}

void threads_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool threads_lock_within(int milliseconds)
{
    const long second = 1000000000L;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += milliseconds * (second / 1000);
    until.tv_sec += until.tv_nsec / second;
    until.tv_nsec %= second;
    return pthread_mutex_timedlock(&lock, &until) == 0;
}
