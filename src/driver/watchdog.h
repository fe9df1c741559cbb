/* The thread that ends the job when a wait outlasts GANGWAY_TIMEOUT. It calls no MPI and no GPU. */
#ifndef GW_DRIVER_WATCHDOG_H
#define GW_DRIVER_WATCHDOG_H

#include "object/watch.h"

/* watch_begin, after starting the thread if that is due. */
void watchdog_begin(struct watch *watch, const char *name, bool marked);

static inline void watch_leave(struct watch *watch)
{
    if (UNLIKELY(watch->listed))
        watch_end(watch);
}

#define WATCH_IF(condition, name, marked)                                                          \
    __attribute__((cleanup(watch_leave))) struct watch watch_;                                     \
    watch_.listed = false;                                                                         \
    if (condition)                                                                                 \
    watchdog_begin(&watch_, name, marked)

/* Watch this thread until the enclosing block ends. Within another watch it does nothing. */
#define WATCH(name) WATCH_IF(watch_is_on(), name, true)

/* The same with no range, for calls that come in such numbers that they would swamp a profile. */
#define WATCH_QUIETLY(name) WATCH_IF(UNLIKELY(settings.timeout), name, false)

#endif
