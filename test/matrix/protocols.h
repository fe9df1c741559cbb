/* The protocol that a case should take, by the rules in the docs. */
#ifndef MATRIX_PROTOCOLS_H
#define MATRIX_PROTOCOLS_H

#include "trial.h"

/**
 * The classes of call in which this MPI takes GPU memory, separated by commas. Null where that is
 * not known, which lets such memory go either way.
 */
extern const char *aware_classes;
bool is_known_aware(const char *class);

bool has_kernels(void);

/** Whether MPI copies device memory through the host, and so never exports it. */
bool bounces_through_host(void);

/** Whether Gangway may therefore stage this case. */
bool may_be_bounced(const trial *t);
bool has_gpu_view(const rank_plan *rank, int side);

int asked_protocol(const plan *p);

/** Whether `protocol` serves the operation with some types and modes. */
bool may_be_served(const matrix_case *c, int protocol);

/** Whether the ranks talk to each other before they choose their routes. */
bool ranks_compare_counts(const trial *t);

int expected_protocol(const trial *t);

/** Check the protocol after a step, and note it. */
void check_protocol(trial *t);

static inline bool avoids_mpi(const trial *t)
{
    return t->protocol == BY_HEAP || t->protocol == BY_RCCL || t->protocol == BY_AGREEMENT;
}

/** Whether such a protocol does its work on the GPU. */
bool runs_on_gpu(const trial *t);

/** Whether it is an all-to-all that the heap protocol may pack straight into shared memory. */
bool may_swap_views(const plan *p);

#endif
