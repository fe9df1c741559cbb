#include "protocol/cut.h"

#include "protocol/exchange_plan.h"
#include "protocol/groups.h"
#include "protocol/relay.h"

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

static int64_t room_of(const struct call *call, bool is_widened)
{
    return call->comm->chunk / (is_widened ? 2 : 1);
}

static struct cut without_groups(const struct call *call, const struct protocol *protocol)
{
    return (struct cut){aligned(call, room_of(call, protocol->converts) / block_count(call)), 1};
}

struct cut cut_make(const struct call *call, const struct protocol *protocol)
{
    struct cut plain = without_groups(call, protocol);
    int64_t blocks = block_count(call);
    int64_t room = room_of(call, protocol->converts ||
                                     (call->op != OP_NONE && type_half(call->type) != NOT_HALF));
    int64_t least = MIN(aligned(call, MIN(LEAST_PIECE, room / 2)), call->block);
    int64_t members = MAX(room / least, 2);
    if (plain.width >= least || members >= blocks || !takes_groups(call, protocol))
        return plain;
    return (struct cut){least, (int32_t)((blocks + members - 1) / members)};
}

static bool needs_own_messages(const struct call *call, struct cut cut)
{
    return cut.groups > 1 && call->op == OP_NONE && !call->on_gpu;
}

/* Without a channel the pieces are small, but the result is the same. */
gw_status cut_set_up(struct call *call, struct cut *cut)
{
    *cut = cut_make(call, call->protocol);
    gw_status status = needs_own_messages(call, *cut) ? relay_set_up(call) : GW_OK;
    if (status != GW_OK)
        *cut = without_groups(call, call->protocol);
    return call->ballot ? status : GW_OK;
}

void cut_adapt(struct cut cut, struct call *part)
{
    if (needs_own_messages(part, cut))
        part->protocol = &protocol_mpi_in_groups;
    /* In a library's reduce_scatter, the ranks that get nothing would hold up those that do. */
    if (cut.groups > 1 && part->op != OP_NONE && !part->protocol->folds) {
        part->operation = &operation_allreduce;
        part->in_place = false;
    }
}
