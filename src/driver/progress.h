/*
 * The requests in flight: the order in which they are posted, and moving them along. Nothing here
 * waits for another rank or for a stream, unless it is told that it may.
 */
#ifndef GW_DRIVER_PROGRESS_H
#define GW_DRIVER_PROGRESS_H

#include "driver/request.h"

/* Each request that is not done is in one of these lists. */
enum request_list {
    UNPOSTED,   /* in call order */
    POSTED,     /* and the user will wait for it */
    UNATTENDED, /* posted, and enqueued or released */
    REQUEST_LISTS
};

extern _Atomic int64_t progress_lengths[REQUEST_LISTS];

/* Whoever finds a list empty without the lock also sees what was done with its requests. */
static inline int64_t progress_length(enum request_list list)
{
    return atomic_load_explicit(&progress_lengths[list], memory_order_acquire);
}

static inline int64_t progress_in_flight(void)
{
    return progress_length(UNPOSTED) + progress_length(POSTED) + progress_length(UNATTENDED);
}

/* Whether a request waits to be posted or a stream is held. If so, no thread may block in MPI. */
static inline bool progress_pending(void)
{
    return UNLIKELY(progress_length(UNPOSTED) > 0 || holds_exist());
}

/* Where this thread may block without stopping a request. */
static inline enum blocking progress_blocking(void)
{
    return progress_pending()         ? BLOCK_NOWHERE
           : progress_in_flight() > 0 ? BLOCK_IN_MPI
                                      : BLOCK_ANYWHERE;
}

/* Whether there are no chores, and so no request is waiting and no stream is held. */
static inline bool progress_is_quiet(void)
{
    return (progress_length(UNPOSTED) | progress_length(UNATTENDED)) == 0 &&
           inbox_empty(&requests_released);
}

/* Do what nobody else will: post requests that are ready, and advance the unattended ones. */
void progress_chores(void);

/* Add a request whose transfer has been started. */
void progress_add(struct request *request);

/* Advance one request, and return whether it is done. With `patient`, that may block in MPI. */
bool progress_test(struct request *request, bool patient);

/* Withdraw the request if that is still possible. It must be advanced to its end as usual. */
void progress_cancel(struct request *request);

/* Advance every request. */
void progress_all(void);

/* Advance one of the requests that a caller will wait for, and with it MPI. */
void progress_nudge(void);

enum activity { ACTIVITY_NONE, ACTIVITY_STILL, ACTIVITY_MOVED };

/* For the progress thread: the chores, and one other request. ACTIVITY_NONE if there is none. */
enum activity progress_poll(void);

/*
 * Finish the requests that the GPU has run whole, after waiting for `device` unless that is
 * GW_DEVICE_AUTO. Calls no MPI, so any thread may.
 */
gw_status progress_reap(int32_t device);

/* Whether all the requests in flight need nothing but the GPU. */
bool progress_all_on_streams(void);

/* Whether a request that is waiting to be posted must go before `call`; or is one of `comm`. */
bool progress_holds_back(const struct call *call);
bool progress_has_unposted(const struct communicator *comm);

/* Whether all that is pending is cautious collectives, on other communicators than `comm`. */
bool progress_only_cautious(const struct communicator *comm);

/* Let collectives on `comm`, or on all `others`, be posted before the ranks have compared them. */
void progress_drop_caution(const struct communicator *comm, bool others);

/* Call `visit` on each request in flight, under the lock, until it returns false; returns that. */
bool progress_each(bool (*visit)(struct request *request));

#endif
