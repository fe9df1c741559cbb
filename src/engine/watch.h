/*
 * What each thread is doing inside Gangway, for GANGWAY_TIMEOUT and for profilers. Unless one of
 * them is asked for, each function here costs one test.
 */
#ifndef GW_ENGINE_WATCH_H
#define GW_ENGINE_WATCH_H

#include "device/roctx.h"
#include "engine/call.h"

#define WATCH_TEXT 200

struct watch {
    bool listed;
    struct range range;
    const char *name;
    const char *step;
    int64_t since; /* when the step began, in milliseconds */
    bool in_vain;
    char subject[WATCH_TEXT];
    struct watch *next;
};

static inline bool watch_is_on(void)
{
    return UNLIKELY(settings.timeout | (settings.log & LOG_ROCTX));
}

void watch_begin(struct watch *watch, const char *name, bool marked);
void watch_end(struct watch *watch);
void watch_update(const struct call *call, const char *step);

static inline void watch_leave(struct watch *watch)
{
    if (UNLIKELY(watch->listed))
        watch_end(watch);
}

#define WATCH_IF(condition, name, marked)                                                          \
    __attribute__((cleanup(watch_leave))) struct watch watch_;                                     \
    watch_.listed = false;                                                                         \
    if (condition)                                                                                 \
    watch_begin(&watch_, name, marked)

/* Watch this thread until the enclosing block ends. Within another watch it does nothing. */
#define WATCH(name) WATCH_IF(watch_is_on(), name, true)

/* The same with no range, for calls that come in such numbers that they would swamp a profile. */
#define WATCH_QUIETLY(name) WATCH_IF(UNLIKELY(settings.timeout), name, false)

/*
 * Say what this thread is about to wait for, and with `call` on whose behalf. That counts as
 * progress, so the time limit starts again.
 */
static inline void watch_step(const struct call *call, const char *step)
{
    if (UNLIKELY(settings.timeout))
        watch_update(call, step);
}

/*
 * This call is a test that found nothing done. Many in quick succession, with no other call between
 * them, count as one wait: that is how a binding waits while it yields to other tasks.
 */
void watch_in_vain(void);

/* This call had nothing to complete, so it neither starts such a wait nor ends one. */
void watch_idle(void);

/* Such as "gw_recv as rank 1 of 4, from rank 0 with tag 7". */
void watch_describe(const struct call *call, char text[WATCH_TEXT]);

/* Print each watch that has been in one step for `milliseconds`; returns whether there is any. */
bool watch_report(int64_t milliseconds);

int64_t watch_clock(void);

#endif
