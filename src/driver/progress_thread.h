/* The thread that advances requests while the host is elsewhere. It sleeps when there are none. */
#ifndef GW_DRIVER_PROGRESS_THREAD_H
#define GW_DRIVER_PROGRESS_THREAD_H

#include <stdbool.h>

/* Start it unless it is running. Returns false where it is not allowed, or can't be had. */
bool progress_thread_start(void);

/* Whether it is running, and can call MPI while another thread is blocked there. */
bool progress_thread_is_free(void);

bool progress_thread_is_this(void);

void progress_thread_stop(void);

#endif
