/* The nonblocking driver: a transfer that takes each step when it can, and never waits. */
#ifndef GW_ENGINE_REQUEST_H
#define GW_ENGINE_REQUEST_H

#include "engine/outcome.h"
#include "engine/transfer.h"

enum step {
    STEP_WAITING,       /* for its stream, or for an earlier transfer, before MPI gets it */
    STEP_COMMUNICATING, /* posted */
    STEP_RECEIVED,      /* into scratch; the stream has not finished with the view */
    STEP_STORING,       /* the last GPU work is running */
    STEP_DONE           /* nothing is held but the outcome */
};

struct request {
    struct slot slot;
    struct call call;
    struct transfer transfer;
    struct outcome outcome;
    const char *name;
    _Atomic enum step step;

    /* For progress.c. */
    struct request *previous, *next;
    struct request_list *list;
    bool orphan;
    struct inbox_link link;
};

/* Route the call, and queue its first steps on `stream`. After a failure it holds no scratch. */
gw_status request_begin(struct request *request, gw_stream stream);

/* Whether a waiting request's stream lets it be posted. */
bool request_ready(struct request *request);

void request_post(struct request *request);

/* Take a posted request as far as it goes now. Returns whether it has only to be closed. */
bool request_advance(struct request *request);

/* Withdraw the request if that is still possible. It must be advanced to its end as usual. */
void request_cancel(struct request *request);

/* Give back all that the request holds. Another thread may recycle it from then on. */
void request_close(struct request *request);

#endif
