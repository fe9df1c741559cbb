#include "engine/threads.h"

#include "mpi/library.h"

#include <pthread.h>

struct threads threads;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void threads_configure(void)
{
    int32_t level = mpi_library.facts.thread_level;
    threads.take_turns = settings.progress == PROGRESS_EXCLUSIVE && level == GW_THREAD_SERIALIZED;
    threads.may_progress =
        threads.take_turns || (settings.progress != PROGRESS_OFF && level == GW_THREAD_MULTIPLE);
}

void engine_lock(void)
{
    pthread_mutex_lock(&lock);
}

void engine_unlock(void)
{
    pthread_mutex_unlock(&lock);
}
