#include "object/watch.h"

#include "base/log.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define LONGEST_GAP_MS 250

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watch *watches;
static _Thread_local struct watch *own;

/* A run of tests in vain, by any threads, since a host's tasks may move between them. */
static struct {
    int64_t first, last; /* 0 if there is none */
} polls;

int64_t watch_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void watch_begin(struct watch *watch, const char *name, bool marked)
{
    if (own)
        return;
    *watch = (struct watch){true, marked ? roctx_start(name) : (struct range){0}, name, "waiting",
                            .since = watch_clock()};
    pthread_mutex_lock(&lock);
    watch->next = watches;
    watches = own = watch;
    pthread_mutex_unlock(&lock);
}

void watch_end(struct watch *watch)
{
    pthread_mutex_lock(&lock);
    struct watch **place = &watches;
    while (*place != watch)
        place = &(*place)->next;
    *place = watch->next;
    own = NULL;
    if (!watch->in_vain)
        polls.last = 0;
    pthread_mutex_unlock(&lock);
    roctx_stop(&watch->range);
}

void watch_update(const char *subject, const char *step)
{
    if (!own)
        return;
    pthread_mutex_lock(&lock);
    own->step = step;
    own->since = watch_clock();
    if (subject)
        snprintf(own->subject, sizeof own->subject, "%s", subject);
    pthread_mutex_unlock(&lock);
}

void watch_in_vain(void)
{
    if (!own)
        return;
    int64_t now = watch_clock();
    pthread_mutex_lock(&lock);
    if (now - polls.last > LONGEST_GAP_MS)
        polls.first = now;
    polls.last = now;
    own->in_vain = true;
    own->since = polls.first;
    pthread_mutex_unlock(&lock);
    /* The watchdog looks only now and then, so stay where it will find us. */
    for (int naps = 0; now - own->since >= settings.timeout && naps < 100; naps++)
        poll(NULL, 0, 100);
}

void watch_idle(void)
{
    if (own)
        own->in_vain = true;
}

bool watch_report(int64_t milliseconds)
{
    bool any = false;
    pthread_mutex_lock(&lock);
    for (const struct watch *watch = watches; watch; watch = watch->next) {
        int64_t waited = watch_clock() - watch->since;
        if (waited < milliseconds)
            continue;
        any = true;
        bool names_itself = strncmp(watch->subject, watch->name, strlen(watch->name)) == 0;
        log_line("GANGWAY_TIMEOUT: %s%s%s has been %s for %.1f s", names_itself ? "" : watch->name,
                 names_itself || !*watch->subject ? "" : " for ", watch->subject, watch->step,
                 (double)waited / 1000);
    }
    pthread_mutex_unlock(&lock);
    return any;
}
