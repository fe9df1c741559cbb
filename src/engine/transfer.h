/*
 * The one pipeline:
 *
 *     wait for the stream -> pack -> stage out -> communicate -> stage in -> unpack -> release
 *     \-------- transfer_begin, _load ---------/  (wire.h)       \- transfer_store -/  _close
 *
 * GPU work is queued on a stream and followed by an event, so no step here waits. The drivers
 * (blocking.h, request.h, hold.h) decide when to take each step and how to wait in between.
 */
#ifndef GW_ENGINE_TRANSFER_H
#define GW_ENGINE_TRANSFER_H

#include "device/device.h"
#include "engine/route.h"

struct transfer_side {
    struct pieces pieces; /* the call's, or a chunk of them */
    struct route route;
    char *wire;              /* what MPI is given */
    struct scratch *host;    /* the wire when staged or packed on the host */
    struct scratch *device;  /* where the GPU packs; the wire when packed on the GPU */
    struct table_user table; /* for the pack kernel */
    void *blocks;            /* MPI's arrays of counts and displacements */
};

struct transfer {
    struct call *call;
    struct transfer_side sides[SIDES];
    int64_t block; /* the call's, or that of the chunk */

    const char *must_stage; /* why MPI may not have GPU memory, or null */
    bool claims;            /* MPI has GPU memory: see hold.h */
    bool steps_aside;     /* it is queued after the caller's stream, but not on it: see queued.c */
    bool borrows;         /* its host and device scratch are someone else's */
    const int64_t *limit; /* where the GPU will find how many bytes to unpack, or null */

    struct scratch *work; /* for a reduction: its coded copy, or the exchange's slots */
    uint64_t failures_before;

    mpi_handle *posted; /* MPI's requests for a collective */
    mpi_handle one_posted;
    int32_t posted_count;

    int32_t device;
    struct event *event;
    bool busy; /* the event follows work that has not been seen to end */
    bool poll_failed;
};

/* The bytes of a reduction's send wire that make up the block for `rank`, or its only block. */
static inline int64_t transfer_send_block(const struct transfer *transfer, int32_t rank)
{
    bool varied = transfer->call->operation->sides[SEND].shape == SHAPE_VARIED;
    return varied ? transfer->sides[SEND].pieces.items[rank].bytes : transfer->block;
}

/* Where a rank's block lies on the wire of a side that has a piece for each. */
static inline int64_t transfer_block_start(const struct transfer *transfer, enum side side,
                                           int32_t rank)
{
    const struct piece *piece = &transfer->sides[side].pieces.items[rank];
    bool within_view = transfer->sides[side].route.kind == GW_ROUTE_DIRECT &&
                       transfer->call->operation->sides[side].shape == SHAPE_VARIED;
    return within_view ? piece->first : piece->at;
}

static inline bool stream_is_real(gw_stream stream)
{
    return stream != GW_STREAM_NONE && stream != GW_STREAM_ALL;
}

/* Whether a call whose views are all in ordinary host memory has nothing to wait for. */
static inline bool stream_spares_host(gw_stream stream)
{
    return stream == GW_STREAM_NONE || (stream == GW_STREAM_ALL && !device_may_touch_host());
}

/* Set up for all of `call`. A driver may then narrow the pieces and the block to a chunk. */
void transfer_open(struct transfer *transfer, struct call *call);

/* Choose the routes, and make them the ones that the call is known by. */
gw_status transfer_route(struct transfer *transfer);
void transfer_report(const struct transfer *transfer);

/* The same for a transfer that has run before and whose views may have changed. */
gw_status transfer_reroute(struct transfer *transfer);

/* Before each run: claim the right to hand MPI GPU memory, or if a stream is held, stage it. */
gw_status transfer_claim(struct transfer *transfer);

bool transfer_needs_scratch(const struct transfer *transfer);

/*
 * Turn the caller's stream into one to wait for, or GW_STREAM_NONE if there is nothing to wait for.
 * GW_STREAM_ALL is waited for here and now. A stream that is being captured is refused.
 */
gw_status transfer_resolve_stream(struct transfer *transfer, gw_stream *stream);

/* Whether MPI touches only scratch, and so may start before the caller's stream has caught up. */
bool transfer_can_start_early(const struct transfer *transfer);

/* Take the scratch and load the kernel, unless that has been done. No later step allocates. */
gw_status transfer_prepare(struct transfer *transfer);

/* Prepare, and queue pack and stage-out on `stream`. With `gate`, follow the stream anyway. */
gw_status transfer_begin(struct transfer *transfer, gw_stream stream, bool gate);

/* Once the transfer is not busy: pack what is on the host. The wire is then ready for MPI. */
void transfer_load(struct transfer *transfer);

/* Unpack the first `bytes` of the wire on the host, and queue stage-in and unpack on `stream`. */
gw_status transfer_store(struct transfer *transfer, int64_t bytes, gw_stream stream);

/*
 * The parts of those steps, for a driver that puts its own work between them. The first two need
 * the transfer's device to be current; the second queues the event.
 */
gw_status transfer_queue(struct transfer *transfer, enum side which, int64_t bytes,
                         gw_stream stream);
gw_status transfer_mark(struct transfer *transfer, gw_stream stream);
void transfer_store_host(struct transfer *transfer, int64_t bytes);

/* After `status`, a failure to queue: wait for what was queued, whose scratch is to be given back.
 */
gw_status transfer_abandon(const struct transfer *transfer, gw_stream stream, gw_status status);

/* Update `busy`, or with `wait` block until it is clear. A failure may leave it set. */
gw_status transfer_poll(struct transfer *transfer, bool wait);

/* End a run, after waiting for any GPU work. The transfer keeps its scratch, and can run again. */
void transfer_rest(struct transfer *transfer);

/* The same, and give back the scratch. */
void transfer_close(struct transfer *transfer);

#endif
