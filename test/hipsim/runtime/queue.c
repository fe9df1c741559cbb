#include "runtime/queue.h"

#include "runtime/counters.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIGNAL_DELAY_NS = 500000, BILLION = 1000000000 };

static struct queue {
    struct work *first, *last;
    uint64_t issued, passed;
    uint64_t wanted;    /* work up to this number is no longer held back */
    uint64_t signal;    /* the last work that signals the host... */
    int64_t signal_due; /* ...and when it becomes wanted */
    bool running, has_worker, worker_idle;
    pthread_cond_t wake;
} queues[MAX_QUEUES];

/* Signalled whenever work ends. Like `wake`, it is set up before the first work is queued. */
static pthread_cond_t progress;

int64_t now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * BILLION + time.tv_nsec;
}

/* A number from `least` to twice that, which depends only on the seed and the ticket. */
static int64_t seeded(int64_t least, struct ticket ticket)
{
    uint64_t bits = settings.seed;
    const uint64_t inputs[] = {(uint64_t)ticket.queue, ticket.number, 0};
    for (size_t i = 0; i < LENGTH(inputs); i++) {
        bits = (bits + inputs[i]) * 0x9e3779b97f4a7c15U;
        bits ^= bits >> 29;
    }
    return least + (int64_t)(bits % (uint64_t)(least + 1));
}

static void sleep_until(pthread_cond_t *condition, int64_t time)
{
    struct timespec until = {time / BILLION, time % BILLION};
    if (time == NEVER)
        pthread_cond_wait(condition, &sim_mutex);
    else
        pthread_cond_timedwait(condition, &sim_mutex, &until);
}

bool ticket_passed(struct ticket ticket)
{
    return queues[ticket.queue].passed >= ticket.number;
}

struct work *queue_first(int queue)
{
    return queues[queue].first;
}

void queues_notify(void)
{
    pthread_cond_broadcast(&progress);
}

/* Stop holding back the work that `ticket` needs, on every queue. */
static void hurry(struct ticket ticket)
{
    struct queue *queue = &queues[ticket.queue];
    uint64_t before = queue->wanted;
    if (ticket.number <= before || ticket_passed(ticket))
        return;
    queue->wanted = ticket.number;
    for (struct work *work = queue->first; work && work->ticket.number <= ticket.number;
         work = work->next)
        if (work->ticket.number > before)
            hurry(work->after);
    pthread_cond_signal(&queue->wake);
}

/* Run the first work of a queue and return 0, or return when it is worth trying again. */
static int64_t run_first(struct queue *queue, enum runner runner)
{
    struct work *work = queue->first;
    if (queue->running || runner < work->runner || !ticket_passed(work->after))
        return NEVER;
    int64_t retry = work->blocked_until ? work->blocked_until(work) : 0;
    if (retry)
        return retry;

    queue->running = true;
    if (work->run)
        work->run(work);
    queue->running = false;
    queue->passed++;
    queue->first = work->next;
    if (queue->first)
        queue->first->first_since = now_ns();
    free(work);
    queues_notify();
    return 0;
}

/* Run what this thread can of the work that `ticket` needs, and leave the rest to the workers. */
static bool advance(struct ticket ticket, enum runner runner)
{
    while (!ticket_passed(ticket)) {
        struct queue *queue = &queues[ticket.queue];
        while (!ticket_passed(queue->first->after))
            queue = &queues[queue->first->after.queue];
        if (run_first(queue, runner) != 0) {
            hurry(ticket);
            return false;
        }
    }
    return true;
}

static void *worker(void *argument)
{
    struct queue *queue = argument;
    int index = (int)(queue - queues);
    uint64_t seen = 0;
    LOCKED;
    for (;;) {
        int64_t now = now_ns();
        if (now >= queue->signal_due) {
            queue->signal_due = NEVER;
            hurry((struct ticket){index, queue->signal});
        }
        struct work *work = queue->first;
        if (work && now >= work->due)
            hurry(work->ticket);
        if (work && work->ticket.number <= queue->wanted) {
            int64_t retry = run_first(queue, WORKER);
            if (retry)
                sleep_until(&progress, retry);
            continue;
        }
        /* While the queue is in use, look in now and then, so that a push need not wake us. */
        int64_t until = work ? work->due : seen != queue->issued ? now + settings.late_ns : NEVER;
        seen = queue->issued;
        queue->worker_idle = until == NEVER;
        sleep_until(&queue->wake, until < queue->signal_due ? until : queue->signal_due);
        queue->worker_idle = false;
    }
    return NULL;
}

static void start_worker(struct queue *queue)
{
    static bool any_started;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->wake, &monotonic);
    if (!any_started)
        pthread_cond_init(&progress, &monotonic);
    pthread_condattr_destroy(&monotonic);
    any_started = queue->has_worker = true;
    queue->signal_due = NEVER;

    /* The host's signals are for the host's threads. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, worker, queue);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (error)
        sim_abort("cannot start a thread for a queue: %s", strerror(error));
    pthread_setname_np(thread, "hipsim-queue");
    pthread_detach(thread);
}

struct ticket queue_push(int index, struct work *work)
{
    struct queue *queue = &queues[index];
    if (!queue->has_worker)
        start_worker(queue);
    int64_t now = now_ns();
    work->ticket = (struct ticket){index, ++queue->issued};
    work->due = now + seeded(settings.late_ns, work->ticket);
    work->first_since = now;
    if (queue->first)
        queue->last->next = work;
    else
        queue->first = work;
    queue->last = work;

    if (work->signals_host) {
        queue->signal = work->ticket.number;
        if (queue->signal_due == NEVER)
            queue->signal_due = now + seeded(SIGNAL_DELAY_NS, work->ticket);
    }
    if (settings.seed == 0)
        hurry(work->ticket);
    else if (queue->worker_idle || work->signals_host)
        pthread_cond_signal(&queue->wake);
    return work->ticket;
}

void ticket_wait(struct ticket ticket)
{
    while (!advance(ticket, WAITER))
        sleep_until(&progress, NEVER);
}

bool ticket_poll(struct ticket ticket, int *polls)
{
    counters[COUNT_POLLS]++;
    if (ticket_passed(ticket))
        return true;
    if (settings.seed != 0 && *polls < seeded(2, ticket)) {
        ++*polls;
        return false;
    }
    if (advance(ticket, POLLER))
        return true;
    /* The device needs a core, and the caller is about to spin. */
    pthread_mutex_unlock(&sim_mutex);
    sched_yield();
    pthread_mutex_lock(&sim_mutex);
    return ticket_passed(ticket);
}

void queues_drain(int device)
{
    counters[COUNT_DEVICE_SYNCS]++;
    struct ticket busy[QUEUES_PER_DEVICE];
    int count = 0;
    for (int index = device * QUEUES_PER_DEVICE; index < (device + 1) * QUEUES_PER_DEVICE; index++)
        if (queues[index].first)
            busy[count++] = (struct ticket){index, queues[index].issued};
    /* Kernels on different queues may be waiting for each other. */
    for (int i = 1; i < count; i++)
        hurry(busy[i]);
    for (int i = 0; i < count; i++)
        ticket_wait(busy[i]);
}
