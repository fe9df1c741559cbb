/* Checking a collective's arguments against its row in the table of operations. */
#include "call/aliasing.h"
#include "call/describe.h"
#include "call/shortcuts.h"
#include "call/views.h"

static const char *const names[SIDES] = {"send", "recv"};

static enum shape shape_here(const struct call *call, enum side side)
{
    return operation_shape_at(call->operation, side, call->comm->rank == call->root);
}

static gw_status refuse_type(const struct call *call, enum side side, gw_type type)
{
    char texts[2][TYPE_TEXT];
    return fail(GW_ERR_MISMATCH,
                "%s holds elements of type %s but send holds %s; all views must have one type",
                names[side], type_name(type, texts[0]), type_name(call->type, texts[1]));
}

/* The call's first view gives it its type. */
ALWAYS_INLINE gw_status resolve_side(struct call *call, enum side side, enum shape shape,
                                     const struct arguments *arguments)
{
    const struct call_side *own = &call->sides[side];
    const gw_view *view = arguments->sides[side].view;
    if (shape == SHAPE_NONE)
        return GW_OK;
    TRY(shape == SHAPE_LIST
            ? view_resolve_list(call, side, view, call->comm->size, arguments->view_size,
                                side == SEND ? "sends" : "recvs")
            : view_resolve_one(call, side, view,
                               call->operation == &operation_bcast ? "view" : names[side]));
    if (side == SEND || call->sides[SEND].operand_count == 0)
        call->type = own->operands->type;
    for (int32_t i = 0; i < (shape == SHAPE_LIST ? own->operand_count : 1); i++)
        if (own->operands[i].type != call->type)
            return refuse_type(call, side, own->operands[i].type);
    return GW_OK;
}

static inline gw_status resolve_operator(struct call *call, gw_op handle)
{
    char texts[2][TYPE_TEXT];
    if ((call->op = operator_of(handle)) != OP_NONE)
        return operator_fit(&call->op, call->type);
    TRY(handle_acquire(&user_operator_table, handle, "op", (void **)&call->user));
    call->op = OP_USER;
    /* To a host that knows its structs only by size, a pair is one more of them. */
    bool as_struct = type_facts(call->type)->class == TYPE_PAIR &&
                     call->user->user.type == GW_OPAQUE(type_bytes(call->type));
    if (call->user->user.type != call->type && !as_struct)
        return fail(GW_ERR_MISMATCH,
                    "the user operator is for elements of type %s, but the views hold %s",
                    type_name(call->user->user.type, texts[0]), type_name(call->type, texts[1]));
    return GW_OK;
}

static int64_t elements(const struct call *call, int64_t bytes)
{
    return bytes / type_bytes(call->type);
}

static gw_status cut_equal(struct call *call, enum side side)
{
    int64_t bytes = call->sides[side].operands->layout.bytes;
    if (elements(call, bytes) % call->comm->size != 0)
        return fail(GW_ERR_MISMATCH,
                    "%s holds %" PRId64
                    " elements, which is not an equal block for each of %d ranks",
                    names[side], elements(call, bytes), call->comm->size);
    call_cut_one(&call->sides[side], 0, bytes);
    return GW_OK;
}

static gw_status cut_block(const struct call *call, enum side side, int64_t start, int64_t count,
                           int32_t index, struct piece *piece)
{
    int64_t held = elements(call, piece->layout->bytes);
    const char *peer = call->operation->neighbours ? "neighbour" : "rank";
    if (count < 0)
        return fail(GW_ERR_ARGUMENT, "%s's count for %s %d is %" PRId64 "; it can't be negative",
                    names[side], peer, index, count);
    if (count > 0 && (start < 0 || count > held || start > held - count))
        return fail(GW_ERR_BOUNDS,
                    "the block for %s %d, %" PRId64 " elements from %" PRId64
                    ", is outside %s, which holds %" PRId64,
                    peer, index, count, start, names[side], held);
    piece->first = count > 0 ? start * type_bytes(call->type) : 0;
    piece->bytes = count * type_bytes(call->type);
    return GW_OK;
}

/* One piece for each rank: a block of the one view, or a whole view of the list. */
static gw_status cut_for_ranks(struct call *call, enum side side,
                               const struct side_arguments *given)
{
    struct call_side *own = &call->sides[side];
    bool list = call->operation->sides[side].shape == SHAPE_LIST;
    if (!list && !given->counts)
        return fail(GW_ERR_ARGUMENT, "%s's counts is null", names[side]);
    TRY(call_array(call, call->comm->size, sizeof(struct piece), (void **)&own->pieces.items));
    for (int32_t r = 0; r < call->comm->size; r++) {
        const struct layout *layout = &own->operands[list ? r : 0].layout;
        struct piece *piece = &own->pieces.items[own->pieces.count++];
        *piece = (struct piece){layout, 0, layout->bytes, own->pieces.bytes};
        if (!list)
            TRY(cut_block(call, side, given->starts ? given->starts[r] : elements(call, piece->at),
                          given->counts[r], r, piece));
        if (__builtin_add_overflow(own->pieces.bytes, piece->bytes, &own->pieces.bytes))
            return fail(GW_ERR_BOUNDS, "the size of %s's blocks overflows 64 bits", names[side]);
    }
    return GW_OK;
}

/* This rank's own block within a side that has been cut. */
ALWAYS_INLINE struct piece own_block(const struct call *call, enum side side, enum shape shape)
{
    const struct pieces *pieces = &call->sides[side].pieces;
    if (shape >= SHAPE_VARIED)
        return pieces->items[call->comm->rank];
    if (shape == SHAPE_ONE)
        return pieces->items[0];
    int64_t bytes = pieces->bytes / call->comm->size;
    return (struct piece){.first = call->comm->rank * bytes, .bytes = bytes};
}

ALWAYS_INLINE gw_status cut(struct call *call, enum side side, enum shape shape,
                            const struct side_arguments *given)
{
    if (shape == SHAPE_ONE)
        call_cut_one(&call->sides[side], 0, call->sides[side].operands->layout.bytes);
    return shape == SHAPE_EQUAL    ? cut_equal(call, side)
           : shape >= SHAPE_VARIED ? cut_for_ranks(call, side, given)
                                   : GW_OK;
}

ALWAYS_INLINE gw_status check_blocks_agree(const struct call *call, const enum shape shapes[SIDES])
{
    int64_t send = own_block(call, SEND, shapes[SEND]).bytes;
    int64_t recv = own_block(call, RECV, shapes[RECV]).bytes;
    static const char *const parts[] = {[SHAPE_ONE] = "",
                                        [SHAPE_EQUAL] = " for each rank",
                                        [SHAPE_VARIED] = " for this rank",
                                        [SHAPE_LIST] = " for this rank"};
    if (send != recv)
        return fail(
            GW_ERR_MISMATCH,
            "recv holds %" PRId64 " elements%s but send holds %" PRId64 "%s; they must be equal",
            elements(call, recv), parts[shapes[RECV]], elements(call, send), parts[shapes[SEND]]);
    return GW_OK;
}

/* The wider side is cut first: in place, the other is this rank's block of it. */
ALWAYS_INLINE gw_status cut_sides(struct call *call, const enum shape shapes[SIDES],
                                  const struct arguments *arguments)
{
    enum side wide = shapes[RECV] > shapes[SEND] ? RECV : SEND;
    enum side other = wide == SEND ? RECV : SEND;
    if (shapes[wide] == SHAPE_NONE)
        return GW_OK;
    TRY(cut(call, wide, shapes[wide], &arguments->sides[wide]));
    struct piece own = own_block(call, wide, shapes[wide]);
    bool reduces = operation_reduces(call->operation);
    call->block = own.bytes;

    if (reduces && call->sides[wide].pieces.bytes != call->sides[wide].operands->layout.bytes)
        return fail(GW_ERR_MISMATCH,
                    "send holds %" PRId64 " elements but the counts add up to %" PRId64
                    "; they must be equal",
                    elements(call, call->sides[wide].operands->layout.bytes),
                    elements(call, call->sides[wide].pieces.bytes));
    if (call->in_place && shapes[other] != shapes[wide]) {
        call_cut_one(&call->sides[other], reduces ? 0 : own.first, own.bytes);
        call->keeps_recv = other == RECV && !reduces;
        return GW_OK;
    }
    TRY(cut(call, other, shapes[other], &arguments->sides[other]));
    return shapes[other] == SHAPE_NONE ? GW_OK : check_blocks_agree(call, shapes);
}

/* One piece for each neighbour. That of GW_PROC_NULL is empty, so its block is left alone. */
static gw_status cut_for_neighbours(struct call *call, enum side side,
                                    const struct side_arguments *given, int64_t *block)
{
    struct call_side *own = &call->sides[side];
    const struct mpi_edges *edges = call_edges(call, side);
    const struct layout *layout = &own->operands->layout;
    enum shape shape = call->operation->sides[side].shape;
    if (edges->count == 0)
        return GW_OK;
    *block = elements(call, layout->bytes) / (shape == SHAPE_ONE ? 1 : edges->count);
    if (shape == SHAPE_ONE) {
        call_cut_one(own, 0, layout->bytes);
        return GW_OK;
    }
    if (shape == SHAPE_VARIED && !given->counts)
        return fail(GW_ERR_ARGUMENT, "%s's counts is null", names[side]);
    if (shape == SHAPE_EQUAL && elements(call, layout->bytes) % edges->count != 0)
        return fail(GW_ERR_MISMATCH,
                    "%s holds %" PRId64 " elements, which is not an equal block for each of %d %s",
                    names[side], elements(call, layout->bytes), edges->count,
                    side == SEND ? "dests" : "sources");
    TRY(call_array(call, edges->count, sizeof(struct piece), (void **)&own->pieces.items));
    for (int64_t next = 0; own->pieces.count < edges->count;) {
        int32_t i = own->pieces.count++;
        int64_t count = given->counts ? given->counts[i] : *block;
        struct piece *piece = &own->pieces.items[i];
        *piece = (struct piece){layout, 0, 0, own->pieces.bytes};
        TRY(cut_block(call, side, given->starts ? given->starts[i] : next,
                      edges->ranks[i] == GW_PROC_NULL ? MIN(count, 0) : count, i, piece));
        if (__builtin_add_overflow(next, count, &next) ||
            __builtin_add_overflow(own->pieces.bytes, piece->bytes, &own->pieces.bytes))
            return fail(GW_ERR_BOUNDS, "the size of %s's blocks overflows 64 bits", names[side]);
    }
    return GW_OK;
}

/* Equal blocks get a piece each too, and from here on the call is its v-form. */
static gw_status describe_neighbourhood(struct call *call, const struct arguments *arguments)
{
    const struct operation *operation = call->operation;
    int64_t blocks[SIDES] = {-1, -1};
    TRY(communicator_need_topology(call->comm));
    for (enum side side = SEND; side < SIDES; side++)
        TRY(cut_for_neighbours(call, side, &arguments->sides[side], &blocks[side]));
    if (operation_shape(operation) == SHAPE_EQUAL && MIN(blocks[SEND], blocks[RECV]) >= 0 &&
        blocks[SEND] != blocks[RECV])
        return fail(GW_ERR_MISMATCH,
                    "recv holds %" PRId64 " elements for each of %d sources but send holds %" PRId64
                    " for each dest; they must be equal",
                    blocks[RECV], call_edges(call, RECV)->count, blocks[SEND]);
    if (blocks[SEND] >= 0 && blocks[RECV] >= 0 &&
        layouts_overlap(&call->sides[SEND].operands->layout, &call->sides[RECV].operands->layout))
        return fail(GW_ERR_OVERLAP, "recv overlaps send, but a neighbourhood collective can't work "
                                    "in place; pass views that share no element");
    call->operation = operation->sides[SEND].shape == SHAPE_ONE ? &operation_neighbor_allgatherv
                                                                : &operation_neighbor_alltoallv;
    return aliasing_check(call);
}

ALWAYS_INLINE gw_status describe(struct call *call, const enum shape shapes[SIDES],
                                 const struct arguments *arguments)
{
    TRY(resolve_side(call, SEND, shapes[SEND], arguments));
    TRY(resolve_side(call, RECV, shapes[RECV], arguments));
    if (call->operation->neighbours)
        return describe_neighbourhood(call, arguments);
    if (operation_reduces(call->operation))
        TRY(resolve_operator(call, arguments->op));
    call->in_place = aliasing_in_place(call);
    TRY(cut_sides(call, shapes, arguments));
    call->keeps_recv |= call->operation == &operation_exscan && call->comm->rank == 0;
    return aliasing_check(call);
}

gw_status describe_collective(struct call *call, const struct arguments *arguments)
{
    if (operation_has_root(call->operation)) {
        if (arguments->root < 0 || arguments->root >= call->comm->size)
            return fail(GW_ERR_RANK, "root is %d, but the communicator has ranks 0 to %d",
                        arguments->root, call->comm->size - 1);
        call->root = arguments->root;
    }
    const enum shape shapes[SIDES] = {shape_here(call, SEND), shape_here(call, RECV)};
    /* The same code twice: for an allreduce, the compiler leaves out all that cuts up a view. */
    if (shapes[SEND] == SHAPE_ONE && shapes[RECV] == SHAPE_ONE)
        return describe(call, (const enum shape[]){SHAPE_ONE, SHAPE_ONE}, arguments);
    TRY(describe(call, shapes, arguments));
    return call->operation->kind == COLLECTIVE_ALLTOALLV ? shortcut_own_block(call) : GW_OK;
}
