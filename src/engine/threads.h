/* Which threads may call MPI, and the lock on the requests in flight. */
#ifndef GW_ENGINE_THREADS_H
#define GW_ENGINE_THREADS_H

#include <pthread.h>
#include <stdbool.h>

struct threads {
    bool may_progress; /* a thread of Gangway's own may call MPI */
    bool take_turns;   /* but not while another does, so every use of MPI takes the engine lock */
};

/* Fixed by threads_configure, once MPI is running. */
extern struct threads threads;
void threads_configure(void);

/* Recursive. Its holder never waits for the GPU while a stream is held. */
void engine_lock(void);
void engine_unlock(void);
bool engine_lock_within(int milliseconds);

#endif
