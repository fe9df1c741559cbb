/*
 * What each thread is doing inside Gangway, for the watchdog. It is always on, so a thread only
 * stores plain facts in a record of its own: no lock, no clock and no text.
 */
#ifndef GW_OBJECT_WATCH_H
#define GW_OBJECT_WATCH_H

#include "base/status.h"

#include <pthread.h>
#include <stdatomic.h>

#define WATCH_NOBODY (-1)

#define WATCH_SET(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define WATCH_GET(field)        atomic_load_explicit(&(field), memory_order_relaxed)

/* Two numbers that are copied as one word. */
struct pair {
    _Alignas(8) int32_t first;
    int32_t second;
};

/* A copy of what call/summary.h says of a call, which may be gone by the time that it is read. */
struct subject {
    const char *_Atomic name;
    const struct operation *_Atomic operation;
    _Atomic struct pair place; /* rank and size */
    _Atomic int32_t root;
    _Atomic int64_t block;
    struct {
        _Atomic int32_t count;
        _Atomic struct pair address; /* peer and tag of the first */
    } messages[2];
};

struct watch {
    const char *_Atomic name; /* of the entry point; null outside Gangway */
    const char *_Atomic step;
    const void *_Atomic call; /* that `subject` is a copy of, or null. Only ever compared */
    _Atomic int32_t peer;
    struct subject subject;

    /* The thread sets these, and the watchdog clears them. */
    _Atomic bool moved;  /* it has begun a call or a step */
    _Atomic bool worked; /* it has made a call other than a test, or a test has found something */
    _Atomic bool polled; /* a test has found nothing */

    /* The watchdog's. */
    int64_t since;
    bool reported;
    struct watch *next;
};

/* The first thread's record is found without thread-local storage, which is slow in a library. */
#pragma GCC visibility push(hidden)
extern struct watch watch_first;
extern _Atomic pthread_t watch_first_thread;
#pragma GCC visibility pop

static inline bool watch_is_first(void)
{
    return !UNLIKELY(WATCH_GET(watch_first_thread) != pthread_self());
}

struct watch *watch_of_other_thread(void);

static inline struct watch *watch_own(void)
{
    return watch_is_first() ? &watch_first : watch_of_other_thread();
}

/* watch_own, after making sure that watch_each sees it for as long as the thread lives. */
struct watch *watch_join(void);
void watch_each(void (*visit)(struct watch *watch));

static inline void watch_set_step(struct watch *watch, const char *step)
{
    WATCH_SET(watch->moved, true);
    WATCH_SET(watch->step, step);
    WATCH_SET(watch->peer, WATCH_NOBODY);
}

/* Say what this thread is about to wait for, in a text that lasts. That counts as progress. */
static inline void watch_step(const char *step)
{
    watch_set_step(watch_own(), step);
}

/* The rank that this step waits for. Naming the same one again is no progress. */
static inline void watch_peer(int32_t rank)
{
    struct watch *watch = watch_own();
    if (WATCH_GET(watch->peer) != rank) {
        WATCH_SET(watch->moved, true);
        WATCH_SET(watch->peer, rank);
    }
}

int64_t watch_clock(void); /* in milliseconds */

#endif
