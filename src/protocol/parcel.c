#include "protocol/parcel.h"

#include "base/log.h"
#include "protocol/protocols.h"
#include "reduce/fold.h"
#include "reduce/loops.h"

/* A rank reads the parcels of its whole node. Beyond this, it is quicker for each to fold a slice.
 */
#define MOST_READ (INT64_C(64) << 10)

static bool suits_several_nodes(const struct call *call)
{
    const struct operation *operation = call->operation;
    /* A node's total would be rounded before the others are added. */
    bool reduces = (operation == &operation_allreduce || operation == &operation_reduce) &&
                   type_half(call->type) == NOT_HALF;
    return (reduces || operation == &operation_bcast) && call->block <= PARCEL_ACROSS_NODES;
}

bool parcel_suits(const struct call *call)
{
    const struct communicator *comm = call->comm;
    const struct operation *operation = call->operation;
    if (!comm->board || !settings.check || comm->protocol != GW_PROTOCOL_AUTO ||
        comm->reproducible || operation_shape(operation) > SHAPE_EQUAL || operation->neighbours ||
        call->op == OP_USER || call->block == 0 || call->block > RING_PARCEL)
        return false;
    int64_t all = call->block * (operation == &operation_bcast ? 1 : comm->board->most_ranks);
    return all <= MIN(MOST_READ, comm->chunk) &&
           (operation->sides[SEND].shape != SHAPE_EQUAL || all <= RING_PARCEL) &&
           (!comm->board->members || suits_several_nodes(call));
}

void parcel_offer(const struct transfer *transfer)
{
    const struct ring *ring = &transfer->call.comm->board->ring;
    const struct pieces *pieces = &transfer->call.sides[SEND].pieces;
    const struct route *route = &transfer->routes[SEND];
    char *parcel = parcel_of(ring_parcels_to_come(ring), ring->rank);
    if (route->kind == GW_ROUTE_PACKED)
        pack_host(pieces, parcel, PACK);
    else
        memcpy(parcel, route->wire, (size_t)pieces->bytes);
}

/* Over the parcels of the node's first `operands` ranks. */
static struct fold_job fold_over(struct parcels parcels, int32_t operands, enum builtin op,
                                 gw_type type, int64_t bytes)
{
    struct fold_job job = {.slots = parcels.first,
                           .stride = parcels.stride,
                           .count = bytes / type_bytes(type),
                           .ranks = operands,
                           .rank = -1};
    fold_describe(&job, op, type);
    return job;
}

/* A broadcast is the bitwise or of the root's node and of the others' zeros. */
void parcel_total_of_node(const struct board *board, const struct signature *signature, char *total)
{
    const struct ring *ring = &board->ring;
    if (signature->op != OP_NONE) {
        struct fold_job job = fold_over(ring_parcels_to_come(ring), ring->size, signature->op,
                                        signature->type, signature->bytes);
        job.result = total;
        fold_host(&job, signature->type);
        return;
    }
    memset(total, 0, (size_t)signature->bytes);
    for (int32_t place = 0; place < ring->size; place++)
        if (board->members[place] == signature->root)
            memcpy(total, parcel_of(ring_parcels_to_come(ring), place), (size_t)signature->bytes);
}

void parcel_combine(const struct signature *signature, char *total, const char *next)
{
    bool reduces = signature->op != OP_NONE;
    gw_type type = reduces ? signature->type : GW_U8;
    loops_best()->combine[operator_row(reduces ? signature->op : OP_BOR, type)](
        total, total, next, signature->bytes / type_bytes(type));
}

static void reduce(const struct call *call, struct parcels parcels, const char *own, char *result)
{
    int32_t rank = call->comm->rank;
    int32_t operands = call->operation == &operation_scan     ? rank + 1
                       : call->operation == &operation_exscan ? rank
                                                              : call->comm->size;
    struct fold_job job = fold_over(parcels, operands, call->op, call->type, call->block);
    job.rank = rank;
    job.own = own;
    job.result = result;
    fold_host(&job, call->type);
}

/* A rank's own part comes from its wire. Reading its parcel would take that back from the peers. */
static gw_status post(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    const struct communicator *comm = call->comm;
    struct parcels parcels = ring_parcels(&comm->board->ring);
    size_t block = (size_t)call->block;
    size_t at = call->operation->sides[SEND].shape == SHAPE_EQUAL ? (size_t)comm->rank * block : 0;
    bool from_all = call->operation->sides[RECV].shape == SHAPE_EQUAL;
    char *wire = transfer->routes[RECV].wire;
    const char *own = transfer->routes[SEND].wire;
    parcels.first += at;
    if (call->sides[RECV].pieces.bytes == 0 || call->keeps_recv)
        return GW_OK;
    if (comm->board->members)
        memcpy(wire, parcels.result, block);
    else if (call->op != OP_NONE)
        reduce(call, parcels, own + at, wire);
    else
        for (int32_t i = 0; i < (from_all ? comm->size : 1); i++) {
            int32_t rank = from_all ? i : call->root;
            memmove(wire + (size_t)i * block,
                    rank == comm->rank ? own + at : parcel_of(parcels, rank), block);
        }
    return GW_OK;
}

static const struct protocol protocol_parcels = {.name = "agreement", .post = post};

void parcel_accept(struct transfer *transfer)
{
    last_choice.protocol = transfer->call.protocol = &protocol_parcels;
    LOG(LOG_ROUTE, "%s: protocol agreement: the data travels beside the ranks' comparison",
        transfer->call.name);
}
