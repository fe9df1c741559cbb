/* Swapping the host's error handler for one that returns, while Gangway is in MPI. */
#include "object/communicator.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local int32_t depth; /* of this thread's uses, if there may be other threads */

static bool is_within_mpi(void)
{
    return depth > 0;
}

void communicator_count_users(struct communicator *communicator, int32_t change)
{
    bool shared = communicators_share_handlers();
    if (shared) {
        depth = MAX(depth + change, 0);
        pthread_mutex_lock(&lock);
    }
    int32_t before = communicator->users;
    bool freed = atomic_load_explicit(&communicator->freed, memory_order_relaxed);
    /* A communicator may have become visible while a call was running on it. */
    if (before + change >= 0 && !(before == 0 && freed))
        communicator->users += change;
    if (before == 0 && communicator->users == 1) {
        communicator->host_handler = 0;
        mpi->errors_catch(communicator->native, shared ? is_within_mpi : NULL,
                          &communicator->host_handler);
    } else if (before == 1 && communicator->users == 0 && communicator->host_handler) {
        mpi->errors_restore(freed ? mpi_library.facts.null_comm : communicator->native, shared,
                            communicator->host_handler);
    }
    if (shared)
        pthread_mutex_unlock(&lock);
}
