#include "engine/progress_thread.h"

#include "base/thread.h"
#include "engine/progress.h"
#include "engine/threads.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

/*
 * Neither a stream nor MPI can wake us, so we poll: at once while things move, then with naps that
 * grow. They stay short while a stream is held or a request is waiting to be posted.
 */
#define TURNS_BEFORE_NAPS 100
#define SHORT_NAP_NS      20000L
#define LONG_NAP_NS       1000000L
#define SECOND_NS         1000000000L

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell;
static pthread_t thread;
static _Atomic bool running, stopping, asleep;
static _Atomic unsigned rings, bars;

/* Sleep for `nanoseconds`, or for good if that is 0, unless the bell has rung since `heard`. */
static void nap(long nanoseconds, unsigned heard)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += nanoseconds;
    until.tv_sec += until.tv_nsec / SECOND_NS;
    until.tv_nsec %= SECOND_NS;
    pthread_mutex_lock(&lock);
    asleep = true;
    if (rings == heard && nanoseconds > 0)
        pthread_cond_timedwait(&bell, &lock, &until);
    else if (rings == heard)
        pthread_cond_wait(&bell, &lock); /* NOLINT: waking too early only costs a turn */
    asleep = false;
    pthread_mutex_unlock(&lock);
}

static void *run(void *unused)
{
    (void)unused;
    unsigned heard = 0;
    for (long quiet = 0;; quiet++) {
        if (rings != heard)
            quiet = 0;
        heard = rings;
        if (stopping)
            return NULL;
        engine_lock();
        device_adopt();
        device_spare_captures();
        enum activity turn = bars > 0 ? TURN_IDLE : progress_turn();
        engine_unlock();
        if (turn == TURN_MOVED)
            quiet = 0;
        long naps = quiet - TURNS_BEFORE_NAPS;
        if (turn == TURN_IDLE)
            nap(0, heard);
        else if (naps <= 0)
            sched_yield();
        else
            nap(progress_pending() ? SHORT_NAP_NS : MIN(naps * SHORT_NAP_NS, LONG_NAP_NS), heard);
    }
}

static bool create(void)
{
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(&bell, &clock);
    pthread_condattr_destroy(&clock);
    return thread_create(run, NULL, "gangway", &thread);
}

bool progress_thread_start(void)
{
    if (running || !threads.may_progress)
        return running;
    pthread_mutex_lock(&lock);
    if (!running) {
        stopping = false;
        running = create();
    }
    pthread_mutex_unlock(&lock);
    return running;
}

bool progress_thread_is_free(void)
{
    return running && !threads.take_turns && bars == 0;
}

void progress_thread_wake(void)
{
    if (!progress_thread_start())
        return;
    rings++;
    if (asleep) {
        pthread_mutex_lock(&lock);
        pthread_cond_signal(&bell);
        pthread_mutex_unlock(&lock);
    }
}

void progress_thread_bar(void)
{
    for (unsigned turns = 0; !hold_forbid();)
        progress_idle(&turns);
    bars++;
}

void progress_thread_unbar(void)
{
    hold_allow();
    if (--bars == 0 && running)
        progress_thread_wake();
}

void progress_thread_stop(void)
{
    if (!running)
        return;
    stopping = true;
    progress_thread_wake();
    pthread_join(thread, NULL);
    pthread_cond_destroy(&bell);
    running = false;
}
