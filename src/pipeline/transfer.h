/*
 * The one pipeline, which every call takes in every mode:
 *
 *     follow the stream -> pack -> stage out -> communicate -> stage in -> unpack -> release
 *     \---------- transfer_start ----------/   transfer_post   \-- transfer_step --/   _close
 *
 * GPU work is queued on a stream and followed by an event, so a step waits only if it is told that
 * it may. The drivers decide when to take each one, and how to wait in between.
 */
#ifndef GW_PIPELINE_TRANSFER_H
#define GW_PIPELINE_TRANSFER_H

#include "call/outcome.h"
#include "device/device.h"
#include "object/sequence.h"
#include "pipeline/hold.h"
#include "pipeline/route.h"

enum step {
    STEP_IDLE,          /* before a run */
    STEP_WAITING,       /* for its stream, or for an earlier transfer, before MPI gets it */
    STEP_COMMUNICATING, /* posted */
    STEP_RECEIVED,      /* into scratch; the stream may not have finished with the view */
    STEP_ON_STREAM,     /* whole, on a stream, instead of the steps above */
    STEP_STORING,       /* the last GPU work is running */
    STEP_ENDED
};

/* Where a step may block. Each allows what those before it do. */
enum blocking { BLOCK_NOWHERE, BLOCK_IN_MPI, BLOCK_ANYWHERE };

/* What a transfer needs unless it only hands MPI the caller's memory. workspace.h fills it. */
struct workspace {
    struct workspace_side {
        struct scratch *host;    /* the wire when staged or packed on the host */
        struct scratch *device;  /* where the GPU packs; the wire when packed on the GPU */
        struct table_user table; /* for the pack kernel */
        void *blocks;            /* the protocol's counts and displacements */
    } sides[SIDES];
    bool borrows;         /* the host and device scratch are a series' */
    struct scratch *hold; /* null unless the stream was held */

    struct piece *placed; /* room for mail_place */

    struct comparison *comparison; /* of a request's collective: see protocol/agreement.h */
    bool shares_wire; /* as it was prepared: a call in parcels changes its protocol later */

    /* The protocol's. */
    const int64_t *limit; /* if its work on the stream says how much to unpack, as a hold does */
    struct scratch *work;
    uint64_t failures_before;
    void *typed; /* room for the typed form of a v-collective */
    mpi_handle *posted;
    int32_t posted_count;
};

/* The enqueued runs of one persistent request. They follow each other, and so share scratch. */
struct series {
    struct sequence sequence;
    struct scratch *host[SIDES], *device[SIDES];
};

/* The ranks `first`, `first + every`, and so on, where `first` is less than `every`. */
struct peers {
    int32_t first, every;
};

struct transfer {
    struct call call;
    struct route routes[SIDES];
    struct outcome outcome;
    struct workspace *workspace; /* null until it is needed */
    const char *must_stage;      /* why MPI may not have GPU memory, or null */
    struct event *event;
    int32_t device; /* the call's, or else that of the stream that it follows */
    enum step step;
    struct peers peers; /* only of a chunk: the ranks whose blocks it has a stretch of */

    bool may_hold;  /* it is enqueued, and there is a thread to release its stream */
    bool may_block; /* its start may wait for the stream, which takes no event */
    bool is_chunk;  /* it is started again for a later chunk, while it still unpacks this one */
    bool in_order;  /* later work on the caller's stream follows it, without the host's help */
    bool claims;    /* MPI has GPU memory: see hold.h */
    bool busy;      /* the event follows work that has not been seen to end */
    bool poll_failed;
    bool receives_posted;                               /* ahead of the rest of this run */
    uint8_t polls;                                      /* the protocol's */
    bool receive_due, receive_fits, cancelling, agreed; /* the protocol's */
    bool abandoned; /* to MPI, which may yet write to the call's room */
};

/* Once the call is described. Its protocol must be chosen before anything but a stream is. */
static inline void transfer_open(struct transfer *transfer)
{
    outcome_open(&transfer->outcome, &transfer->call);
    transfer->workspace = NULL;
    transfer->must_stage = NULL;
    transfer->event = NULL;
    transfer->device = transfer->call.device;
    transfer->step = STEP_IDLE;
    transfer->may_block = transfer->agreed = transfer->abandoned = false;
    transfer->may_hold = transfer->is_chunk = transfer->in_order = transfer->claims = false;
    transfer->busy = transfer->poll_failed = transfer->cancelling = false;
    transfer->receive_due = transfer->receive_fits = transfer->receives_posted = false;
}

static inline bool stream_is_real(gw_stream stream)
{
    return stream != GW_STREAM_NONE && stream != GW_STREAM_ALL;
}

gw_status transfer_find_stream(struct transfer *transfer, gw_stream *stream);

/*
 * Turn the caller's stream into one to follow, or GW_STREAM_NONE if there is nothing to follow.
 * GW_STREAM_ALL is waited for here and now. A stream that is being captured is refused.
 */
static inline gw_status transfer_resolve_stream(struct transfer *transfer, gw_stream *stream)
{
    transfer->device = transfer->call.device;
    return *stream == GW_STREAM_NONE ? GW_OK : transfer_find_stream(transfer, stream);
}

static inline gw_status transfer_route(struct transfer *transfer)
{
    return routes_choose(&transfer->call, transfer->must_stage, transfer->routes);
}

static inline bool transfer_needs_scratch(const struct transfer *transfer)
{
    return route_uses_scratch(&transfer->routes[SEND]) ||
           route_uses_scratch(&transfer->routes[RECV]) || transfer->call.protocol->prepare ||
           transfer->call.shortcuts;
}

/* Whether even its communicate step is work on a stream, so that no host need come back to it. */
static inline bool transfer_runs_on_stream(const struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    return call->on_gpu && (call->posted_whole || !call->protocol->post);
}

static inline bool transfer_holds(const struct transfer *transfer)
{
    return transfer->workspace && transfer->workspace->hold;
}

gw_status transfer_take_scratch(struct transfer *transfer);

/* Take a routed transfer's scratch now. A start does so too. */
static inline gw_status transfer_prepare(struct transfer *transfer)
{
    return transfer_needs_scratch(transfer) ? transfer_take_scratch(transfer) : GW_OK;
}

/* Claim the right to hand MPI GPU memory, or if a stream is held, stage it. A start does this. */
gw_status transfer_claim(struct transfer *transfer);

/* Begin a routed transfer: take scratch, and queue what can be. `series` may be null. */
gw_status transfer_start(struct transfer *transfer, gw_stream stream, struct series *series);

/* Of that, only make the transfer busy until `stream` has done the work that it has now. */
gw_status transfer_follow(struct transfer *transfer, gw_stream stream);

/* Whether the GPU has done all that the transfer has queued or follows. */
bool transfer_caught_up(struct transfer *transfer, enum blocking blocking);

bool transfer_busy_but_ready(struct transfer *transfer, enum blocking blocking);

/* Whether the stream of a waiting transfer lets it be posted. */
static inline bool transfer_ready(struct transfer *transfer, enum blocking blocking)
{
    return !transfer->busy || transfer_busy_but_ready(transfer, blocking);
}

/*
 * While a plan waits for its stream, post those of its receives that go into scratch, so that the
 * peers' messages need not wait too. No earlier transfer may be holding it back.
 */
void transfer_post_receives(struct transfer *transfer);

/* From here on, failures are noted in the outcome, and the transfer goes on to its end. */
void transfer_post(struct transfer *transfer);

/*
 * Take the next step of a transfer that is past STEP_WAITING, and return whether that was possible.
 * The GPU unpacks on `stream`: the one that the transfer was started with, or GW_STREAM_NONE.
 */
bool transfer_step(struct transfer *transfer, enum blocking blocking, gw_stream stream);

/* Withdraw it if it is still waiting, and else the receives that it has posted. */
void transfer_cancel(struct transfer *transfer);

/* What it is waiting for, in words. */
const char *transfer_step_name(const struct transfer *transfer);

/* End a run, after waiting for any GPU work. The transfer keeps its scratch, and can run again. */
void transfer_rest(struct transfer *transfer);

void transfer_give_back(struct transfer *transfer);

/* The same, and give back the scratch. The call and the outcome stay open. */
static inline void transfer_close(struct transfer *transfer)
{
    if (transfer->workspace || transfer->event || transfer->claims)
        transfer_give_back(transfer);
}

#endif
