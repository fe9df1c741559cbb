#include "operations.h"

static gw_status call_send(const arguments *a, driver *d)
{
    return DRIVE(d, send, a->views[SEND], a->next, TAG, a->comm);
}

static gw_status call_ssend(const arguments *a, driver *d)
{
    return DRIVE(d, ssend, a->views[SEND], a->next, TAG, a->comm);
}

static gw_status call_recv(const arguments *a, driver *d)
{
    return DRIVE_RECEIVING(d, recv, a->views[RECV], a->previous, TAG, a->comm);
}

static gw_status call_sendrecv(const arguments *a, driver *d)
{
    return DRIVE_RECEIVING(d, sendrecv, a->views[SEND], a->next, TAG, a->views[RECV], a->previous,
                           TAG, a->comm);
}

#define COLLECTIVE(name, ...)                                                                      \
    static gw_status call_##name(const arguments *a, driver *d)                                    \
    {                                                                                              \
        return DRIVE(d, name, __VA_ARGS__, a->comm);                                               \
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
COLLECTIVE(neighbor_allgather, VIEWS)
COLLECTIVE(neighbor_allgatherv, a->views[SEND], BLOCKS(RECV))
COLLECTIVE(neighbor_alltoall, VIEWS)
COLLECTIVE(neighbor_alltoallv, BLOCKS(SEND), BLOCKS(RECV))

// clang-format off
#define SEND_STEP  {call_send, {true, false}, false}
#define SSEND_STEP {call_ssend, {true, false}, false}
#define RECV_STEP  {call_recv, {false, true}, false}
#define ISEND_STEP {call_send, {true, false}, true}
#define IRECV_STEP {call_recv, {false, true}, true}
#define BOTH(name) {call_##name, {true, true}, false}
// clang-format on

enum {
    V_FORM = HAS_COUNTS | HAS_STARTS,
    TRANSPOSES = SPLITS | COLLECTS,
    ON_BOTH = ON_HEAP | ON_RCCL
};

const operation operations[] = {
    {"send+recv", "p2p", RING, TAKES_TURNS, {SEND_STEP, RECV_STEP}},
    {"isend+recv", "p2p", RING, NEEDS_HANDLES, {ISEND_STEP, RECV_STEP}},
    {"irecv+send", "p2p", RING, NEEDS_HANDLES, {IRECV_STEP, SEND_STEP}},
    {"isend+irecv", "p2p", RING, NEEDS_HANDLES | ONLY_STARTS, {ISEND_STEP, IRECV_STEP}},
    {"sendrecv", "p2p", RING, IN_PLACE, {BOTH(sendrecv)}},
    {"bcast", "move", FROM_ROOT, ONE_VIEW | ON_BOTH, {BOTH(bcast)}},
    {"gather", "move", TO_ROOT, IN_PLACE | COLLECTS, {BOTH(gather)}},
    {"gatherv", "move", TO_ROOT, IN_PLACE | COLLECTS | V_FORM, {BOTH(gatherv)}},
    {"scatter", "move", FROM_ROOT, IN_PLACE | SPLITS, {BOTH(scatter)}},
    {"scatterv", "move", FROM_ROOT, IN_PLACE | SPLITS | V_FORM, {BOTH(scatterv)}},
    {"allgather", "move", ALL_TO_ALL, IN_PLACE | COLLECTS | ON_BOTH, {BOTH(allgather)}},
    {"allgatherv", "move", ALL_TO_ALL, IN_PLACE | COLLECTS | V_FORM, {BOTH(allgatherv)}},
    {"alltoall", "move", ALL_TO_ALL, IN_PLACE | TRANSPOSES | ON_BOTH, {BOTH(alltoall)}},
    {"alltoallv", "move", ALL_TO_ALL, IN_PLACE | TRANSPOSES | V_FORM | ON_RCCL, {BOTH(alltoallv)}},
    {"alltoallw",
     "move",
     ALL_TO_ALL,
     IN_PLACE | TRANSPOSES | HAS_COUNTS | VIEW_PER_PEER | ON_RCCL,
     {BOTH(alltoallw)}},
    {"reduce", "reduce", TO_ROOT, IN_PLACE | REDUCES | ON_RCCL, {BOTH(reduce)}},
    {"allreduce", "reduce", ALL_TO_ALL, IN_PLACE | REDUCES | ON_BOTH, {BOTH(allreduce)}},
    {"reduce_scatter_block",
     "reduce_scatter",
     ALL_TO_ALL,
     IN_PLACE | REDUCES | SPLITS | ON_BOTH,
     {BOTH(reduce_scatter)}},
    {"reduce_scatter",
     "reduce_scatter",
     ALL_TO_ALL,
     IN_PLACE | REDUCES | SPLITS | HAS_COUNTS | ON_HEAP,
     {BOTH(reduce_scatter)}},
    {"scan", "reduce", UP_TO_SELF, IN_PLACE | REDUCES, {BOTH(scan)}},
    {"exscan", "reduce", BELOW_SELF, IN_PLACE | REDUCES, {BOTH(exscan)}},
    {"ssend+recv", "p2p", RING, TAKES_TURNS, {SSEND_STEP, RECV_STEP}},
    {"neighbor_allgather", "move", EDGES, COLLECTS, {BOTH(neighbor_allgather)}},
    {"neighbor_allgatherv", "move", EDGES, COLLECTS | V_FORM, {BOTH(neighbor_allgatherv)}},
    {"neighbor_alltoall", "move", EDGES, TRANSPOSES, {BOTH(neighbor_alltoall)}},
    {"neighbor_alltoallv", "move", EDGES, TRANSPOSES | V_FORM, {BOTH(neighbor_alltoallv)}},
};
const int operation_count = LENGTH(operations);
