#include "object/watch.h"

#include <time.h>

struct watch watch_first;
_Atomic pthread_t watch_first_thread;

static _Thread_local struct {
    struct watch watch;
    bool joined;
} own;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watch *watches;
static pthread_key_t key; /* for its destructor */
static bool has_key;

int64_t watch_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct watch *watch_of_other_thread(void)
{
    return &own.watch;
}

static void leave(void *record)
{
    struct watch *watch = record;
    pthread_mutex_lock(&lock);
    struct watch **place = &watches;
    while (*place != watch)
        place = &(*place)->next;
    *place = watch->next;
    watch->name = NULL;
    if (watch == &watch_first)
        watch_first_thread = 0;
    own.joined = false;
    pthread_mutex_unlock(&lock);
}

struct watch *watch_join(void)
{
    if (own.joined)
        return &own.watch;
    own.joined = true;
    pthread_mutex_lock(&lock);
    struct watch *watch = watch_first_thread ? &own.watch : &watch_first;
    has_key = has_key || pthread_key_create(&key, leave) == 0;
    if (has_key && pthread_setspecific(key, watch) == 0) {
        watch->next = watches;
        watches = watch;
        if (watch == &watch_first)
            watch_first_thread = pthread_self();
    }
    pthread_mutex_unlock(&lock);
    return watch_own();
}

void watch_each(void (*visit)(struct watch *watch))
{
    pthread_mutex_lock(&lock);
    for (struct watch *watch = watches; watch; watch = watch->next)
        visit(watch);
    pthread_mutex_unlock(&lock);
}
