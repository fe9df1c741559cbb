/* One reduction or scan of any kind, held to a rule that a test gives for each element. */
#ifndef TEST_REDUCE_H
#define TEST_REDUCE_H

#include "numbers.h"
#include "unit.h"

typedef enum reducer { ALLREDUCE, REDUCE, REDUCE_SCATTER, SCAN, EXSCAN, REDUCERS } reducer;

/** Divisible by any number of ranks that these tests run on. */
enum { DOZEN = 12 };

typedef struct problem problem;
struct problem {
    gw_type type;
    gw_op op;
    int64_t count;
    void (*input)(const problem *p, int rank, int64_t index, void *element);
    void (*result)(const problem *p, int ranks, int64_t index,
                   void *element); /* of the first few */

    gw_comm comm;
    reducer kind;
    call_mode mode;
    gw_memory memory;
    layout_kind layout;
};

/** How many ranks' data reach this one. A reduce has the last rank as its root. */
int terms_here(const problem *p);

/** Make the call and wait for it. If it succeeds, check the result. */
gw_status attempt(const problem *p);

/**
 * Solve `p` with both protocols, staged and not, on host, GPU and mixed ranks, and in each mode up
 * to `last`. Kinds and layouts take turns.
 */
void solve_every_way(problem p, call_mode last, bool reproducible);

/** A copy of the world that has settled on `protocol` and `chunk`, or on the default for null. */
gw_comm settled_comm(const char *protocol, const char *chunk);

gw_op new_operator(gw_op_function function, void *context, gw_type type, int32_t flags);

#endif
