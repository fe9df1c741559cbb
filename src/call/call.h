/* A call once its arguments are checked: what is to move, whatever the route or the mode. */
#ifndef GW_CALL_CALL_H
#define GW_CALL_CALL_H

#include "call/operation.h"
#include "layout/pack.h"
#include "object/buffer.h"
#include "object/communicator.h"
#include "object/matched.h"
#include "object/user_operator.h"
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
    int64_t at, bytes;
    mpi_handle request;
    struct mailbox *mailbox; /* of a plan's, if its peer is on this node */
    uint64_t number : 62;    /* in that mailbox, for this run; 0 if it goes by MPI */
    uint64_t awaited : 1;    /* it has a number and is posted, but is not complete */
    uint64_t by_rccl : 1;    /* in this run, and so neither by MPI nor through its mailbox */
};

/* How many of a side's messages go through mailboxes. */
enum mailed { MAILED_NONE, MAILED_SOME, MAILED_ALL };

static inline enum mailed mailed_of(int32_t mailed, int32_t messages)
{
    return mailed == 0 ? MAILED_NONE : mailed < messages ? MAILED_SOME : MAILED_ALL;
}

/* A plan's references to them. */
struct mailboxes {
    int32_t count;
    struct mailbox *items[];
};

/* What a call reads, or what it writes. Without a view, all three counts are 0. */
struct call_side {
    struct operand *operands;
    struct message *messages;
    int32_t operand_count, message_count;
    struct pieces pieces; /* one for each rank if the shape is SHAPE_VARIED or SHAPE_LIST */
};

/* See call/shortcuts.h. */
struct shortcuts {
    int32_t count;
    bool on_host, on_gpu; /* some are */
    struct shortcut items[];
};

static inline size_t shortcuts_bytes(int32_t count)
{
    return sizeof(struct shortcuts) + (size_t)count * sizeof(struct shortcut);
}

/* The views that a plan was made with, each of which is one of its operands. */
struct givens {
    bool are_cut; /* into its other operands, so that their shapes matter */
    int32_t count;
    struct given {
        enum side side;
        int32_t operand, axes;
        int64_t extent[GW_MAX_AXES];
    } items[];
};

struct call {
    const char *name;
    const struct operation *operation;
    struct call_side sides[SIDES];
    struct communicator *comm;
    const struct protocol *protocol;       /* null until it is chosen */
    struct matched *matched;               /* the message to receive, if a probe has taken it */
    struct shortcuts *shortcuts;           /* or null */
    struct mailboxes *mailboxes;           /* null in a copy, which its plan outlives */
    const struct combination *combination; /* null unless it is a plan with an operator */
    struct givens *givens;                 /* null unless it is a plan */
    struct carrier *carrier;               /* of a plan, or null. Its copies borrow that */

    /* For a collective. */
    struct user_operator *user; /* if `op` is OP_USER */
    gw_type type;
    int64_t block; /* bytes of this rank's block */
    int32_t root;
    enum builtin op;

    /* Its arrays are cut from the opener's room, and then from pooled blocks. */
    struct scratch *blocks;
    char *room;
    int32_t room_left;

    int32_t own_tag;       /* that a plan has taken, or 0 */
    int32_t device;        /* of the views that are on a GPU, or GW_DEVICE_AUTO if none is */
    uint8_t ballot;        /* 0, unless its votes travel in its signature: see protocol_vote */
    uint8_t mailed[SIDES]; /* an `enum mailed`, as of its latest run */
    bool uses_mailboxes;   /* some message has one */
    bool beyond_host;      /* some view is not in ordinary host memory */
    bool borrows_memory;   /* some view has no buffer handle */
    bool in_place;         /* both sides are parts of one view */
    bool keeps_recv;       /* MPI needs a receive buffer, but nothing arrives in it */
    bool from_nobody;      /* a receive from GW_PROC_NULL, which has no message */
    bool posted_whole;     /* by any mode but the blocking one */
    bool on_gpu;      /* the protocol runs on `device`, which must be able to reach the wires */
    bool any_on_gpu;  /* the ranks have voted, and one of them has a view on a GPU */
    bool sizes_agree; /* a plan whose messages can meet only its own receives */
    bool blocks_fit;  /* they have voted, and all their counts and displacements fit an int */
    bool borrows_references; /* from another call, which outlives it */
};

/* Words of room for one contiguous message, and for a call on the stack. */
#define ROOM_FOR_MESSAGE                                                                           \
    ((sizeof(struct operand) + sizeof(struct piece) + sizeof(struct message)) / sizeof(int64_t))
#define ROOM_ON_STACK 128

static inline void call_open(struct call *call, const char *name, const struct operation *operation,
                             int64_t *room, size_t words)
{
    /* In parts: one assignment becomes a `rep stos`, which takes longer than all of this. */
    call->name = name;
    call->operation = operation;
    call->sides[SEND] = call->sides[RECV] = (struct call_side){0};
    call->comm = NULL;
    call->protocol = NULL;
    call->matched = NULL;
    call->shortcuts = NULL;
    call->mailboxes = NULL;
    call->mailed[SEND] = call->mailed[RECV] = MAILED_NONE;
    call->uses_mailboxes = false;
    call->givens = NULL;
    call->carrier = NULL;
    call->combination = NULL;
    call->user = NULL;
    call->type = GW_U8;
    call->block = call->root = 0;
    call->op = OP_NONE;
    call->blocks = NULL;
    call->room = (char *)room;
    call->room_left = (int32_t)(words * sizeof *room);
    call->own_tag = call->ballot = 0;
    call->device = GW_DEVICE_AUTO;
    call->beyond_host = call->borrows_memory = call->in_place = call->keeps_recv =
        call->from_nobody = false;
    call->posted_whole = call->on_gpu = call->any_on_gpu = call->borrows_references = false;
    call->blocks_fit = call->sizes_agree = false;
}

/* Open `copy` as the same call, with the very same arrays. It must be closed first. */
void call_borrow(struct call *copy, const struct call *call, int64_t *room, size_t words);

/* Give a call that borrows arrays and references of its own. */
gw_status call_detach(struct call *call);

/* For a copy that is to run in another mode. */
static inline void call_forget_protocol(struct call *call)
{
    call->protocol = NULL;
    call->ballot = 0;
    call->posted_whole = call->on_gpu = call->any_on_gpu = false;
    if (!call->beyond_host)
        call->device = GW_DEVICE_AUTO;
}

void call_close(struct call *call);

/* The part of call_close that lets go of the host's memory and operator. Never blocks. */
void call_drop_views(struct call *call);
void call_retain_views(const struct call *call);

/* Null, with the message set, if there is no memory. */
void *call_take_block(struct call *call, int64_t bytes);

/* An array that lives as long as the call. It is pooled, so a repeated call allocates nothing. */
ALWAYS_INLINE gw_status call_array(struct call *call, int64_t count, size_t item, void **array)
{
    int64_t bytes = (count * (int64_t)item + 7) & -8;
    if (UNLIKELY(bytes > call->room_left))
        return (*array = call_take_block(call, bytes)) ? GW_OK : GW_ERR_NO_MEMORY;
    *array = call->room;
    call->room += bytes;
    call->room_left -= (int32_t)bytes;
    return GW_OK;
}

/* Whether it has an operator that may not run on the progress thread. */
static inline bool call_needs_host_thread(const struct call *call)
{
    return call->user && !call->user->any_thread;
}

/* Make a side one stretch of its only view. */
static inline void call_cut_one(struct call_side *side, int64_t first, int64_t bytes)
{
    *side->pieces.items = (struct piece){&side->operands->layout, first, bytes, 0};
    side->pieces.count = 1;
    side->pieces.bytes = bytes;
}

/* The dests or the sources of a neighbourhood collective. */
static inline const struct mpi_edges *call_edges(const struct call *call, enum side side)
{
    const struct mpi_graph *graph = &call->comm->topology->graph;
    return side == SEND ? &graph->out : &graph->in;
}

/* The operand that a piece is part of, as an index. */
static inline int32_t call_operand_of(const struct call_side *side, const struct piece *piece)
{
    return (int32_t)(CONTAINER_OF(piece->layout, struct operand, layout) - side->operands);
}

/* Whether `later` must not be handed to MPI before `earlier`. */
bool calls_conflict(const struct call *earlier, const struct call *later);

#endif
