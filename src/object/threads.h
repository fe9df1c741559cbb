/* Which threads may call MPI, and the one lock that keeps them apart. */
#ifndef GW_OBJECT_THREADS_H
#define GW_OBJECT_THREADS_H

#include "base/status.h"

#include <stdatomic.h>

struct threads {
    int32_t level; /* what the host may do: MPI's, unless Gangway has asked for more for itself */
    bool may_progress; /* a thread of Gangway's own may call MPI */
    bool eager;        /* and is woken for every request, not just those that need it */
    bool serialized;   /* but not while another does, so every use of MPI takes the lock */
    /*
     * Another thread may look at the requests in flight. Until then they need no lock. It is only
     * ever set, and before there is anything for that thread to see.
     */
    _Atomic bool shared;
};

/* Set by threads_configure, once MPI is running. */
extern struct threads threads;
void threads_configure(bool level_is_ours);

/* Recursive. Its holder never waits for the GPU while a stream is held. */
void threads_lock(void);
void threads_unlock(void);
bool threads_lock_within(int milliseconds);

static inline void threads_unlock_if(const bool *locked)
{
    if (UNLIKELY(*locked))
        threads_unlock();
}

#define LOCK_IF(condition)                                                                         \
    __attribute__((cleanup(threads_unlock_if), unused)) const bool locked_ =                       \
        UNLIKELY(condition) && (threads_lock(), true)

/* Until the end of the block, keep other threads from the requests, or if need be from MPI. */
#define LOCK_REQUESTS LOCK_IF(atomic_load_explicit(&threads.shared, memory_order_relaxed))
#define LOCK_MPI      LOCK_IF(threads.serialized)

#endif
