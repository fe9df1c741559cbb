/* The operations, each a row that says who sends what to whom, and which calls do it. */
#ifndef MATRIX_OPERATIONS_H
#define MATRIX_OPERATIONS_H

#include "modes.h"
#include "world.h"

enum { SEND, RECV, SIDES };

/** What the calls of one case are given on this rank. */
typedef struct arguments {
    const gw_view *views[SIDES]; /* one for each peer, with VIEW_PER_PEER */
    const int64_t *counts[SIDES];
    const int64_t *starts[SIDES];
    int64_t recv_bytes;
    gw_op op;
    int32_t root, next, previous;
    gw_comm comm;
    gw_stream stream;
} arguments;

typedef struct call_step {
    gw_status (*call)(const arguments *a, driver *d);
    bool starts[SIDES]; /* the sides whose route it chooses */
    bool lingers;       /* it is started, whatever the mode, and waited for after the other steps */
} call_step;

/** Whose data reaches whom. */
typedef enum flow { RING, FROM_ROOT, TO_ROOT, ALL_TO_ALL, UP_TO_SELF, BELOW_SELF, EDGES } flow;

enum {
    SPLITS = 1 << 0,        /* the send view has a block for each rank, or neighbour */
    COLLECTS = 1 << 1,      /* the receive view has a block for each rank */
    REDUCES = 1 << 2,       /* what reaches a rank is combined */
    HAS_COUNTS = 1 << 3,    /* blocks differ in length */
    HAS_STARTS = 1 << 4,    /* and may lie anywhere in the view */
    VIEW_PER_PEER = 1 << 5, /* or each in a view of its own */
    IN_PLACE = 1 << 6,      /* it can also be given one view twice */
    ONE_VIEW = 1 << 7,      /* which the root sends and the others receive */
    NEEDS_HANDLES = 1 << 8, /* it can't borrow a pointer */
    TAKES_TURNS = 1 << 9,   /* ranks but the first run the steps backwards, and one rank can't */
    ONLY_STARTS = 1 << 10,  /* all its steps linger, so it has only the modes that start */
    ON_HEAP = 1 << 11,      /* the heap protocol serves it */
    ON_RCCL = 1 << 12,
};

enum { MAX_STEPS = 2, TAG = 7 };

typedef struct operation {
    const char *name;
    const char *awareness; /* its class in GANGWAY_AWARE */
    flow flow;
    int traits;
    call_step steps[MAX_STEPS];
} operation;

extern const operation operations[];
extern const int operation_count;

#endif
