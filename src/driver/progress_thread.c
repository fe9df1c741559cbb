#include "driver/progress_thread.h"

#include "base/thread.h"
#include "driver/bell.h"
#include "driver/progress.h"

#include <pthread.h>
#include <sched.h>

/*
 * Neither a stream nor MPI can wake us, so we poll: at once while things move, then with naps that
 * grow. They grow slowly while a stream is held or a request is waiting to be posted, so that they
 * add only a few percent to that wait, and take as little from a host that shares the core.
 */
#define POLLS_BEFORE_NAPS 100
#define SHORT_NAP_NS      20000L
#define NAP_STEP_NS       1000L
#define MEDIUM_NAP_NS     250000L
#define LONG_NAP_NS       1000000L

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t thread;
static _Atomic bool running, stopping;
static _Thread_local bool is_this;

static enum activity poll_once(void)
{
    LOCK_REQUESTS;
    device_adopt();
    device_spare_captures();
    return bell_is_barred() ? ACTIVITY_NONE : progress_poll();
}

static void *run(void *unused)
{
    (void)unused;
    unsigned heard = 0;
    is_this = true;
    for (long quiet = 0;; quiet++) {
        if (bell_rings() != heard)
            quiet = 0;
        heard = bell_rings();
        if (stopping)
            return NULL;
        enum activity activity = poll_once();
        if (activity == ACTIVITY_MOVED)
            quiet = 0;
        long naps = quiet - POLLS_BEFORE_NAPS;
        if (activity == ACTIVITY_NONE)
            bell_nap(0, heard);
        else if (naps <= 0)
            sched_yield();
        else
            bell_nap(progress_pending() ? MIN(SHORT_NAP_NS + naps * NAP_STEP_NS, MEDIUM_NAP_NS)
                                        : MIN(naps * SHORT_NAP_NS, LONG_NAP_NS),
                     heard);
    }
}

bool progress_thread_start(void)
{
    if (running || !threads.may_progress)
        return running;
    pthread_mutex_lock(&lock);
    if (!running) {
        stopping = false;
        threads.shared = true;
        running = thread_create(run, NULL, "gangway", &thread);
    }
    pthread_mutex_unlock(&lock);
    return running;
}

bool progress_thread_is_free(void)
{
    return running && !threads.serialized && !bell_is_barred();
}

bool progress_thread_is_this(void)
{
    return is_this;
}

void progress_thread_stop(void)
{
    if (!running)
        return;
    stopping = true;
    bell_ring();
    pthread_join(thread, NULL);
    running = false;
}
