/*
 * Collectives. The work here is to say which elements each buffer stands for, given count=, the
 * root and GW_IN_PLACE. That is the same in every mode of a call, so it is a row in a table.
 */
#include <inttypes.h>

#include "array.h"

enum { SEND, RECV };
static const char *const side_names[] = {"send", "recv"};

/* What a buffer holds. */
enum {
    OWN_BLOCK = 0,
    ALL_BLOCKS = 1, /* one for each rank */
    AT_ROOT = 2     /* and is ignored on the other ranks, unless it is used in place */
};

typedef struct Shape {
    int holds[2];
    int in_place; /* the side whose buffer serves for both, and so can't be GW_IN_PLACE */
} Shape;

static const Shape gather = {{OWN_BLOCK, ALL_BLOCKS | AT_ROOT}, RECV};
static const Shape scatter = {{ALL_BLOCKS | AT_ROOT, OWN_BLOCK}, SEND};
static const Shape allgather = {{OWN_BLOCK, ALL_BLOCKS}, RECV};
static const Shape alltoall = {{ALL_BLOCKS, ALL_BLOCKS}, RECV};
static const Shape reduce = {{OWN_BLOCK, OWN_BLOCK | AT_ROOT}, RECV};
static const Shape allreduce = {{OWN_BLOCK, OWN_BLOCK}, RECV};
static const Shape reduce_scatter = {{ALL_BLOCKS, OWN_BLOCK}, RECV};

/* One side of a call as Fortran passed it. All but `buffer` may be left out. */
typedef struct Side {
    const Descriptor *buffer;
    const Descriptor *count;
    const Descriptor *counts;
    const Descriptor *starts;
    bool varies; /* a v-form, which needs `counts` */
} Side;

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

static void read_blocks(Call *call, const Side *side, int which, Operands *out)
{
    const int32_t ranks = ranks_in(call);
    if (!side->counts)
        call_fail(call, GW_ERR_ARGUMENT, "the counts for %s are absent", side_names[which]);
    out->counts[which] = call_integers(call, "counts", side->counts, ranks);
    out->starts[which] = call_integers(call, "starts", side->starts, ranks);
}

static int64_t length_of_all_blocks(Call *call, const Side *side, int which, int64_t count,
                                    Operands *out)
{
    if (!side->varies) {
        int64_t length = WHOLE;
        if (count != WHOLE && __builtin_mul_overflow(count, ranks_in(call), &length))
            return INT64_MAX;
        return length;
    }
    read_blocks(call, side, which, out);
    if (call->status != GW_OK || (count == WHOLE && out->array[which].form != FORM_ASSUMED_SIZE))
        return WHOLE;
    return reach(out->counts[which], out->starts[which], ranks_in(call));
}

/* Describe the elements of `out->array[which]` that take part, if it plays the role `role`. */
static void settle(Call *call, const Shape *shape, const Side *side, int role, Operands *out)
{
    int64_t length = call_count(call, "count", side->count, WHOLE);
    if (shape->holds[role] & ALL_BLOCKS)
        length = length_of_all_blocks(call, side, role, length, out);
    out->view[role] = array_view(call, side_names[role], &out->array[role], length);
}

static void translate(Call *call, const Shape *shape, Side send, Side recv, int32_t root,
                      Operands *out)
{
    const Side *sides[] = {&send, &recv};
    for (int side = SEND; side <= RECV; side++) {
        out->view[side] = NULL;
        out->counts[side] = out->starts[side] = NULL;
        array_read(call, side_names[side], sides[side]->buffer, &out->array[side]);
    }
    const int given = shape->in_place;
    if (out->array[!given].form == FORM_IN_PLACE || array_same(out->array, out->array + 1)) {
        /* The one buffer takes the larger of the two roles. */
        const int role = shape->holds[given] & ALL_BLOCKS || !(shape->holds[!given] & ALL_BLOCKS)
                             ? given
                             : !given;
        if (role != given)
            out->array[role] = out->array[given];
        settle(call, shape, sides[role], role, out);
        out->view[!role] = out->view[role];
        out->counts[!role] = out->counts[role];
        out->starts[!role] = out->starts[role];
        return;
    }
    for (int side = SEND; side <= RECV; side++)
        if (!(shape->holds[side] & AT_ROOT) || is_root(call, root))
            settle(call, shape, sides[side], side, out);
}

/* Logicals travel as integers, whose other operators could leave values that are not logicals. */
static void check_operator(Call *call, const Operands *operands, gw_op op)
{
    if ((operands->array[SEND].logical || operands->array[RECV].logical) && op != GW_LAND &&
        op != GW_LOR && op != GW_LXOR)
        call_fail(call, GW_ERR_MISMATCH, "op must be GW_LAND, GW_LOR or GW_LXOR for logicals");
}

/* Declares `call`, and the operands `x`. */
#define BEGIN(name, shape, send, recv, root)                                                       \
    Call call;                                                                                     \
    Operands x;                                                                                    \
    call_begin(&call, name, comm, stream);                                                         \
    translate(&call, &(shape), send, recv, root, &x)

#define EVEN(buffer)                    ((Side){buffer, count, NULL, NULL, false})
#define VARYING(buffer, counts, starts) ((Side){buffer, count, counts, starts, true})
#define NO_ROOT                         0

void gwf_barrier(const Descriptor *comm, TRAILING)
{
    Call call;
    call_begin(&call, "gw_barrier", comm, stream);
    RUN(&call, gw_barrier(call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_bcast(const Descriptor *buffer, int32_t root, const Descriptor *comm, TRAILING,
               const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_bcast", comm, stream);
    const gw_view *view = array_counted(&call, "buffer", buffer, count, &array);
    RUN(&call, gw_bcast(view, root, call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_gather(const Descriptor *send, const Descriptor *recv, int32_t root,
                const Descriptor *comm, TRAILING, const Descriptor *count)
{
    BEGIN("gw_gather", gather, EVEN(send), EVEN(recv), root);
    RUN(&call, gw_gather(x.view[SEND], x.view[RECV], root, call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_gatherv(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                 const Descriptor *starts, int32_t root, const Descriptor *comm, TRAILING,
                 const Descriptor *count)
{
    BEGIN("gw_gatherv", gather, EVEN(send), VARYING(recv, counts, starts), root);
    RUN(&call, gw_gatherv(x.view[SEND], x.view[RECV], x.counts[RECV], x.starts[RECV], root,
                          call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_scatter(const Descriptor *send, const Descriptor *recv, int32_t root,
                 const Descriptor *comm, TRAILING, const Descriptor *count)
{
    BEGIN("gw_scatter", scatter, EVEN(send), EVEN(recv), root);
    RUN(&call, gw_scatter(x.view[SEND], x.view[RECV], root, call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_scatterv(const Descriptor *send, const Descriptor *counts, const Descriptor *starts,
                  const Descriptor *recv, int32_t root, const Descriptor *comm, TRAILING,
                  const Descriptor *count)
{
    BEGIN("gw_scatterv", scatter, VARYING(send, counts, starts), EVEN(recv), root);
    RUN(&call, gw_scatterv(x.view[SEND], x.counts[SEND], x.starts[SEND], x.view[RECV], root,
                           call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_allgather(const Descriptor *send, const Descriptor *recv, const Descriptor *comm, TRAILING,
                   const Descriptor *count)
{
    BEGIN("gw_allgather", allgather, EVEN(send), EVEN(recv), NO_ROOT);
    RUN(&call, gw_allgather(x.view[SEND], x.view[RECV], call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_allgatherv(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                    const Descriptor *starts, const Descriptor *comm, TRAILING,
                    const Descriptor *count)
{
    BEGIN("gw_allgatherv", allgather, EVEN(send), VARYING(recv, counts, starts), NO_ROOT);
    RUN(&call, gw_allgatherv(x.view[SEND], x.view[RECV], x.counts[RECV], x.starts[RECV], call.comm,
                             call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_alltoall(const Descriptor *send, const Descriptor *recv, const Descriptor *comm, TRAILING,
                  const Descriptor *count)
{
    BEGIN("gw_alltoall", alltoall, EVEN(send), EVEN(recv), NO_ROOT);
    RUN(&call, gw_alltoall(x.view[SEND], x.view[RECV], call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

/* A count is the length of a whole buffer here, which makes the buffer an ordinary array. */
static void settle_alltoallv(Call *call, Side side, int which, Operands *out)
{
    int64_t length = call_count(call, "count", side.count, WHOLE);
    const int64_t needed = length_of_all_blocks(call, &side, which, WHOLE, out);
    out->view[which] =
        array_view(call, side_names[which], &out->array[which], length == WHOLE ? needed : length);
}

void gwf_alltoallv(const Descriptor *send, const Descriptor *send_counts,
                   const Descriptor *send_starts, const Descriptor *recv,
                   const Descriptor *recv_counts, const Descriptor *recv_starts,
                   const Descriptor *comm, TRAILING, const Descriptor *count,
                   const Descriptor *recv_count)
{
    Call call;
    Operands x;
    Side from = VARYING(send, send_counts, send_starts);
    const Side to = {recv, recv_count ? recv_count : count, recv_counts, recv_starts, true};
    call_begin(&call, "gw_alltoallv", comm, stream);
    array_read(&call, "send", send, &x.array[SEND]);
    array_read(&call, "recv", recv, &x.array[RECV]);
    if (x.array[SEND].form == FORM_IN_PLACE) {
        from = to;
        x.array[SEND] = x.array[RECV];
    }
    settle_alltoallv(&call, from, SEND, &x);
    settle_alltoallv(&call, to, RECV, &x);
    const int sent = array_same(&x.array[SEND], &x.array[RECV]) ? RECV : SEND;
    RUN(&call, gw_alltoallv(x.view[sent], x.counts[SEND], x.starts[SEND], x.view[RECV],
                            x.counts[RECV], x.starts[RECV], call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_alltoallw(const Descriptor *sends, const Descriptor *recvs, const Descriptor *comm,
                   TRAILING)
{
    static const char *const names[] = {"an element of sends", "an element of recvs"};
    const Descriptor *lists[] = {sends, recvs};
    Call call;
    call_begin(&call, "gw_alltoallw", comm, stream);
    const int32_t ranks = ranks_in(&call);
    if (descriptor_length(sends) != ranks || descriptor_length(recvs) != ranks)
        call_fail(&call, GW_ERR_ARGUMENT,
                  "sends holds %" PRId64 " views and recvs %" PRId64
                  "; each needs one for each of the %d ranks",
                  descriptor_length(sends), descriptor_length(recvs), ranks);
    gw_view *views[2];
    for (int side = SEND; side <= RECV; side++) {
        views[side] = call_scratch(&call, (size_t)ranks * sizeof(gw_view));
        for (int32_t rank = 0; rank < ranks && call.status == GW_OK; rank++) {
            Array array;
            array_unwrap(&call, names[side], descriptor_element(lists[side], rank), &array);
            views[side][rank] = *array_view(&call, names[side], &array, WHOLE);
        }
    }
    const bool in_place = sends->base_addr == recvs->base_addr && sends->dim->sm == recvs->dim->sm;
    RUN(&call, gw_alltoallw(views[in_place ? RECV : SEND], views[RECV], sizeof(gw_view), call.comm,
                            call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_reduce(const Descriptor *send, const Descriptor *recv, const gw_op *op, int32_t root,
                const Descriptor *comm, TRAILING, const Descriptor *count)
{
    BEGIN("gw_reduce", reduce, EVEN(send), EVEN(recv), root);
    check_operator(&call, &x, *op);
    RUN(&call, gw_reduce(x.view[SEND], x.view[RECV], *op, root, call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_reduce_scatter(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                        const gw_op *op, const Descriptor *comm, TRAILING, const Descriptor *count)
{
    BEGIN("gw_reduce_scatter", reduce_scatter, counts ? VARYING(send, counts, NULL) : EVEN(send),
          EVEN(recv), NO_ROOT);
    check_operator(&call, &x, *op);
    RUN(&call,
        gw_reduce_scatter(x.view[SEND], x.view[RECV], x.counts[SEND], *op, call.comm, call.stream));
    call_end(&call, stat, errmsg);
}

#define REDUCTION(name)                                                                            \
    void gwf_##name(const Descriptor *send, const Descriptor *recv, const gw_op *op,               \
                    const Descriptor *comm, TRAILING, const Descriptor *count)                     \
    {                                                                                              \
        BEGIN("gw_" #name, allreduce, EVEN(send), EVEN(recv), NO_ROOT);                            \
        check_operator(&call, &x, *op);                                                            \
        RUN(&call, gw_##name(x.view[SEND], x.view[RECV], *op, call.comm, call.stream));            \
        call_end(&call, stat, errmsg);                                                             \
    }

REDUCTION(allreduce)
REDUCTION(scan)
REDUCTION(exscan)
