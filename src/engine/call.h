/* A call once its arguments are checked: what is to move, whatever the route or the mode. */
#ifndef GW_ENGINE_CALL_H
#define GW_ENGINE_CALL_H

#include "engine/buffer.h"
#include "engine/communicator.h"
#include "engine/matched.h"
#include "engine/operation.h"
#include "engine/user_operator.h"
#include "layout/pack.h"
#include "reduce/operator.h"

/* A checked view, and the reference that keeps its memory alive. */
struct operand {
    struct layout layout;
    gw_type type;
    struct buffer *buffer; /* null if borrowed */
};

/* One point-to-point message: a stretch of the wire. */
struct message {
    int32_t peer, tag;
    gw_type type;
    int64_t at, bytes;
    mpi_handle request;
};

/* What a call reads, or what it writes. Without a view, all three counts are 0. */
struct call_side {
    struct operand *operands;
    int32_t operand_count;
    struct pieces pieces; /* one for each rank if the shape is SHAPE_VARIED or SHAPE_LIST */
    struct message *messages;
    int32_t message_count;

    /* Most calls have one of each. */
    struct operand one_operand;
    struct piece one_piece;
    struct message one_message;
};

#define PROTOCOL_UNKNOWN (-1)

struct call {
    const char *name;
    const struct operation *operation;
    struct communicator *comm;
    struct call_side sides[SIDES];
    int32_t device;          /* of the views that are on a GPU, or GW_DEVICE_AUTO if none is */
    bool in_place;           /* both sides are parts of one view */
    bool from_nobody;        /* a receive from GW_PROC_NULL, which has no message */
    bool posted_whole;       /* by any mode but the blocking one */
    struct matched *matched; /* the message to receive, if a probe has taken it */
    struct scratch *arrays;

    /* For a plan: pairs of operands on the host that this rank sends to itself, with no message. */
    int32_t (*shortcuts)[SIDES];
    int32_t shortcut_count;

    /* For a collective. */
    gw_type type;
    int64_t block; /* bytes of this rank's block */
    int32_t root;
    enum builtin op;
    struct user_operator *user; /* if `op` is OP_USER */
    gw_protocol asked;          /* when a request was made; its enqueued runs keep that */
    gw_protocol protocol;
    bool on_gpu;     /* the protocol runs on `device`, which must be able to reach the wires */
    bool any_on_gpu; /* the ranks have voted, and one of them has a view on a GPU */
    bool keeps_recv; /* MPI needs a receive buffer, but nothing arrives in it */
};

/* A call points into itself, so it stays where it is from call_open to call_close. */
void call_open(struct call *call, const char *name, const struct operation *operation);
void call_close(struct call *call);

/* The part of call_close that lets go of the host's memory and operator. Never blocks. */
void call_drop_views(struct call *call);

/* Make `copy`, which has just been opened, the same call with references of its own. */
gw_status call_copy(struct call *copy, const struct call *call);

/* An array that lives as long as the call. It is pooled, so a repeated call allocates nothing. */
gw_status call_array(struct call *call, int64_t count, size_t item, void **array);

/* Whether it has an operator that may not run on the progress thread. */
static inline bool call_needs_host_thread(const struct call *call)
{
    return call->user && !call->user->any_thread;
}

/* Whether even its communicate step is work on a stream: see queued.h. */
static inline bool call_is_queued(const struct call *call)
{
    return call->on_gpu && (call->posted_whole || call->protocol == GW_PROTOCOL_RCCL);
}

/* Make a side one stretch of its only view. */
static inline void call_cut_one(struct call_side *side, int64_t first, int64_t bytes)
{
    side->one_piece = (struct piece){&side->operands->layout, first, bytes, 0};
    side->pieces = (struct pieces){&side->one_piece, 1, bytes};
}

/* The operand that a piece is part of, as an index. */
static inline int32_t call_operand_of(const struct call_side *side, const struct piece *piece)
{
    return (int32_t)(CONTAINER_OF(piece->layout, struct operand, layout) - side->operands);
}

/* Whether `later` must not be handed to MPI before `earlier`. */
bool calls_conflict(const struct call *earlier, const struct call *later);

#endif
