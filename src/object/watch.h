/*
 * What each thread is doing inside Gangway, for GANGWAY_TIMEOUT and for profilers. Unless one of
 * them is asked for, each function here costs one test.
 */
#ifndef GW_OBJECT_WATCH_H
#define GW_OBJECT_WATCH_H

#include "base/settings.h"
#include "device/roctx.h"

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
void watch_update(const char *subject, const char *step);

/* Say what this thread is about to wait for. That counts as progress: the limit starts again. */
static inline void watch_step(const char *step)
{
    if (UNLIKELY(settings.timeout))
        watch_update(NULL, step);
}

/*
 * This call is a test that found nothing done. Many in quick succession, with no other call between
 * them, count as one wait: that is how a binding waits while it yields to other tasks.
 */
void watch_in_vain(void);

/* This call had nothing to complete, so it neither starts such a wait nor ends one. */
void watch_idle(void);

/* Print each watch that has been in one step for `milliseconds`; returns whether there is any. */
bool watch_report(int64_t milliseconds);

int64_t watch_clock(void);

#endif
