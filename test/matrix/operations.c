#include "operations.h"

enum { TAG = 7 };

static void check_envelope(const arguments *a, const gw_envelope *envelope)
{
    CHECK_EQ(envelope->source, a->previous);
    CHECK_EQ(envelope->tag, TAG);
    CHECK_EQ(envelope->bytes, a->recv_bytes);
    CHECK_EQ(envelope->cancelled, 0);
}

static gw_status call_send(arguments *a)
{
    return gw_send(a->views[SEND], a->next, TAG, a->comm, a->stream);
}

static gw_status call_recv(arguments *a)
{
    gw_envelope envelope = {.size = sizeof envelope};
    gw_status status = gw_recv(a->views[RECV], a->previous, TAG, a->comm, a->stream, &envelope);
    if (status == GW_OK)
        check_envelope(a, &envelope);
    return status;
}

static gw_status call_sendrecv(arguments *a)
{
    gw_envelope envelope = {.size = sizeof envelope};
    gw_status status = gw_sendrecv(a->views[SEND], a->next, TAG, a->views[RECV], a->previous, TAG,
                                   a->comm, a->stream, &envelope);
    if (status == GW_OK)
        check_envelope(a, &envelope);
    return status;
}

static gw_status call_isend(arguments *a)
{
    return gw_isend(a->views[SEND], a->next, TAG, a->comm, a->stream, &a->requests[SEND]);
}

static gw_status call_irecv(arguments *a)
{
    return gw_irecv(a->views[RECV], a->previous, TAG, a->comm, a->stream, &a->requests[RECV]);
}

static gw_status call_waitall(arguments *a)
{
    gw_envelope envelopes[SIDES];
    bool receives = a->requests[RECV] != GW_NULL;
    gw_status status = gw_waitall(SIDES, a->requests, envelopes, sizeof envelopes[0]);
    if (status == GW_OK && receives)
        check_envelope(a, &envelopes[RECV]);
    return status;
}

/* The one place that turns a collective's arguments into a call, so other modes belong here. */
#define COLLECTIVE(name, ...)                                                                      \
    static gw_status call_##name(arguments *a)                                                     \
    {                                                                                              \
        return gw_##name(__VA_ARGS__, a->comm, a->stream);                                         \
    }
#define BLOCKS(side) a->views[side], a->counts[side], a->starts[side]
#define VIEWS        a->views[SEND], a->views[RECV]

COLLECTIVE(bcast, a->views[RECV], a->root)
COLLECTIVE(gather, VIEWS, a->root)
COLLECTIVE(gatherv, a->views[SEND], BLOCKS(RECV), a->root)
COLLECTIVE(scatter, VIEWS, a->root)
COLLECTIVE(scatterv, BLOCKS(SEND), a->views[RECV], a->root)
COLLECTIVE(allgather, VIEWS)
COLLECTIVE(allgatherv, a->views[SEND], BLOCKS(RECV))
COLLECTIVE(alltoall, VIEWS)
COLLECTIVE(alltoallv, BLOCKS(SEND), BLOCKS(RECV))
COLLECTIVE(alltoallw, VIEWS, sizeof(gw_view))
COLLECTIVE(reduce, VIEWS, a->op, a->root)
COLLECTIVE(allreduce, VIEWS, a->op)
COLLECTIVE(reduce_scatter, VIEWS, a->counts[SEND], a->op)
COLLECTIVE(scan, VIEWS, a->op)
COLLECTIVE(exscan, VIEWS, a->op)

// clang-format off
#define SENDS(name)    {call_##name, {true, false}}
#define RECEIVES(name) {call_##name, {false, true}}
#define BOTH(name)     {call_##name, {true, true}}
#define WAIT           {call_waitall, {false, false}}
// clang-format on

enum { V_FORM = HAS_COUNTS | HAS_STARTS, TRANSPOSES = SPLITS | COLLECTS };

const operation operations[] = {
    {"send+recv", "p2p", RING, TAKES_TURNS, {SENDS(send), RECEIVES(recv)}},
    {"isend+recv", "p2p", RING, NEEDS_HANDLES, {SENDS(isend), RECEIVES(recv), WAIT}},
    {"irecv+send", "p2p", RING, NEEDS_HANDLES, {RECEIVES(irecv), SENDS(send), WAIT}},
    {"isend+irecv", "p2p", RING, NEEDS_HANDLES, {SENDS(isend), RECEIVES(irecv), WAIT}},
    {"sendrecv", "p2p", RING, IN_PLACE, {BOTH(sendrecv)}},
    {"bcast", "move", FROM_ROOT, ONE_VIEW, {BOTH(bcast)}},
    {"gather", "move", TO_ROOT, IN_PLACE | COLLECTS, {BOTH(gather)}},
    {"gatherv", "move", TO_ROOT, IN_PLACE | COLLECTS | V_FORM, {BOTH(gatherv)}},
    {"scatter", "move", FROM_ROOT, IN_PLACE | SPLITS, {BOTH(scatter)}},
    {"scatterv", "move", FROM_ROOT, IN_PLACE | SPLITS | V_FORM, {BOTH(scatterv)}},
    {"allgather", "move", ALL_TO_ALL, IN_PLACE | COLLECTS, {BOTH(allgather)}},
    {"allgatherv", "move", ALL_TO_ALL, IN_PLACE | COLLECTS | V_FORM, {BOTH(allgatherv)}},
    {"alltoall", "move", ALL_TO_ALL, IN_PLACE | TRANSPOSES, {BOTH(alltoall)}},
    {"alltoallv", "move", ALL_TO_ALL, IN_PLACE | TRANSPOSES | V_FORM, {BOTH(alltoallv)}},
    {"alltoallw",
     "move",
     ALL_TO_ALL,
     IN_PLACE | TRANSPOSES | HAS_COUNTS | VIEW_PER_PEER,
     {BOTH(alltoallw)}},
    {"reduce", "reduce", TO_ROOT, IN_PLACE | REDUCES, {BOTH(reduce)}},
    {"allreduce", "reduce", ALL_TO_ALL, IN_PLACE | REDUCES, {BOTH(allreduce)}},
    {"reduce_scatter_block",
     "reduce_scatter",
     ALL_TO_ALL,
     IN_PLACE | REDUCES | SPLITS,
     {BOTH(reduce_scatter)}},
    {"reduce_scatter",
     "reduce_scatter",
     ALL_TO_ALL,
     IN_PLACE | REDUCES | SPLITS | HAS_COUNTS,
     {BOTH(reduce_scatter)}},
    {"scan", "reduce", UP_TO_SELF, IN_PLACE | REDUCES, {BOTH(scan)}},
    {"exscan", "reduce", BELOW_SELF, IN_PLACE | REDUCES, {BOTH(exscan)}},
};
const int operation_count = LENGTH(operations);
