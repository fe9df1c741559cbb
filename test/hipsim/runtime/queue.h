/*
 * The hardware queues that streams share. Each runs its work in order, and as late as it dares:
 * when someone waits for it, when it has been polled a few times, or when a seeded delay has
 * passed. Everything here needs the lock.
 */
#ifndef HIPSIM_QUEUE_H
#define HIPSIM_QUEUE_H

#include "runtime/calls.h"

enum { QUEUES_PER_PRIORITY = 4, QUEUES_PER_DEVICE = 3 * QUEUES_PER_PRIORITY };
enum { MAX_QUEUES = MAX_DEVICES * QUEUES_PER_DEVICE };

#define NEVER INT64_MAX

/* A place in a queue. Number 0 has always been passed. */
struct ticket {
    int queue;
    uint64_t number;
};

/* A thread that wants some work done runs it itself if it may, which saves two context switches. */
enum runner {
    POLLER, /* copies and markers, which always end */
    WAITER, /* kernels, which may spin */
    WORKER, /* callbacks, which the program expects on a thread of the runtime */
};

/* The first member of a record from sim_new, which the queue frees once it has run. */
struct work {
    struct ticket after; /* work on another queue that must finish first */
    /* If set, return 0 when the work may run, or else the time at which to ask again. */
    int64_t (*blocked_until)(const struct work *work);
    /* If set, do the work. It is called with the lock, and may drop it meanwhile. */
    void (*run)(struct work *work);
    enum runner runner; /* the least patient kind of thread that may run it */
    bool signals_host;  /* the host may be watching for it without calling HIP */
    hipStream_t stream;

    /* Kept by the queue. */
    struct work *next;
    struct ticket ticket;
    int64_t due, first_since;
};

int64_t now_ns(void);

struct ticket queue_push(int queue, struct work *work);
struct work *queue_first(int queue);
bool ticket_passed(struct ticket ticket);
void ticket_wait(struct ticket ticket);

/* Return whether the ticket has been passed. `polls` counts how often the caller has asked. */
bool ticket_poll(struct ticket ticket, int *polls);

/* Wait for all work that has been queued on `device`, and count a device-wide synchronisation. */
void queues_drain(int device);

/* Have the queues ask their blocked work again. */
void queues_notify(void);

#endif
