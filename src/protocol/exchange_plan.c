#include "protocol/exchange_plan.h"

#include "protocol/protocols.h"

/*
 * The scratch of a round, in chunks. On the host, one stays in the cache. On a GPU each round costs
 * launches and waits, so it has what the bound on scratch allows: most where there are no chunks.
 */
enum { CHUNKS_ON_HOST = 1, CHUNKS_FOR_STEPS = 2, CHUNKS_ON_GPU = 8 };

enum way exchange_way(const struct call *call)
{
    enum collective kind = call->operation->kind;
    if (call->comm->size <= DIRECT_UP_TO_RANKS)
        return WAY_DIRECT;
    bool in_order = needs_rank_order(call) || call->op == OP_USER || kind == COLLECTIVE_SCAN ||
                    kind == COLLECTIVE_EXSCAN;
    return in_order ? WAY_BRUCK : WAY_HALVING;
}

static int64_t longest_share(const struct call *call, int64_t block)
{
    int64_t element = type_bytes(call->type);
    int32_t ranks = call->comm->size;
    if (call->operation->class != CLASS_REDUCE_SCATTER)
        return (block / element + ranks - 1) / ranks * element;
    for (int32_t r = 0; call->operation->sides[SEND].shape == SHAPE_VARIED && r < ranks; r++)
        block = MAX(block, send_block(call, r));
    return block;
}

struct exchange_plan exchange_plan(const struct call *call, struct extent extent, bool any_on_gpu)
{
    struct exchange_plan plan = {exchange_way(call), .share = longest_share(call, extent.block)};
    plan.widens = plan.way == WAY_HALVING && type_half(call->type) != NOT_HALF;
    bool gathers = plan.way == WAY_HALVING && call->operation->class == CLASS_REDUCE_SCATTER;
    int64_t copies = plan.widens ? 4 : gathers || plan.way == WAY_BRUCK ? 2 : 1;
    int64_t chunks = any_on_gpu && extent.groups == 0       ? CHUNKS_ON_GPU
                     : any_on_gpu || plan.way != WAY_DIRECT ? CHUNKS_FOR_STEPS
                                                            : CHUNKS_ON_HOST;
    int64_t element = type_bytes(call->type);
    int64_t most = chunks * call->comm->chunk / copies / call->comm->size / element;
    plan.width = extent.groups > 1 ? plan.share : MIN(MAX(most, 1) * element, plan.share);
    return plan;
}
