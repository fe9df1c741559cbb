/*
 * The thread that reports a wait which outlasts GANGWAY_WARN_AFTER, and ends the job when one
 * outlasts GANGWAY_TIMEOUT. It calls no MPI and no GPU.
 */
#ifndef GW_DRIVER_WATCHDOG_H
#define GW_DRIVER_WATCHDOG_H

#include "device/roctx.h"
#include "object/watch.h"

struct watching {
    struct watch *watch; /* null within another */
    struct range range;
};

/* watch_join, after starting the thread if that is due. */
struct watch *watchdog_join(void);

/* What GANGWAY_TIMEOUT and profilers add to a call. */
struct range watchdog_begin_more(const char *name, bool is_test);

ALWAYS_INLINE void watchdog_begin(struct watching *watching, const char *name, bool is_test)
{
    struct watch *watch = watch_is_first() ? &watch_first : watchdog_join();
    watching->range.open = false;
    if (UNLIKELY(WATCH_GET(watch->name))) {
        watching->watch = NULL;
        return;
    }
    watching->watch = watch;
    watch_set_step(watch, "waiting");
    WATCH_SET(watch->call, NULL);
    WATCH_SET(watch->name, name);
    if (!is_test)
        WATCH_SET(watch->worked, true);
    if (UNLIKELY(settings.timeout | settings.log))
        watching->range = watchdog_begin_more(name, is_test);
}

static inline void watchdog_end(struct watching *watching)
{
    if (watching->watch)
        WATCH_SET(watching->watch->name, NULL);
    if (UNLIKELY(watching->range.open))
        roctx_stop(&watching->range);
}

#define WATCH_AS(name, is_test)                                                                    \
    __attribute__((cleanup(watchdog_end))) struct watching watching_;                              \
    watchdog_begin(&watching_, name, is_test)

/* Watch this thread until the enclosing block ends. Within another watch it does nothing. */
#define WATCH(name) WATCH_AS(name, false)

/*
 * The same for a test, which is no range, since they come in numbers that would swamp a profile.
 * Many that find nothing, in quick succession and with no other call between them, count as one
 * wait: that is how a binding waits while it yields to other tasks.
 */
#define WATCH_TEST(name) WATCH_AS(name, true)

/* This test has found something. One that had nothing to look for calls neither of these. */
static inline void watch_found(void)
{
    WATCH_SET(watch_own()->worked, true);
}

extern _Atomic bool watchdog_asks;

/* It has found nothing. If this returns true, tell the watch the call, and then answer. */
static inline bool watch_in_vain(void)
{
    WATCH_SET(watch_own()->polled, true);
    return UNLIKELY(WATCH_GET(watchdog_asks));
}

void watchdog_answer(void);

#endif
