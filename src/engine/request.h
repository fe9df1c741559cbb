/*
 * The driver of the nonblocking, persistent and enqueued modes: a transfer that takes each step
 * when it can, and never waits.
 */
#ifndef GW_ENGINE_REQUEST_H
#define GW_ENGINE_REQUEST_H

#include "engine/hold.h"
#include "engine/outcome.h"
#include "engine/watch.h"

enum mode { MODE_BLOCKING, MODE_NONBLOCKING, MODE_ENQUEUED, MODE_PERSISTENT };

enum step {
    STEP_WAITING,       /* for its stream, or for an earlier transfer, before MPI gets it */
    STEP_COMMUNICATING, /* posted */
    STEP_RECEIVED,      /* into scratch; the stream may not have finished with the view */
    STEP_QUEUED,        /* whole, on a stream, instead of the steps above */
    STEP_STORING,       /* the last GPU work is running */
    STEP_DONE           /* or not yet begun. Only a persistent request still holds its call */
};

struct request {
    struct slot slot;
    enum mode mode;
    const char *name;
    struct call call;
    struct transfer transfer;
    struct outcome outcome;
    _Atomic enum step step;
    _Atomic bool active; /* from its start until it is reported complete */

    bool bars; /* the progress thread from MPI, because of its operator */

    struct range range; /* from its start to its end, for profilers */
    int64_t posted_at;  /* by watch_clock, if there is a time limit */

    /* If enqueued. */
    struct hold hold;
    struct request *original; /* the persistent request that this is a run of, or null */
    gw_request owner;         /* the handle that the caller has, or GW_NULL */

    /* If persistent. */
    struct lane lane;

    /* For progress.c. */
    struct request *previous, *next;
    struct request_list *list;
    bool orphan;
    struct inbox_link link;
};

/* Open a request and its call. Describe the call next, then settle the request. */
void request_open(struct request *request, enum mode mode, const char *name,
                  const struct operation *operation);

/* Choose the routes, and for a persistent request take the scratch. */
gw_status request_settle(struct request *request);

/* The part of a start that may have to wait for streams. request_begin must follow. */
gw_status request_arm(struct request *request, gw_stream *stream);

/* Queue the first steps on `stream`. After a failure it is as it was before it was armed. */
gw_status request_begin(struct request *request, gw_stream stream);

static inline bool request_holds(const struct request *request)
{
    return request->hold.words != NULL;
}

/* What it is waiting for, in words. */
const char *request_step_name(const struct request *request);

/* Whether a waiting request's stream lets it be posted. */
bool request_ready(struct request *request);

void request_post(struct request *request);

/* Take a posted request as far as it goes now. Returns whether it has only to be finished. */
bool request_advance(struct request *request);

/* Withdraw the request if that is still possible. It must be advanced to its end as usual. */
void request_cancel(struct request *request);

/* Ask MPI to withdraw whatever receives the request has posted. */
void request_give_up(struct request *request);

/* End a run, and unless the request is persistent close it. Another thread may then recycle it. */
void request_finish(struct request *request);

/* Give back all that a request holds, but for its outcome. */
void request_close(struct request *request);

#endif
