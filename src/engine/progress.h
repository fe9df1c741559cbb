/*
 * The requests in flight: the order in which they are posted, and moving them along.
 *
 * Without a progress thread they advance only inside Gangway's calls, so everything that waits does
 * so through this file.
 */
#ifndef GW_ENGINE_PROGRESS_H
#define GW_ENGINE_PROGRESS_H

#include "engine/request.h"

extern struct handle_table request_table;

/*
 * Begin a settled request, and add it to those in flight. After a failure it is as it was. An
 * enqueued one that can't hold its stream keeps the stream's order by running to its end here.
 */
gw_status progress_start(struct request *request, gw_stream stream);

/* Do what nobody else will: post requests that are ready, and advance released and enqueued ones.
 */
void progress_chores(void);

/* Whether there are no chores, and so no request is waiting and no stream is held. */
bool progress_is_quiet(void);

/* Advance one request; returns whether it is done. */
bool progress_test(struct request *request);

/* Finish the queued requests that the GPU has run, after waiting for `device` unless that is
 * GW_DEVICE_AUTO. Calls no MPI. */
gw_status progress_reap(int32_t device);

void progress_cancel(struct request *request);

/* Advance every request. */
void progress_all(void);

enum activity { TURN_IDLE, TURN_STILL, TURN_MOVED };

/* The chores, and one of the other requests. TURN_IDLE means that none is in flight. */
enum activity progress_turn(void);

/* Whether a request waits to be posted or a stream is held. If so, no thread may block in MPI. */
bool progress_pending(void);

/* Whether a request that is waiting to be posted must go before `call`. */
bool progress_holds_back(const struct call *call);

/* Advance one of the requests that a caller will wait for, and with it MPI. */
void progress_nudge(void);
bool progress_has_requests(void);

/* One turn of a loop that waits: the chores, and in time a yield. Start `turns` at 0. */
void progress_idle(unsigned *turns);

/* The same for a loop that reads shared memory: it keeps MPI moving, and in time gives up the core.
 */
void progress_spin(unsigned *turns);

/*
 * Whether a kernel may be left to wait for other ranks. They may first need one of our requests to
 * end, so that must take neither this thread nor GPU work that could be stuck behind the kernel.
 */
bool progress_allows_spin(void);

/* Wait for a transfer's GPU work, keeping the requests and MPI moving meanwhile. */
gw_status progress_await(struct transfer *transfer);
gw_status progress_await_lane(const struct lane *lane);

/* Wait until every request on `comm` has been posted. */
void progress_post_all(const struct communicator *comm);

/* Call `visit` on each request in flight, under the lock, until it returns false; returns that. */
bool progress_each(bool (*visit)(struct request *request));

#endif
