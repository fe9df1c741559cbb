#include "protocol/cut.h"

#include "protocol/exchange_plan.h"

/* Chunks that start on such a boundary can be packed in wide words. */
#define CHUNK_ALIGNMENT 256

/* A network moves this much in a few times the latency of a message. */
#define LEAST_PIECE (INT64_C(64) << 10)

static int64_t block_count(const struct call *call)
{
    return operation_shape(call->operation) == SHAPE_EQUAL ? call->comm->size : 1;
}

bool cut_is_possible(const struct call *call)
{
    return operation_shape(call->operation) <= SHAPE_EQUAL && call->comm->chunk > 0 &&
           call->block * block_count(call) > call->comm->chunk;
}

static int64_t aligned(const struct call *call, int64_t share)
{
    int64_t unit = call->op == OP_NONE ? type_facts(call->type)->unit : type_bytes(call->type);
    if (share >= CHUNK_ALIGNMENT && CHUNK_ALIGNMENT % unit == 0)
        unit = CHUNK_ALIGNMENT;
    return MAX(share / unit, 1) * unit;
}

/*
 * A fold in rank order needs every rank's piece of a block at once, so only scratch that grew with
 * the ranks could give them a floor. They travel in bundles instead.
 */
static bool takes_groups(const struct call *call, const struct protocol *protocol)
{
    return protocol->mpi_reduces || (protocol->folds && exchange_way(call) == WAY_HALVING);
}

struct cut cut_make(const struct call *call, const struct protocol *protocol, bool may_group)
{
    int64_t blocks = block_count(call);
    int64_t room = call->comm->chunk / (protocol->converts ? 2 : 1);
    struct cut cut = {aligned(call, room / blocks), 1};
    if (call->op != OP_NONE && type_half(call->type) != NOT_HALF)
        room = call->comm->chunk / 2;
    int64_t least = MIN(aligned(call, MIN(LEAST_PIECE, room / 2)), call->block);
    int64_t members = MAX(room / least, 2);
    if (cut.width >= least || members >= blocks || !may_group || !takes_groups(call, protocol))
        return cut;
    return (struct cut){least, (int32_t)((blocks + members - 1) / members)};
}
