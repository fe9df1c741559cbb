#include "driver/bell.h"

#include <pthread.h>
#include <time.h>

#define SECOND_NS 1000000000L

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell;
static _Atomic bool asleep;
static _Atomic unsigned rings, bars;

unsigned bell_rings(void)
{
    return rings;
}

void bell_ring(void)
{
    rings++;
    if (asleep) {
        pthread_mutex_lock(&lock);
        pthread_cond_signal(&bell);
        pthread_mutex_unlock(&lock);
    }
}

static void create(void)
{
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(&bell, &clock);
    pthread_condattr_destroy(&clock);
}

void bell_nap(long nanoseconds, unsigned heard)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct timespec until;
    pthread_once(&once, create);
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += nanoseconds;
    until.tv_sec += until.tv_nsec / SECOND_NS;
    until.tv_nsec %= SECOND_NS;
    pthread_mutex_lock(&lock);
    asleep = true;
    if (rings == heard && nanoseconds > 0)
        pthread_cond_timedwait(&bell, &lock, &until);
    else if (rings == heard)
        pthread_cond_wait(&bell, &lock); /* NOLINT: waking too early only costs a poll */
    asleep = false;
    pthread_mutex_unlock(&lock);
}

void bell_bar(void)
{
    bars++;
}

void bell_unbar(void)
{
    if (--bars == 0)
        bell_ring();
}

bool bell_is_barred(void)
{
    return bars > 0;
}
