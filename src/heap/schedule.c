#include "heap/schedule.h"

/* One round: a stretch of every block, and where each rank has it. */
struct round {
    const struct heap_call *call;
    int32_t rank, ranks;
    int64_t at, bytes;
    char *const *peers;
    int64_t from, pitch; /* a peer has the part for rank r at from + r * pitch */
    int64_t spread;      /* and its own part that much further for each rank before it */
    char *scratch;       /* this rank's own copy of that, or null in place */
};

static bool has_block_for_each(const struct heap_call *call)
{
    return call->kind == COLLECTIVE_ALLTOALL || call->kind == COLLECTIVE_REDUCE_SCATTER_BLOCK;
}

static int64_t offset_at_home(const struct heap_call *call, const char *address)
{
    return address - call->home->context.base;
}

static int64_t spread_at_home(const struct heap_call *call, int32_t rank)
{
    bool within =
        call->kind == COLLECTIVE_ALLGATHER && call->send == call->recv + rank * call->length;
    return within ? call->length : 0;
}

void schedule_key(const struct heap_call *call, int32_t rank, int64_t key[HEAP_KEY_WORDS])
{
    key[0] = key[1] = key[2] = -1;
    if (!call->home)
        return;
    int64_t spread = spread_at_home(call, rank);
    key[0] = call->home_number;
    key[1] = offset_at_home(call, call->send) - rank * spread;
    key[2] = call->kind == COLLECTIVE_ALLREDUCE ? offset_at_home(call, call->recv) : spread;
}

static struct copy_job one_copy(char *to, const char *from, int64_t bytes)
{
    return (struct copy_job){to,        from, .bytes = bytes, .total = bytes, .count = to != from,
                             .skip = -1};
}

/* A copy for each of the other ranks. */
static struct copy_job copies(const struct round *r, char *to, int64_t to_step, int64_t bytes)
{
    return (struct copy_job){.to = to,
                             .to_step = to_step,
                             .bytes = bytes,
                             .total = r->ranks * bytes,
                             .count = r->ranks,
                             .skip = r->rank};
}

/*
 * The bytes of a round that each rank folds in an allreduce. The last ranks may have fewer. Slices
 * start on cache lines of their own, which also keeps every element whole.
 */
static int64_t slice(const struct round *r)
{
    return round_up((r->bytes + r->ranks - 1) / r->ranks, CACHE_LINE);
}

static void publish(const struct round *r, struct copy_job *job)
{
    const struct heap_call *call = r->call;
    if (has_block_for_each(call)) {
        *job = copies(r, r->scratch, r->pitch, r->bytes);
        job->from_step = call->length;
    } else if (call->kind == COLLECTIVE_ALLREDUCE) {
        *job = copies(r, r->scratch, r->pitch, slice(r));
        job->from_step = slice(r);
        job->total = r->bytes;
    } else if (call->kind != COLLECTIVE_BCAST || r->rank == call->root) {
        *job = one_copy(r->scratch, NULL, r->bytes);
    }
    job->from = call->send + r->at;
}

static void gather(const struct round *r, struct copy_job *jobs)
{
    const struct heap_call *call = r->call;
    if (call->kind == COLLECTIVE_BCAST) {
        if (r->rank == call->root)
            return;
        jobs[GATHER] = one_copy(call->recv + r->at, NULL, r->bytes);
        jobs[GATHER].peers = r->peers + call->root;
        jobs[GATHER].from_at = r->from;
        return;
    }
    int64_t row = has_block_for_each(call) ? r->rank : 0;
    jobs[GATHER] = copies(r, call->recv + r->at, call->length, r->bytes);
    jobs[GATHER].peers = r->peers;
    jobs[GATHER].from_at = r->from + row * r->pitch;
    jobs[GATHER].from_step = r->spread;
    jobs[KEEP_OWN] = one_copy(call->recv + r->rank * call->length + r->at,
                              call->send + row * call->length + r->at, r->bytes);
}

static void fold(const struct round *r, struct fold_job *job)
{
    const struct heap_call *call = r->call;
    int64_t low = r->at; /* this rank's part of the round */
    int64_t high = r->at + r->bytes;
    if (call->kind == COLLECTIVE_ALLREDUCE) {
        low = MIN(low + r->rank * slice(r), high);
        high = MIN(low + slice(r), high);
    } else if (call->kind == COLLECTIVE_REDUCE_SCATTER) {
        low = MAX(low, call->first);
        high = MIN(high, call->first + call->bytes);
    }
    if (high <= low)
        return;
    bool in_rows = has_block_for_each(call) || (call->kind == COLLECTIVE_ALLREDUCE && r->scratch);
    int64_t place = in_rows ? r->rank * r->pitch : low - r->at;
    *job = (struct fold_job){.peers = r->peers,
                             .stride = r->from + place,
                             .own = call->send +
                                    (has_block_for_each(call) ? r->rank * call->length : 0) + low,
                             .result = call->recv + (low - call->first),
                             .count = (high - low) / type_bytes(call->type),
                             .ranks = r->ranks,
                             .rank = r->rank};
    fold_describe(job, call->op, call->type);
    /*
     * The result goes back into the slots that its operands came from. Their cache lines then just
     * move to and fro, which is far faster than taking back lines that a peer has only read.
     */
    if (call->kind == COLLECTIVE_ALLREDUCE)
        job->to_peers = r->scratch ? job->stride : offset_at_home(call, job->result);
}

static void collect(const struct round *r, struct copy_job *job)
{
    *job = copies(r, r->call->recv + r->at, slice(r), slice(r));
    job->from = r->scratch;
    job->from_step = r->pitch;
    job->total = r->bytes;
}

static void work(const struct round *r, struct heap_phase *phase)
{
    if (r->call->op == OP_NONE)
        gather(r, phase->copies.items);
    else
        fold(r, &phase->fold);
}

/* Round `index` through scratch. It has no bytes if there is no such round. */
static struct round round_at(const struct heap_call *call, const struct heap *scratch,
                             int64_t index, int64_t *width)
{
    const gw_heap_context *own = &scratch->context;
    int64_t half = scratch->bytes / 2;
    int64_t pitch = MAX(MIN(call->round, half) / own->ranks / CACHE_LINE, 1) * CACHE_LINE;
    *width = has_block_for_each(call) ? pitch : pitch * own->ranks;
    int64_t at = index * *width;
    int64_t from = scratch->start + (index & 1) * half;
    return (struct round){
        call,       own->rank, own->ranks, at, index < 0 ? 0 : MIN(*width, call->length - at),
        own->peers, from,      pitch,      0,  own->base + from};
}

int64_t schedule_end(const struct heap_call *call, const struct heap *scratch)
{
    int64_t width = 0;
    round_at(call, scratch, 0, &width);
    return (call->length + width - 1) / width + (call->kind == COLLECTIVE_ALLREDUCE);
}

void schedule_phase(const struct heap_call *call, const struct heap *scratch, int64_t t,
                    struct heap_phase *phase)
{
    int64_t width = 0;
    struct round last = round_at(call, scratch, t - 1, &width);
    struct round current = round_at(call, scratch, t, &width);
    struct round next = round_at(call, scratch, t + 1, &width);
    *phase = (struct heap_phase){0};
    if (last.bytes > 0 && call->kind == COLLECTIVE_ALLREDUCE)
        collect(&last, &phase->copies.items[GATHER]);
    if (current.bytes > 0)
        work(&current, phase);
    if (next.bytes > 0)
        publish(&next, &phase->copies.items[PUBLISH]);
}

void schedule_in_place(const struct heap_call *call, struct heap_phase *phase)
{
    const gw_heap_context *home = &call->home->context;
    int64_t spread = spread_at_home(call, home->rank);
    *phase = (struct heap_phase){0};
    work(&(struct round){call, home->rank, home->ranks, 0, call->length, home->peers,
                         offset_at_home(call, call->send) - home->rank * spread, call->length,
                         spread, NULL},
         phase);
}
