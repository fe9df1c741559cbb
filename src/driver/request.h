/* A request: a transfer that outlives its call, in the nonblocking, persistent or enqueued mode. */
#ifndef GW_DRIVER_REQUEST_H
#define GW_DRIVER_REQUEST_H

#include "device/roctx.h"
#include "pipeline/transfer.h"

enum mode { MODE_BLOCKING, MODE_NONBLOCKING, MODE_ENQUEUED, MODE_PERSISTENT };

/* What a nonblocking request can do without, unless it is profiled. It goes with the call. */
struct request_extras {
    struct series series;     /* of a persistent request's enqueued runs */
    struct request *original; /* the persistent request that this is such a run of, or null */
    gw_request owner;         /* the handle that the caller has, or GW_NULL */
    gw_protocol asked;        /* on the communicator, when the request was made */
    struct range range;       /* from its start to its end, for profilers */
    int64_t posted_at;        /* when the watchdog first saw it hold its stream, or 0 */
    bool reported;            /* by the watchdog */
};

struct request {
    struct slot slot;
    struct request *previous, *next; /* in one of progress.c's lists */
    struct inbox_link link;          /* once it is released */
    struct request_extras *extras;
    struct scratch *entries; /* in backlog.c's index, or null */
    uint8_t mode, list;
    _Atomic bool done;   /* or not yet started. Only a persistent request then still has its call */
    _Atomic bool active; /* from its start until it is reported complete */
    bool orphan;         /* released by the user */
    bool bars;           /* the progress thread from MPI, because of its operator */
    bool compares;       /* its collective with the other ranks' */
    bool cautious;       /* and MPI is not given that until they have */
    bool deferred;       /* its failure has been noted for a later call to report */
    struct transfer transfer;
    int64_t room[ROOM_FOR_MESSAGE];
};

extern struct handle_table request_table;

/* Those that were released while they still held something. Whoever takes one must bury it. */
extern struct inbox requests_released;

/* Take a request, and open its call. */
static inline gw_status request_open(enum mode mode, const char *name,
                                     const struct operation *operation, struct request **fresh)
{
    TRY(handle_reserve(&request_table, (void **)fresh));
    struct request *request = *fresh;
    request->extras = NULL;
    request->entries = NULL;
    request->mode = (uint8_t)mode;
    request->orphan = request->bars = request->deferred = request->compares = request->cautious =
        false;
    atomic_store_explicit(&request->done, true, memory_order_relaxed);
    atomic_store_explicit(&request->active, mode != MODE_PERSISTENT, memory_order_relaxed);
    call_open(&request->transfer.call, name, operation, request->room, COUNT_OF(request->room));
    return GW_OK;
}

/* End a run, and unless the request is persistent close it. Another thread may then recycle it. */
void request_finish(struct request *request);

/* Recycle one that is released and done. */
void request_bury(struct request *request);

#endif
