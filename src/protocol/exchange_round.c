#include "protocol/exchange_round.h"

#include "protocol/protocols.h"
#include "protocol/reduction.h"

#define SLOT_ALIGNMENT 64

struct round {
    struct exchange *x;
    struct local *local;
    struct relay *relay;
    int32_t rank, ranks;
    struct slices slices;
    int64_t at;   /* of a reduce_scatter: where in each block its slices start */
    char *send;   /* the slices, or null while they lie apart, in the blocks of a reduce_scatter */
    char *recv;   /* where all the results go, or null */
    char *result; /* where this rank's goes; null until it is known, if it only passes through */
    int64_t own_bytes;
};

static bool scatters(const struct call *call)
{
    return call->operation->class == CLASS_REDUCE_SCATTER;
}

static bool is_varied(const struct call *call)
{
    return call->operation->sides[SEND].shape == SHAPE_VARIED;
}

static enum fold_kind kind_of(const struct call *call)
{
    enum collective kind = call->operation->kind;
    return kind == COLLECTIVE_SCAN     ? FOLD_INCLUSIVE
           : kind == COLLECTIVE_EXSCAN ? FOLD_EXCLUSIVE
                                       : FOLD_TOTAL;
}

/* The bytes of a rank's block that belong to this round of a reduce_scatter. */
static int64_t stretch(const struct round *round, int32_t rank)
{
    int64_t block = send_block(round->x->call, rank);
    return MIN(round->slices.width, block - MIN(round->at, block));
}

/* Bring a reduce_scatter's slices together at `to`. Short ones are followed by what lay there. */
static void bring_together(struct round *round, char *to)
{
    const struct exchange *x = round->x;
    const struct pieces *blocks = &x->call->sides[SEND].pieces;
    int64_t width = round->slices.width;
    round->send = to;
    if (!is_varied(x->call)) {
        struct runs runs = {x->send + round->at, width, x->call->block, round->slices.bytes};
        local_move_runs(round->local, runs, to, PACK);
        return;
    }
    for (int32_t r = 0; r < round->ranks; r++)
        x->pieces[r] =
            (struct piece){NULL, blocks->items[r].at + round->at, stretch(round, r), r * width};
    local_pack_pieces(round->local, x->send, blocks->bytes,
                      (struct pieces){x->pieces, round->ranks, round->slices.bytes}, to);
}

/* Step 2, for slices that lie in rank order, `stride` apart. This rank's is at `own`. */
static gw_status fold_in_order(struct round *round, char *slots, int64_t stride, const char *own)
{
    const struct call *call = round->x->call;
    if (!round->result)
        round->result = slots + round->rank * stride;
    struct fold_job job = {slots,
                           own,
                           round->result,
                           stride,
                           round->own_bytes / type_bytes(call->type),
                           round->ranks,
                           round->rank,
                           .kind = (int)kind_of(call)};
    if (call->op == OP_USER) {
        int64_t failed = job.count > 0 && !fold_user(&job, &call->user->user);
        TRY(group_agree(communicator_group(call->comm), &failed, 1));
        return failed ? reduction_failure() : GW_OK;
    }
    fold_describe(&job, call->op, call->type);
    local_fold(round->local, &job, call->type);
    return local_finish(round->local);
}

/* ---- Directly ---- */

static char *slice_to_send(const struct round *round, int32_t rank, int64_t *bytes)
{
    const struct exchange *x = round->x;
    if (!scatters(x->call)) {
        struct span span = slices_between(&round->slices, rank, rank + 1);
        *bytes = span.bytes;
        return round->send + span.at;
    }
    int64_t start =
        is_varied(x->call) ? x->call->sides[SEND].pieces.items[rank].at : rank * x->call->block;
    *bytes = stretch(round, rank);
    return x->send + start + MIN(round->at, send_block(x->call, rank));
}

/* A rank's own slice never passes through MPI. */
static gw_status run_directly(struct round *round)
{
    char *slots = round->x->work;
    int64_t stride = round_up(round->slices.width, SLOT_ALIGNMENT);
    int64_t bytes = 0;
    int32_t rank = round->rank;
    int32_t ranks = round->ranks;
    for (int32_t r = (rank + 1) % ranks; r != rank; r = (r + 1) % ranks)
        relay_receive(round->relay, r, slots + r * stride, round->own_bytes);
    for (int32_t r = (rank + 1) % ranks; r != rank; r = (r + 1) % ranks) {
        char *slice = slice_to_send(round, r, &bytes);
        relay_send(round->relay, r, slice, bytes);
    }
    TRY(relay_wait(round->relay));
    TRY(fold_in_order(round, slots, stride, slice_to_send(round, rank, &bytes)));
    if (kind_of(round->x->call) == FOLD_TOTAL)
        return GW_OK;

    /* A scan's prefixes go back the way that the slices came. */
    int32_t first = kind_of(round->x->call) == FOLD_EXCLUSIVE;
    for (int32_t r = (rank + 1) % ranks; r != rank && rank >= first; r = (r + 1) % ranks) {
        struct span span = slices_between(&round->slices, r, r + 1);
        relay_receive(round->relay, r, round->recv + span.at, span.bytes);
    }
    for (int32_t r = (rank + 1) % ranks; r != rank; r = (r + 1) % ranks)
        relay_send(round->relay, r, slots + r * stride, r >= first ? round->own_bytes : 0);
    return relay_wait(round->relay);
}

/* ---- In Bruck's way ---- */

/*
 * An all-to-all of the `bytes` at `from`, which leaves a slice from each rank at `to`, in rank
 * order. `from` may be `to`. Meanwhile slot d of `ring` holds a slice that has d ranks to go in
 * all, and it goes 2^k of them in step k if that bit of d is set. The last copies are only queued.
 */
static gw_status transpose(struct round *round, const char *from, int64_t bytes, char *ring,
                           char *to)
{
    const int64_t width = round->slices.width;
    const int64_t rank = round->rank;
    const int64_t ranks = round->ranks;
    int64_t lower = MIN(rank * width, bytes);
    local_copy(round->local, ring, from + lower, bytes - lower);
    local_copy(round->local, ring + (ranks - rank) * width, from, lower);
    for (int64_t bit = 1; bit < ranks; bit *= 2) {
        int64_t count = ranks / (2 * bit) * bit + MAX(ranks % (2 * bit) - bit, 0);
        struct runs bundle = {ring + bit * width, bit * width, 2 * bit * width, count * width};
        char *in = to + bundle.bytes;
        local_move_runs(round->local, bundle, to, PACK);
        TRY(local_finish(round->local));
        relay_receive(round->relay, (int32_t)((rank + ranks - bit) % ranks), in, bundle.bytes);
        relay_send(round->relay, (int32_t)((rank + bit) % ranks), to, bundle.bytes);
        TRY(relay_wait(round->relay));
        local_move_runs(round->local, bundle, in, UNPACK);
    }
    struct runs up_to_own = {ring + rank * width, width, -width, (rank + 1) * width};
    struct runs rest = {ring + (ranks - 1) * width, width, -width, (ranks - rank - 1) * width};
    local_move_runs(round->local, up_to_own, to, PACK);
    local_move_runs(round->local, rest, to + up_to_own.bytes, PACK);
    return GW_OK;
}

static gw_status run_in_brucks_way(struct round *round)
{
    const int64_t width = round->slices.width;
    const enum fold_kind kind = kind_of(round->x->call);
    char *ring = round->x->work;
    char *slots = ring + round->ranks * width;
    if (!round->send)
        bring_together(round, slots);
    TRY(transpose(round, round->send, round->slices.bytes, ring, slots));
    if (kind != FOLD_TOTAL)
        round->result = NULL;
    TRY(fold_in_order(round, slots, width, slots + round->rank * width));
    if (kind == FOLD_TOTAL)
        return GW_OK;
    TRY(transpose(round, slots, round->ranks * width, ring, slots));
    if (kind == FOLD_INCLUSIVE || round->rank > 0)
        local_copy(round->local, round->recv, slots, round->slices.bytes);
    return local_finish(round->local);
}

/* ---- By halving ---- */

static void combine(struct round *round, char *to, const char *own, char *theirs, int64_t bytes)
{
    const struct call *call = round->x->call;
    gw_type type = type_computed(call->type);
    struct fold_job job = {theirs, own, to, 0, bytes / type_bytes(type), .ranks = 2};
    fold_describe(&job, call->op, type);
    local_fold(round->local, &job, type);
}

/* `bytes` are those of the 16-bit side. */
static void convert(struct round *round, enum fold_conversion conversion, char *to,
                    const char *from, int64_t bytes)
{
    const struct call *call = round->x->call;
    struct fold_job job = {NULL,
                           from,
                           to,
                           0,
                           bytes / type_bytes(call->type),
                           .ranks = 1,
                           .conversion = (int)conversion};
    fold_describe(&job, call->op, call->type);
    local_fold(round->local, &job, call->type);
}

/* The most bytes in the slices of so many ranks that follow each other. */
static int64_t room_for(const struct slices *slices, int32_t ranks)
{
    return slices->owners.every > 1 ? slices->bytes : ranks * slices->width;
}

/* The first step reads the slices where they are, so what wraps round is a message of its own. */
static gw_status halve_first(struct round *round, const struct slices *slices, char *totals,
                             char *in)
{
    int32_t rank = round->rank;
    int32_t kept = halved(round->ranks, 1);
    int32_t count = round->ranks - kept;
    struct arc own = slices_arc(slices, rank, count);
    struct arc out = slices_arc(slices, rank + kept, count);
    int64_t places[] = {0, own.parts[0].bytes};
    TRY(local_finish(round->local));
    for (int i = 0; i < 2; i++)
        relay_receive(round->relay, (rank + count) % round->ranks, in + places[i],
                      own.parts[i].bytes);
    for (int i = 0; i < 2; i++)
        relay_send(round->relay, (rank + kept) % round->ranks, round->send + out.parts[i].at,
                   out.parts[i].bytes);
    TRY(relay_wait(round->relay));
    for (int i = 0; i < 2; i++)
        combine(round, totals + places[i], round->send + own.parts[i].at, in + places[i],
                own.parts[i].bytes);
    struct span odd = slices_arc(slices, rank + count, kept - count).parts[0];
    local_copy(round->local, totals + arc_bytes(own), round->send + odd.at, odd.bytes);
    return GW_OK;
}

/*
 * A rank holds partial totals of the slices from its own on. In each step it hands the further half
 * to the rank that owns the first of those, and adds what it gets likewise to the nearer half.
 */
static gw_status run_by_halving(struct round *round)
{
    const bool widens = round->x->plan.widens;
    const int32_t rank = round->rank;
    const int32_t ranks = round->ranks;
    struct slices slices = round->slices;
    slices.width <<= widens;
    slices.bytes <<= widens;
    char *totals = round->x->work;
    char *in = totals + room_for(&slices, halved(ranks, 1));
    char *copy = in + room_for(&slices, ranks / 2);
    if (!round->send)
        bring_together(round, widens ? totals : copy);
    if (widens) {
        convert(round, FOLD_WIDENS, copy, round->send, round->slices.bytes);
        round->send = copy;
    }
    if (!round->result)
        round->result = widens ? in : totals;

    TRY(halve_first(round, &slices, totals, in));
    for (int32_t level = 1; level < halvings(ranks); level++) {
        int32_t kept = halved(ranks, level + 1);
        int32_t count = halved(ranks, level) - kept;
        int64_t bytes = arc_bytes(slices_arc(&slices, rank, count));
        TRY(local_finish(round->local));
        relay_receive(round->relay, (rank + ranks - kept) % ranks, in, bytes);
        relay_send(round->relay, (rank + kept) % ranks,
                   totals + arc_bytes(slices_arc(&slices, rank, kept)),
                   arc_bytes(slices_arc(&slices, rank + kept, count)));
        TRY(relay_wait(round->relay));
        combine(round, kept == 1 && !widens ? round->result : totals, totals, in, bytes);
    }
    if (widens)
        convert(round, FOLD_NARROWS, round->result, totals, round->own_bytes);
    return local_finish(round->local);
}

/* ---- Any way ---- */

int64_t exchange_work_bytes(const struct exchange *x)
{
    int32_t ranks = x->call->comm->size;
    if (x->plan.way == WAY_DIRECT)
        return ranks * round_up(x->plan.width, SLOT_ALIGNMENT);
    bool is_group = x->owners.every > 1;
    bool copies = x->plan.way == WAY_BRUCK || x->plan.widens || (scatters(x->call) && !is_group);
    int64_t slices = peers_below(x->owners, ranks) * x->plan.width << x->plan.widens;
    return (1 + is_group + copies) * slices;
}

bool exchange_needs_pieces(const struct exchange *x)
{
    return x->plan.way != WAY_DIRECT && is_varied(x->call);
}

/*
 * In place, a result would land on slices that are yet to be sent or read, but the route rules that
 * out.
 */
static void aim_at_blocks(struct round *round, int64_t at)
{
    const struct exchange *x = round->x;
    int64_t width = MIN(x->plan.width, x->plan.share - at);
    round->at = at;
    round->slices = (struct slices){round->ranks, x->owners, width,
                                    peers_below(x->owners, round->ranks) * width};
    round->send = width == x->plan.share && !is_varied(x->call) ? x->send : NULL;
    round->own_bytes = peers_include(x->owners, round->rank) ? stretch(round, round->rank) : 0;
    /* Halving also totals what follows a short slice, which must not reach the wire. */
    if (round->own_bytes == width || (round->own_bytes > 0 && x->plan.way != WAY_HALVING))
        round->result = x->recv + at;
}

static void aim_at_stretch(struct round *round, int64_t first)
{
    const struct exchange *x = round->x;
    int64_t element = type_bytes(x->call->type);
    int64_t bytes = MIN(x->plan.width * round->ranks, x->call->block - first);
    int64_t width = (bytes / element + round->ranks - 1) / round->ranks * element;
    round->slices = (struct slices){round->ranks, ALL_PEERS, width, bytes};
    struct span own = slices_between(&round->slices, round->rank, round->rank + 1);
    round->own_bytes = own.bytes;
    round->send = x->send + first;
    round->recv = x->recv ? x->recv + first : NULL;
    round->result = x->recv ? round->recv + own.at : NULL;
}

/* Step 3. Off the root of a reduce, the scratch from its result on has room for a branch. */
static gw_status hand_on(struct round *round)
{
    const struct exchange *x = round->x;
    struct tree tree;
    if (scatters(x->call) && round->own_bytes > 0) {
        local_copy(round->local, x->recv + round->at, round->result, round->own_bytes);
        return local_finish(round->local);
    }
    if (x->call->operation->kind == COLLECTIVE_ALLREDUCE)
        return relay_share(round->relay, &round->slices, round->recv);
    if (x->call->operation->kind != COLLECTIVE_REDUCE)
        return GW_OK;
    tree_make(&round->slices, x->call->root, round->rank, &tree);
    return relay_gather(round->relay, &tree, round->recv ? round->recv : round->result);
}

gw_status exchange_round(struct exchange *x, int64_t at)
{
    static gw_status (*const ways[])(struct round *) = {[WAY_DIRECT] = run_directly,
                                                        [WAY_BRUCK] = run_in_brucks_way,
                                                        [WAY_HALVING] = run_by_halving};
    struct round round = {x, &x->local, &x->relay, x->call->comm->rank,
                          .ranks = x->call->comm->size};
    if (scatters(x->call))
        aim_at_blocks(&round, at);
    else
        aim_at_stretch(&round, at * round.ranks);
    TRY(ways[x->plan.way](&round));
    return hand_on(&round);
}
