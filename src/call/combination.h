/* What a plan with an operator does in place of unpacking. It is fixed when the plan is made. */
#ifndef GW_CALL_COMBINATION_H
#define GW_CALL_COMBINATION_H

#include "layout/list.h"
#include "reduce/scatter.h"

/* The distinct targets, on the GPU, of receives that are joined by the elements that they share. */
struct target_group {
    int32_t anchor;             /* the receive from whose origin the places count */
    struct run_list targets;    /* in ascending order */
    struct scatter_group ready; /* all but what depends on addresses; a source is a receive */
    int64_t in_mirror;          /* where they start there */
};

struct combination {
    struct target_group *groups;
    int32_t group_count;

    /*
     * Null, unless the GPU can't do the arithmetic. Then the targets are packed into this pinned
     * memory along with the sends, combined by the host, and unpacked from there.
     */
    char *mirror;

    struct recipe {
        scatter_loop *loop;
        int32_t anchor; /* of its group, on the host too; the two can't be rebound apart */
        struct run_list in_mirror; /* where each of its runs belongs */
    } receives[];
};

#endif
