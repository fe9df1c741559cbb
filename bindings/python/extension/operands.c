#include "operands.h"

#include "library.h"
#include "operator.h"
#include "specs.h"
#include "view_object.h"

bool subject_locate(struct subject *comm)
{
    return comm->size > 0 || (check(gw.comm_rank(comm->handle, &comm->rank)) &&
                              check(gw.comm_size(comm->handle, &comm->size)));
}

static inline struct view *next_view(struct call *call, struct side *side)
{
    side->view = side->view ? side->view : &call->packed[call->count];
    struct view *view = &call->views[call->count++];
    view_open(view);
    return view;
}

COLD static bool apply_rule(enum hook rule, const struct call *call)
{
    OWNED *views = PyTuple_New(call->count);
    for (int64_t i = 0; views && i < call->count; i++) {
        PyObject *view = view_to_object(&call->views[i]);
        if (!view || PyTuple_SetItem(views, i, view) < 0)
            return false;
    }
    return views && hook_ask(rule, views) >= 0;
}

static inline bool obeys_rule(const struct operation *operation, const struct call *call)
{
    for (int64_t i = 0; i < call->count; i++)
        if (UNLIKELY(call->views[i].fortran_shape || call->views[i].datatype->has_meaning))
            return apply_rule(operation->rule, call);
    return true;
}

static bool read_message(const struct operation *operation, struct call *call)
{
    const union given *given = &call->given;
    PyObject *recvbuf = given->buf ? given->buf : given->recvbuf ? given->recvbuf : Py_None;
    PyObject *sendbuf = given->buf ? given->buf : given->sendbuf;
    call->recv.peer = GW_ANY_SOURCE;
    call->recv.tag = GW_ANY_TAG;
    if (operation->recv.shape != NONE &&
        !(spec_simple(recvbuf, true, 1, next_view(call, &call->recv)) &&
          read_peer(given->source, "source", &call->recv.peer) &&
          (given->tag ? read_wanted_tag(given->tag, "tag", &call->recv.tag)
                      : read_wanted_tag(given->recvtag, "recvtag", &call->recv.tag))))
        return false;
    if (operation->send.shape == NONE)
        return true;
    call->send.view = sendbuf == recvbuf ? call->recv.view : NULL;
    return (call->send.view || spec_simple(sendbuf, false, 1, next_view(call, &call->send))) &&
           read_peer(given->dest, "dest", &call->send.peer) &&
           (given->tag ? read_int32(given->tag, "tag", &call->send.tag)
                       : read_int32(given->sendtag, "sendtag", &call->send.tag));
}

/* A side of a collective, on this rank. */
struct operand {
    struct side *side;
    PyObject *spec;
    enum shape shape;
    bool receives;
    struct blocks blocks;
};

static bool read_list(struct call *call, const struct operand *operand)
{
    OWNED *views =
        hook_call(HOOK_listed, "(Oii)", operand->spec, operand->receives, operand->blocks.ranks);
    for (int32_t i = 0; views && i < operand->blocks.ranks; i++)
        if (!view_from_object(PyList_GetItem(views, i), next_view(call, operand->side)))
            return false;
    return views;
}

static inline bool read_operand(struct call *call, struct operand *operand)
{
    struct blocks *blocks = &operand->blocks;
    if (operand->shape == NONE)
        return true;
    if (operand->shape == LIST)
        return read_list(call, operand);
    struct view *view = next_view(call, operand->side);
    if (operand->shape != VARIED)
        return spec_simple(operand->spec, operand->receives,
                           operand->shape == EQUAL ? blocks->ranks : 1, view);
    bool succeeded = spec_varied(operand->spec, operand->receives, blocks, view);
    operand->side->counts = blocks->counts;
    operand->side->starts = blocks->starts;
    return succeeded;
}

/* For the counts and starts of both sides, or for a view for each rank. */
static bool make_room(struct call *call, bool for_lists, struct blocks *send, struct blocks *recv)
{
    size_t ranks = (size_t)send->ranks + (size_t)recv->ranks;
    size_t bytes =
        ranks * (for_lists ? sizeof(struct view) + sizeof(gw_view) : 2 * sizeof(int64_t));
    if (for_lists || bytes > sizeof call->few_numbers) {
        call->allocated = PyMem_Malloc(bytes);
        if (!call->allocated)
            return PyErr_NoMemory();
    }
    if (for_lists) {
        call->views = call->allocated;
        call->packed = (gw_view *)(call->views + ranks);
        return true;
    }
    send->counts = call->allocated ? call->allocated : call->few_numbers;
    send->starts = send->counts + send->ranks;
    recv->counts = send->starts + send->ranks;
    recv->starts = recv->counts + recv->ranks;
    return true;
}

static bool count_neighbours(const struct call *call, struct operand *send, struct operand *recv)
{
    int in_place = send->spec == Py_None ? false : spec_is_in_place(send->spec);
    if (in_place > 0)
        return FAIL(ValueError, "a neighbourhood collective can't work in place");
    send->blocks.whose = "destinations";
    recv->blocks.whose = "sources";
    return in_place == 0 &&
           check(gw.dist_graph_neighbors_count(call->subject->handle, &recv->blocks.ranks,
                                               &send->blocks.ranks, &(int32_t){0}));
}

/* Without `recvcounts`, the ranks first tell each other how long their `recvbuf` is. */
static bool read_recvcounts(const struct operation *operation, struct call *call,
                            const struct blocks *blocks)
{
    OWNED *counts = is_absent(call->given.recvcounts) ? NULL : held(call->given.recvcounts);
    if (!counts && call->send.view == call->recv.view)
        return FAIL(ValueError, "in place, Reduce_scatter needs recvcounts");
    if (!counts && obeys_rule(operation, call)) /* a refusal takes the place of that collective */
        counts = hook_call(HOOK_counts_of_all, "(Ol)", call->subject, view_count(call->views));
    if (!counts)
        return false;
    call->refuses_blocking = false;
    call->send.counts = blocks->counts;
    return spec_per_rank(counts, "recvcounts", blocks, blocks->counts);
}

static inline enum shape shape_here(struct demand demand, bool at_root)
{
    return demand.where == EVERYWHERE || (demand.where == AT_ROOT) == at_root ? demand.shape : NONE;
}

static bool read_collective(const struct operation *operation, struct call *call)
{
    const union given *given = &call->given;
    struct subject *comm = call->subject;
    if (operation->send.shape == NONE)
        return true;
    if (!read_int32(given->root, "root", &call->root) || !subject_locate(comm))
        return false;
    bool at_root = comm->rank == call->root;
    struct blocks all = {.ranks = comm->size, .whose = "ranks"};
    struct operand send = {&call->send, given->buf ? given->buf : given->sendbuf,
                           shape_here(operation->send, at_root), false, all};
    struct operand recv = {&call->recv, given->buf ? given->buf : given->recvbuf,
                           shape_here(operation->recv, at_root), true, all};
    if (operation->has_neighbours && !count_neighbours(call, &send, &recv))
        return false;
    if ((send.shape >= VARIED || recv.shape >= VARIED) &&
        !make_room(call, send.shape == LIST, &send.blocks, &recv.blocks))
        return false;
    bool has_recvcounts = operation->call_class == REDUCE_SCATTER && send.shape == VARIED;
    send.shape = has_recvcounts ? ONE : send.shape;

    /* The side that may be in place: in a scatter, that which receives. */
    struct operand *lesser = operation->send.where == AT_ROOT ? &recv : &send;
    struct operand *greater = lesser == &send ? &recv : &send;
    int in_place = send.shape == NONE || recv.shape == NONE || operation->has_neighbours
                       ? false
                       : spec_is_in_place(lesser->spec);
    if (in_place && lesser->shape == EQUAL)
        greater->shape = EQUAL;
    if (in_place < 0 || !read_operand(call, greater) || !(in_place || read_operand(call, lesser)))
        return false;
    if (in_place)
        *lesser->side = *greater->side;
    if (given->buf && !call->send.view)
        call->send.view = call->recv.view;
    return operation->call_class == MOVE ||
           (operator_handle(given->op, call->views[0].datatype, &call->op) &&
            (!has_recvcounts || read_recvcounts(operation, call, &send.blocks)));
}

bool operands_read(const struct operation *operation, struct call *call)
{
    return (operation->call_class == P2P ? read_message(operation, call)
                                         : read_collective(operation, call)) &&
           obeys_rule(operation, call);
}
