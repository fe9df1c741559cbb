/* Threads of Gangway's own. */
#ifndef GW_BASE_THREAD_H
#define GW_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread takes no signals: the host's handlers are for its own threads. */
bool thread_create(void *(*run)(void *), void *argument, const char *name, pthread_t *thread);

#endif
