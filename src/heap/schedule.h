/*
 * A collective within a node, as phases of copies and folds with a barrier after each.
 *
 * A rank reads what it needs straight from its peers. If every rank's operands are at the same
 * place in one heap, it reads those, in one phase. Otherwise the data goes through scratch in
 * rounds, which use its two halves alternately. Step t then does three things at once:
 *
 *     publish round t + 1 | gather or fold round t | collect an allreduce's results of round t - 1
 */
#ifndef GW_HEAP_SCHEDULE_H
#define GW_HEAP_SCHEDULE_H

#include "heap/kernels.h"
#include "reduce/fold.h"

struct heap_call {
    enum collective kind;
    char *send, *recv;    /* of a bcast, both the same */
    int64_t length;       /* bytes of a block; of an uneven reduce_scatter, of all of `send` */
    int64_t first, bytes; /* of an uneven reduce_scatter: this rank's block of `send` */
    gw_type type;
    enum builtin op;
    int32_t root;
    int64_t round; /* the most bytes that a rank publishes at a time; the same on all */

    const struct heap *home; /* that holds `send`, and an allreduce's `recv`; or null */
    int64_t home_number;     /* which is the same on all ranks */
    bool has_met; /* all ranks know that none has a home, and that all have left the last call */
};

/* A phase's copies. Collecting takes the place of gathering, and must end before publishing. */
enum { GATHER, KEEP_OWN, PUBLISH };

struct heap_phase {
    struct copy_jobs copies;
    struct fold_job fold; /* its count may be 0 */
};

/* What must be equal on all ranks for them to work in place. Without a home, it starts with -1. */
void schedule_key(const struct heap_call *call, int32_t rank, int64_t key[HEAP_KEY_WORDS]);

/* The phases through `scratch` run from -1 to one before this. */
int64_t schedule_end(const struct heap_call *call, const struct heap *scratch);
void schedule_phase(const struct heap_call *call, const struct heap *scratch, int64_t t,
                    struct heap_phase *phase);

void schedule_in_place(const struct heap_call *call, struct heap_phase *phase);

#endif
