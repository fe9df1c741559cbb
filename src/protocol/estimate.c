#include "protocol/estimate.h"

#include "mpi/library.h"
#include "protocol/cut.h"
#include "protocol/exchange_plan.h"
#include "protocol/slices.h"

/* Bytes a second, and seconds. */
static const double HBM = 1600e9, PEER = 50e9, HOST_LINK = 36e9, NETWORK = 12.5e9, CORE = 10e9;
static const double MESSAGE = 2e-6, LAUNCH = 10e-6;
#define RANKS_PER_NODE 8

/* Of the busiest rank. The bytes are in multiples of what it contributes. */
struct work {
    double messages, waits; /* in each round; the waits are for a GPU */
    double moved, touched;
};

static struct work of_mpi(const struct call *call, bool in_groups)
{
    enum collective kind = call->operation->kind;
    double steps = halvings(call->comm->size);
    double others = 1 - 1.0 / call->comm->size;
    struct work work = {2 * steps, 1, 2 * others, others};
    if (kind == COLLECTIVE_SCAN || kind == COLLECTIVE_EXSCAN)
        work = (struct work){steps, 1, steps, steps};
    if (call->operation->class == CLASS_REDUCE_SCATTER && !in_groups)
        work = (struct work){steps, 1, others, others};
    if (type_half(call->type) != NOT_HALF)
        work = (struct work){work.messages, 1, 2 * work.moved, 2 * work.touched + 2};
    return work;
}

/* Until each rank has the total of its slice. */
static struct work of_way(const struct call *call, const struct exchange_plan *plan)
{
    int32_t ranks = call->comm->size;
    double steps = halvings(ranks);
    double others = 1 - 1.0 / ranks;
    if (plan->way == WAY_DIRECT)
        return (struct work){ranks - 1, 1, others, others};
    if (plan->way == WAY_BRUCK)
        return (struct work){steps, steps + 1, steps / 2, steps + 3};
    if (plan->widens)
        return (struct work){steps + 1, steps + 1, 2 * others, 2 * others + 2};
    bool gathers = call->operation->class == CLASS_REDUCE_SCATTER;
    return (struct work){steps + 1, steps + gathers, others, others + gathers};
}

static struct work of_exchange(const struct call *call, const struct exchange_plan *plan)
{
    enum collective kind = call->operation->kind;
    int32_t ranks = call->comm->size;
    struct work work = of_way(call, plan);
    if (kind == COLLECTIVE_SCAN || kind == COLLECTIVE_EXSCAN) {
        double twice = plan->way == WAY_BRUCK ? 2 : 1;
        return (struct work){2 * work.messages, twice * work.waits, 2 * work.moved,
                             twice * work.touched};
    }
    if (call->operation->class == CLASS_REDUCE_SCATTER)
        return work;
    work.moved += 1 - 1.0 / ranks;
    /* Slices that wrap round the end of the wire take a second message. */
    for (int32_t level = 0; level < halvings(ranks); level++)
        work.messages += 1 + (kind == COLLECTIVE_ALLREDUCE && halved(ranks, level) >= 4);
    return work;
}

double estimate_reduction(const struct call *call, const struct route routes[SIDES])
{
    const bool exchanges = call->protocol->folds;
    const bool has_gpu = routes[SEND].on_gpu;
    /* The other MPIs that take GPU memory for a reduction stage it themselves. */
    const bool on_gpu =
        route_wire_on_gpu(&routes[SEND]) && (exchanges || mpi_library.implementation == CRAY_MPICH);
    const bool is_cut =
        cut_is_possible(call) && (route_uses_scratch(&routes[SEND]) ||
                                  route_uses_scratch(&routes[RECV]) || call->protocol->converts);
    struct cut cut = is_cut ? cut_make(call, call->protocol) : (struct cut){call->block, 0};
    double chunks = is_cut ? (double)cut_chunks(call, cut) : 1;
    double bytes = (double)call->sides[SEND].pieces.bytes;
    double rounds = chunks;
    double seconds = has_gpu && is_cut ? chunks * LAUNCH : 0;
    if (has_gpu && !on_gpu) /* copies overlap MPI's work, but for the first and the last */
        seconds += 2 * (LAUNCH + MIN(bytes, (double)call->comm->chunk) / HOST_LINK);

    struct work work = of_mpi(call, cut.groups > 1);
    if (exchanges) {
        struct exchange_plan plan =
            exchange_plan(call, (struct extent){cut.width, cut.groups}, has_gpu);
        int64_t in_chunk = (plan.share + plan.width - 1) / plan.width;
        work = of_exchange(call, &plan);
        rounds *= (double)in_chunk;
        /* The longest slice sets the pace, and a group's last pieces are handed on whole. */
        bytes = (double)plan.share * call->comm->size;
        if (is_cut)
            bytes *= (double)call->block / (double)cut.width;
        if (cut.groups > 1)
            bytes += chunks * (double)cut.width * halvings(cut.groups);
    }
    double link = !on_gpu ? CORE : call->comm->size <= RANKS_PER_NODE ? PEER : NETWORK;
    return seconds + rounds * (work.messages * MESSAGE + (on_gpu ? work.waits * LAUNCH : 0)) +
           bytes * (work.moved / link + work.touched / (on_gpu ? HBM : CORE));
}
