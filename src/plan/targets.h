/* Which bytes the receives of a plan have in common, found by sorting their runs by address. */
#ifndef GW_PLAN_TARGETS_H
#define GW_PLAN_TARGETS_H

#include "call/call.h"

/* A run of one receive. */
struct target {
    uintptr_t address;
    int64_t bytes;
    int64_t at;    /* on the wire, which orders the terms of one address */
    int32_t piece; /* of the side */
    int32_t group; /* sorted by first; 0 unless the caller sets it */
};

struct targets {
    struct target *items; /* from malloc */
    int64_t count;
};

/* The runs of all receives, sorted. The caller frees them, also after a failure. */
gw_status targets_list(const struct call *plan, struct targets *targets);

gw_status targets_allocate(int64_t count, struct targets *targets);
void targets_sort(struct targets *targets);

/*
 * Visit each sorted run that starts within an earlier one. Start `pair` as two nulls; it becomes
 * the earlier run that reaches furthest, and this one.
 */
bool targets_next_overlap(const struct targets *targets, const struct target *pair[2]);

static inline const struct piece *target_piece(const struct call *plan, const struct target *target)
{
    return &plan->sides[RECV].pieces.items[target->piece];
}

static inline int32_t target_link(const struct call *plan, const struct target *target)
{
    return call_operand_of(&plan->sides[RECV], target_piece(plan, target));
}

#endif
