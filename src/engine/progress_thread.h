/* The thread that advances requests while the host is elsewhere. It sleeps when there are none. */
#ifndef GW_ENGINE_PROGRESS_THREAD_H
#define GW_ENGINE_PROGRESS_THREAD_H

#include <stdbool.h>

/* Start it unless it is running. Returns false where it is not allowed, or can't be had. */
bool progress_thread_start(void);

/* Whether it is running, and can call MPI while another thread is blocked there. */
bool progress_thread_is_free(void);

/* A request has been started. */
void progress_thread_wake(void);

/*
 * Any MPI call may run the operator of any nonblocking reduction. So while one is in flight whose
 * operator must stay on the host's threads, this thread makes none, and no stream may be held. The
 * first of these waits for the streams that are held already. They nest.
 */
void progress_thread_bar(void);
void progress_thread_unbar(void);

void progress_thread_stop(void);

#endif
