#include "reduce/fold.h"

#include "base/copy.h"
#include "reduce/loops.h"

#include <string.h>

/* The running total of a block stays in the first-level cache while the ranks pass through it. */
#define BLOCK_BYTES 8192

/* Shorter blocks let the fetch of a peer's lines overlap with the writing of results. */
#define SHARED_BLOCK_BYTES 2048

void fold_describe(struct fold_job *job, enum builtin op, gw_type type)
{
    job->row = operator_row(op, type);
    job->half = type_half(type);
}

static const char *input(const struct fold_job *job, int r)
{
    if (r == job->rank)
        return job->own;
    return job->peers ? job->peers[r] + job->stride : job->slots + r * job->stride;
}

static char *output(const struct fold_job *job, int r)
{
    return r == job->rank ? job->result : job->slots + r * job->stride;
}

struct block {
    const struct loops *loops;
    int half;
    int64_t count, bytes; /* bytes as stored, which for a half is not as computed */
};

static const void *load(const struct block *block, const char *from, void *room)
{
    if (block->half == NOT_HALF)
        return from;
    block->loops->widen[block->half](room, from, block->count);
    return room;
}

static void store(const struct block *block, char *to, const void *total)
{
    if (block->half != NOT_HALF)
        block->loops->narrow[block->half](to, total, block->count);
    else if (to != total)
        memcpy(to, total, (size_t)block->bytes);
}

/* Where a total is made: in a peer's memory if it goes there, while the lines are still at hand. */
static char *first_home(const struct fold_job *job)
{
    int neighbour = job->rank + 1 < job->ranks ? job->rank + 1 : 0;
    return job->to_peers && job->ranks > 1 ? job->peers[neighbour] + job->to_peers : job->result;
}

static void share_total(const struct fold_job *job, const char *total, int64_t at, int64_t bytes)
{
    if (job->past_caches && total != job->result + at)
        copy_past_caches(job->result + at, total, bytes);
    else if (total != job->result + at)
        memcpy(job->result + at, total, (size_t)bytes);
    for (int r = 0; r < job->ranks; r++)
        if (r != job->rank && job->peers[r] + job->to_peers + at != total)
            memcpy(job->peers[r] + job->to_peers + at, total, (size_t)bytes);
}

static void fold_block(const struct fold_job *job, const struct block *block, int64_t at)
{
    _Alignas(64) char totals[2][BLOCK_BYTES];
    _Alignas(64) char widened[BLOCK_BYTES];
    char *home = first_home(job);
    const void *total = load(block, input(job, 0) + at, totals[0]);
    if (job->kind == FOLD_INCLUSIVE)
        store(block, output(job, 0) + at, total);
    for (int r = 1; r < job->ranks; r++) {
        bool last = job->kind == FOLD_TOTAL && r == job->ranks - 1 && block->half == NOT_HALF;
        void *next = last ? home + at : totals[r % 2];
        block->loops->combine[job->row](next, total, load(block, input(job, r) + at, widened),
                                        block->count);
        if (job->kind != FOLD_TOTAL)
            store(block, output(job, r) + at, job->kind == FOLD_INCLUSIVE ? next : total);
        total = next;
    }
    if (job->kind == FOLD_TOTAL)
        store(block, home + at, total);
    if (job->to_peers)
        share_total(job, home + at, at, block->bytes);
}

void fold_host(const struct fold_job *job, gw_type type)
{
    if (job->conversion == FOLD_WIDENS)
        loops_best()->widen[job->half](job->result, job->own, job->count);
    if (job->conversion == FOLD_NARROWS)
        loops_best()->narrow[job->half](job->result, job->own, job->count);
    if (job->conversion != FOLD_AS_STORED)
        return;
    int64_t element = type_bytes(type);
    int64_t most =
        (job->to_peers ? SHARED_BLOCK_BYTES : BLOCK_BYTES) / type_bytes(type_computed(type));
    struct block block = {loops_best(), job->half, 0, 0};
    for (int64_t first = 0; first < job->count; first += most) {
        block.count = MIN(most, job->count - first);
        block.bytes = block.count * element;
        fold_block(job, &block, first * element);
    }
}

bool fold_user(const struct fold_job *job, const struct user_function *user)
{
    size_t bytes = (size_t)(job->count * type_bytes(user->type));
    char *slot = job->slots;
    memmove(job->slots + job->rank * job->stride, job->own, bytes);
    int used = job->kind == FOLD_EXCLUSIVE ? job->ranks - 1 : job->ranks;
    for (int r = 1; r < used; r++, slot += job->stride)
        if (user->function(slot, slot + job->stride, job->count, user->context) != 0)
            return false;

    /* Each slot now holds its rank's inclusive prefix. */
    if (job->kind == FOLD_EXCLUSIVE)
        memmove(job->slots + job->stride, job->slots, (size_t)((job->ranks - 1) * job->stride));
    if (job->kind != FOLD_EXCLUSIVE || job->rank > 0)
        memmove(job->result, job->kind == FOLD_TOTAL ? slot : job->slots + job->rank * job->stride,
                bytes);
    return true;
}
