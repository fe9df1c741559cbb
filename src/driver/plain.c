#include "driver/plain.h"

#include "call/sides.h"
#include "driver/waiting.h"
#include "protocol/plain.h"

#include <string.h>

#define ALL_FLAGS (GW_PLAIN_IN_PLACE | GW_PLAIN_ON_HOST | GW_PLAIN_FROM_SELF | GW_PLAIN_NO_RESULT)

_Static_assert((int)GW_PLAIN_MESSAGE == CLASS_P2P && (int)GW_PLAIN_MOVE == CLASS_MOVE &&
                   (int)GW_PLAIN_REDUCE == CLASS_REDUCE &&
                   (int)GW_PLAIN_REDUCE_SCATTER == CLASS_REDUCE_SCATTER &&
                   (int)GW_PLAIN_IREDUCE == CLASS_IREDUCE,
               "a kind is a class");

static struct inbox released;

static void expire(void *object)
{
    struct plain *plain = object;
    if (!plain->transfer.busy)
        call_drop_views(&plain->transfer.call);
    inbox_put(&released, &plain->link);
}

struct handle_table plain_table = {
    .kind = HANDLE_PLAIN, .object_size = sizeof(struct plain), .expire = expire};

static void destroy(struct plain *plain)
{
    plain->transfer.claims |= plain->claims;
    transfer_close(&plain->transfer);
    outcome_forget(&plain->transfer.outcome);
    call_close(&plain->transfer.call);
    handle_recycle(&plain->slot);
}

void plains_sweep(void)
{
    for (struct inbox_link *link = inbox_take(&released), *next; link; link = next) {
        next = link->next;
        destroy(CONTAINER_OF(link, struct plain, link));
    }
}

/* Why MPI may not have GPU memory in this call, though it may in others of its class; or null. */
static const char *objection(const struct plain *plain, int32_t kind, int32_t flags)
{
    const int32_t replaces_own = GW_PLAIN_IN_PLACE | GW_PLAIN_FROM_SELF;
    if (flags & GW_PLAIN_ON_HOST)
        return "the CPU works on it";
    if (plain->replicas[SEND].buffer || plain->replicas[RECV].buffer)
        return "it is reduced with a datatype that has gaps";
    /* MPICH 4.2 stages one only as it makes the request, and may crash as it frees that. */
    if (plain->persistent && kind >= GW_PLAIN_REDUCE)
        return "MPI's persistent reductions can't be trusted with GPU memory";
    if (flags & GW_PLAIN_NO_RESULT && mpi_faults.exscan_writes)
        return "MPI would overwrite it, though rank 0 has no result";
    if (kind == GW_PLAIN_MESSAGE && (flags & replaces_own) == replaces_own &&
        mpi_faults.cpu_self_copy)
        return "a message from this rank itself would be copied by the CPU";
    return NULL;
}

static gw_status describe(struct plain *plain, const struct plain_arguments *given)
{
    struct call *call = &plain->transfer.call;
    bool displaced[SIDES];
    if (given->kind < GW_PLAIN_MESSAGE || given->kind > GW_PLAIN_IREDUCE)
        return fail(GW_ERR_ARGUMENT, "kind is %d, which is no GW_PLAIN_* kind", given->kind);
    if (given->flags & ~ALL_FLAGS)
        return fail(GW_ERR_ARGUMENT, "flags is %d; it must be made of GW_PLAIN_* flags",
                    given->flags);
    call->in_place = given->flags & GW_PLAIN_IN_PLACE;
    call->keeps_recv = given->flags & GW_PLAIN_NO_RESULT;
    call->posted_whole = true;
    protocol_choose_plain(call);
    if (call->in_place && given->send)
        return fail(GW_ERR_ARGUMENT, "with GW_PLAIN_IN_PLACE, send must be null");
    TRY(side_describe(call, SEND, given->send, "send", &displaced[SEND]));
    TRY(side_describe(call, RECV, given->recv, "recv", &displaced[RECV]));
    for (enum side side = SEND; side < SIDES; side++) {
        const gw_side *own = side == SEND ? given->send : given->recv;
        /* An operator finds its elements where the datatype has them. */
        if (given->kind >= GW_PLAIN_REDUCE && own && own->items && !displaced[side])
            TRY(replica_make(call, side, own, &plain->replicas[side]));
    }
    if (call->in_place) {
        call->sides[SEND].pieces = call->sides[RECV].pieces;
        displaced[SEND] = displaced[RECV];
    }
    /* To replace a message's contents MPI copies them, as it does within a collective. */
    bool copies = call->in_place && given->kind == GW_PLAIN_MESSAGE;
    plain->operation =
        (struct operation){.class = copies ? CLASS_MOVE : (enum call_class)given->kind,
                           .sides = {{displaced[SEND] ? SHAPE_VARIED : SHAPE_ONE, EVERYWHERE},
                                     {displaced[RECV] ? SHAPE_VARIED : SHAPE_ONE, EVERYWHERE}},
                           .plain = true,
                           .from_self = given->flags & GW_PLAIN_FROM_SELF && !call->in_place};
    return GW_OK;
}

/* MPI's persistent request keeps its addresses, so no later start may choose the routes again. */
static gw_status fix_wires(struct plain *plain)
{
    struct transfer *transfer = &plain->transfer;
    const char *before = transfer->must_stage;
    TRY(transfer_claim(transfer));
    if (transfer->must_stage != before)
        transfer->must_stage = "an enqueued call held a stream when the request was made";
    return transfer_prepare(transfer);
}

static void rest(struct plain *plain)
{
    plain->claims |= plain->transfer.claims;
    plain->transfer.claims = false;
    transfer_rest(&plain->transfer);
    plain->transfer.claims = plain->claims;
}

static gw_status bring_to_wires(struct transfer *transfer, gw_stream stream)
{
    TRY(transfer_resolve_stream(transfer, &stream));
    transfer->may_block = stream != GW_STREAM_NONE && progress_blocking() == BLOCK_ANYWHERE;
    TRY(transfer_start(transfer, stream, NULL));
    if (!transfer_ready(transfer, BLOCK_NOWHERE))
        waiting_catch_up(transfer);
    transfer_post(transfer);
    return outcome_close(&transfer->outcome);
}

static gw_status fill_wires(struct plain *plain, gw_stream stream)
{
    struct transfer *transfer = &plain->transfer;
    const struct call *call = &transfer->call;
    if (transfer->step != STEP_IDLE)
        return fail(GW_ERR_STATE, "the call has begun already; end it with gw_plain_end");
    outcome_open(&transfer->outcome, call);
    gw_status status = bring_to_wires(transfer, stream);
    if (status != GW_OK)
        KEEP_MESSAGE(rest(plain); outcome_forget(&transfer->outcome));
    enum side read = call->in_place ? RECV : SEND;
    if (status == GW_OK)
        replica_copy(&plain->replicas[read], transfer->routes[read].wire, UNPACK);
    return status;
}

gw_status plain_start(struct plain *plain, gw_stream stream)
{
    const struct transfer *transfer = &plain->transfer;
    TRY(fill_wires(plain, stream));
    for (enum side side = transfer->call.in_place ? RECV : SEND; side < SIDES; side++)
        plain_count(&transfer->routes[side], transfer->call.sides[side].pieces.bytes);
    return GW_OK;
}

gw_status plain_end(struct plain *plain, int64_t bytes)
{
    struct transfer *transfer = &plain->transfer;
    struct pieces *pieces = &transfer->call.sides[RECV].pieces;
    int64_t room = pieces->bytes;
    if (transfer->step == STEP_IDLE)
        return fail(GW_ERR_STATE, "the call has not begun; begin it with gw_plain_start");
    if (bytes > 0 && !transfer->call.keeps_recv)
        replica_copy(&plain->replicas[RECV], transfer->routes[RECV].wire, PACK);
    pieces->bytes = transfer->outcome.envelope.bytes = MIN(bytes, room);
    transfer->outcome.envelope.cancelled = bytes == 0;
    waiting_carry(transfer, GW_STREAM_NONE, STEP_ENDED);
    pieces->bytes = room;
    rest(plain);
    return outcome_close(&transfer->outcome);
}

static void *wire_of(const struct plain *plain, enum side side)
{
    char *replica = plain->replicas[side].buffer;
    return replica ? replica : plain->transfer.routes[side].wire;
}

static bool is_as_given(const struct plain *plain, enum side side)
{
    return plain->transfer.routes[side].kind == GW_ROUTE_DIRECT &&
           plain->operation.sides[side].shape == SHAPE_VARIED;
}

static void tell_wires(const struct plain *plain, gw_wires *wires)
{
    const struct transfer *transfer = &plain->transfer;
    enum side read = transfer->call.in_place ? RECV : SEND;
    *wires = (gw_wires){.size = wires->size,
                        .as_given = (is_as_given(plain, read) ? GW_SEND_AS_GIVEN : 0) |
                                    (is_as_given(plain, RECV) ? GW_RECV_AS_GIVEN : 0),
                        .send_route = transfer->routes[read].kind,
                        .recv_route = transfer->routes[RECV].kind,
                        .send = wire_of(plain, read),
                        .recv = wire_of(plain, RECV),
                        .send_bytes = transfer->call.sides[SEND].pieces.bytes,
                        .recv_bytes = transfer->call.sides[RECV].pieces.bytes};
}

gw_status plain_create(const struct plain_arguments *arguments, gw_wires *wires, gw_plain *handle)
{
    struct plain *plain = NULL;
    plains_sweep();
    TRY(handle_reserve(&plain_table, (void **)&plain));
    struct transfer *transfer = &plain->transfer;
    size_t length = strnlen(arguments->name, sizeof plain->name - 1);
    *(char *)mempcpy(plain->name, arguments->name, length) = 0;
    plain->persistent = arguments->persistent;
    plain->claims = false;
    plain->replicas[SEND].buffer = plain->replicas[RECV].buffer = NULL;
    call_open(&transfer->call, plain->name, &plain->operation, plain->room, COUNT_OF(plain->room));
    gw_status status = describe(plain, arguments);
    transfer_open(transfer);
    transfer->must_stage = objection(plain, arguments->kind, arguments->flags);
    if (status == GW_OK)
        status = transfer_route(transfer);
    if (status == GW_OK)
        status = plain->persistent ? fix_wires(plain) : plain_start(plain, arguments->stream);
    /* MPICH 4 reads a persistent gather's block as it makes the request. Let it find the data. */
    if (status == GW_OK && plain->persistent && arguments->kind == GW_PLAIN_MOVE &&
        (status = fill_wires(plain, GW_STREAM_NONE)) == GW_OK)
        status = plain_end(plain, 0);
    if (status != GW_OK) {
        KEEP_MESSAGE(destroy(plain));
        return status;
    }
    tell_wires(plain, wires);
    *handle = handle_publish(&plain->slot);
    return GW_OK;
}
