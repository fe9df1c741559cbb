/*
 * Which elements each buffer of a transfer stands for, given count=, the root and GW_IN_PLACE. That
 * is the same in every mode. transfers.c picks the read_ function that suits an operation's shapes.
 */
#ifndef GWF_OPERANDS_H
#define GWF_OPERANDS_H

#include <inttypes.h>

#include "array.h"

enum { SEND, RECV };
static const char *const side_names[] = {"send", "recv"};

/* What a buffer holds. */
enum {
    OWN_BLOCK = 0,
    ALL_BLOCKS = 1, /* one for each rank, or each neighbour */
    AT_ROOT = 2     /* and is ignored on the other ranks, unless it is used in place */
};

typedef struct Shape {
    int holds[2];
    int in_place; /* the side whose buffer serves for both, and so can't be GW_IN_PLACE */
} Shape;

/* One side of a call as Fortran passed it. All but `buffer` may be left out. */
typedef struct Side {
    const Descriptor *buffer;
    const Descriptor *count;
    const Descriptor *counts;
    const Descriptor *starts;
    bool varies; /* a v-form, which needs `counts` */
    bool for_neighbours;
    bool pairs; /* its numbers are taken two at a time, also by the counts */
} Side;

#define EVEN(buffer, count) ((Side){buffer, count, NULL, NULL, false, false, false})
#define VARYING(buffer, count, counts, starts)                                                     \
    ((Side){buffer, count, counts, starts, true, false, false})
#define NO_ROOT 0

/* A side of a reduction. */
static inline Side reduced(Side side, gw_op op, const gw_type *type)
{
    side.pairs = (op == GW_MINLOC || op == GW_MAXLOC) && !type;
    return side;
}

/* The same for the C ABI. */
typedef struct Operands {
    const gw_view *view[2];
    const int64_t *counts[2];
    const int64_t *starts[2];
    Array array[2];
} Operands;

static int32_t ranks_in(Call *call)
{
    int32_t ranks = 0;
    RUN(call, gw_comm_size(call->comm, &ranks));
    return ranks;
}

static bool is_root(Call *call, int32_t root)
{
    int32_t rank = 0;
    RUN(call, gw_comm_rank(call->comm, &rank));
    return rank == root;
}

/* How many elements a buffer needs to hold all its blocks. The C ABI reports negative values. */
static int64_t reach(const int64_t *counts, const int64_t *starts, int32_t ranks)
{
    int64_t length = 0;
    for (int32_t rank = 0; rank < ranks; rank++) {
        int64_t end;
        if (__builtin_add_overflow(starts ? starts[rank] : length, counts[rank], &end))
            return INT64_MAX;
        if (counts[rank] > 0 && end > length)
            length = end;
    }
    return length;
}

/* How many blocks a buffer with ALL_BLOCKS has. */
static int32_t blocks_in(Call *call, const Side *side, int which)
{
    int32_t degrees[2] = {0};
    if (!side->for_neighbours)
        return ranks_in(call);
    RUN(call,
        gw_dist_graph_neighbors_count(call->comm, &degrees[RECV], &degrees[SEND], &(int32_t){0}));
    return degrees[which];
}

static void read_blocks(Call *call, const Side *side, int which, Operands *out)
{
    const int32_t blocks = blocks_in(call, side, which);
    if (!side->counts)
        call_fail(call, GW_ERR_ARGUMENT, "the counts for %s are absent", side_names[which]);
    out->counts[which] = call_integers(call, "counts", side->counts, blocks);
    out->starts[which] = call_integers(call, "starts", side->starts, blocks);
}

static int64_t length_of_all_blocks(Call *call, const Side *side, int which, int64_t count,
                                    Operands *out)
{
    if (!side->varies) {
        int64_t length = WHOLE;
        if (count != WHOLE && __builtin_mul_overflow(count, blocks_in(call, side, which), &length))
            return INT64_MAX;
        return length;
    }
    read_blocks(call, side, which, out);
    if (call->status != GW_OK || (count == WHOLE && out->array[which].form != FORM_ASSUMED_SIZE))
        return WHOLE;
    return reach(out->counts[which], out->starts[which], blocks_in(call, side, which));
}

/* Describe the elements of `out->array[which]` that take part, if it plays the role `role`. */
ALWAYS_INLINE void settle(Call *call, const Shape *shape, const Side *side, int role, Operands *out)
{
    int64_t length = call_count(call, "count", side->count, WHOLE);
    if (shape->holds[role] & ALL_BLOCKS)
        length = length_of_all_blocks(call, side, role, length, out);
    out->view[role] = array_view(call, side_names[role], &out->array[role], length);
}

ALWAYS_INLINE void read_side(Call *call, const Side *side, int which, Operands *out)
{
    out->view[which] = NULL;
    out->counts[which] = out->starts[which] = NULL;
    array_read(call, side_names[which], side->buffer, &out->array[which]);
    if (!LIKELY(!side->pairs))
        array_pair(&out->array[which], side->count != NULL);
}

ALWAYS_INLINE void match_sides(Call *call, const Operands *out)
{
    if (out->view[SEND] && out->view[RECV])
        array_match(call, &out->array[SEND], &out->array[RECV]);
}

/* Inline, so that each operation's shape is worked out when it is compiled. */
ALWAYS_INLINE void read_collective(Call *call, const Shape *shape, Side send, Side recv,
                                   int32_t root, Operands *out)
{
    read_side(call, &send, SEND, out);
    read_side(call, &recv, RECV, out);
    const int given = shape->in_place;
    if (out->array[!given].form == FORM_IN_PLACE || array_same(out->array, out->array + 1)) {
        /* The one buffer takes the larger of the two roles. */
        const int role = shape->holds[given] & ALL_BLOCKS || !(shape->holds[!given] & ALL_BLOCKS)
                             ? given
                             : !given;
        if (role != given)
            out->array[role] = out->array[given];
        settle(call, shape, role == SEND ? &send : &recv, role, out);
        out->view[!role] = out->view[role];
        out->counts[!role] = out->counts[role];
        out->starts[!role] = out->starts[role];
        return;
    }
    if (!(shape->holds[SEND] & AT_ROOT) || is_root(call, root))
        settle(call, shape, &send, SEND, out);
    if (!(shape->holds[RECV] & AT_ROOT) || is_root(call, root))
        settle(call, shape, &recv, RECV, out);
    match_sides(call, out);
}

/* A count is the length of a whole buffer here, which makes the buffer an ordinary array. */
static void settle_varying(Call *call, Side side, int which, Operands *out)
{
    int64_t length = call_count(call, "count", side.count, WHOLE);
    const int64_t needed = length_of_all_blocks(call, &side, which, WHOLE, out);
    out->view[which] =
        array_view(call, side_names[which], &out->array[which], length == WHOLE ? needed : length);
}

/* A collective with counts on both sides. */
static void read_varying(Call *call, Side send, Side recv, Operands *out)
{
    read_side(call, &send, SEND, out);
    read_side(call, &recv, RECV, out);
    if (out->array[SEND].form == FORM_IN_PLACE) {
        send = recv;
        out->array[SEND] = out->array[RECV];
    }
    settle_varying(call, send, SEND, out);
    settle_varying(call, recv, RECV, out);
    match_sides(call, out);
    if (array_same(&out->array[SEND], &out->array[RECV]))
        out->view[SEND] = out->view[RECV];
}

static void read_neighbours(Call *call, int send_holds, int recv_holds, Side send, Side recv,
                            Operands *out)
{
    const Shape shape = {{send_holds, recv_holds}, RECV};
    send.for_neighbours = recv.for_neighbours = true;
    read_side(call, &send, SEND, out);
    read_side(call, &recv, RECV, out);
    if (out->array[SEND].form == FORM_IN_PLACE)
        call_fail(call, GW_ERR_OVERLAP, "a neighbourhood collective can't work in place");
    if (send.varies) {
        settle_varying(call, send, SEND, out);
        settle_varying(call, recv, RECV, out);
    } else {
        settle(call, &shape, &send, SEND, out);
        settle(call, &shape, &recv, RECV, out);
    }
    match_sides(call, out);
}

static void read_lists(Call *call, const Descriptor *sends, const Descriptor *recvs, Operands *out)
{
    const int32_t ranks = ranks_in(call);
    if (descriptor_length(sends) != ranks || descriptor_length(recvs) != ranks)
        call_fail(call, GW_ERR_ARGUMENT,
                  "sends holds %" PRId64 " views and recvs %" PRId64
                  "; each needs one for each of the %d ranks",
                  descriptor_length(sends), descriptor_length(recvs), ranks);
    int64_t count;
    const bool in_place = sends->base_addr == recvs->base_addr && sends->dim->sm == recvs->dim->sm;
    out->view[SEND] = array_list(call, "an element of sends", sends, &count);
    out->view[RECV] =
        in_place ? out->view[SEND] : array_list(call, "an element of recvs", recvs, &count);
}

ALWAYS_INLINE void read_one(Call *call, const char *name, Side side, int which, Operands *out)
{
    out->view[which] = array_counted(call, name, side.buffer, side.count, &out->array[which]);
}

/* A message each way. */
ALWAYS_INLINE void read_pair(Call *call, Side send, Side recv, Operands *out)
{
    read_one(call, "send", send, SEND, out);
    read_one(call, "recv", recv, RECV, out);
    if (array_same(&out->array[SEND], &out->array[RECV]))
        out->view[SEND] = out->view[RECV];
}

/* Logicals travel as integers, whose other operators could leave values that are not logicals. */
static bool suits_logicals(gw_op op)
{
    return op == GW_LAND || op == GW_LOR || op == GW_LXOR || op < GW_SUM || op > GW_MAXLOC;
}

/* Apply a reduction's type=, and refuse what only Fortran's types show to be wrong. */
ALWAYS_INLINE void fit_side(Call *call, Operands *operands, int side, gw_op op, const gw_type *type)
{
    Array *array = &operands->array[side];
    if (operands->view[side] != &array->view)
        return; /* it takes no part, or the other side stands for it */
    if (type)
        array_retype(call, side_names[side], array, *type);
    if (array->logical && !suits_logicals(op))
        call_fail(call, GW_ERR_MISMATCH,
                  "op must be GW_LAND, GW_LOR, GW_LXOR or a user operator for logicals");
    if (array->view.type < 0 && (op == GW_MINLOC || op == GW_MAXLOC))
        call_fail(call, GW_ERR_MISMATCH,
                  "%s can't tell what the derived type of %s holds; say so with "
                  "type=GW_F64_I32 or the like",
                  op == GW_MINLOC ? "GW_MINLOC" : "GW_MAXLOC", side_names[side]);
}

ALWAYS_INLINE void fit_operator(Call *call, Operands *operands, gw_op op, const gw_type *type)
{
    fit_side(call, operands, SEND, op, type);
    fit_side(call, operands, RECV, op, type);
}

#endif
