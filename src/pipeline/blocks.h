/*
 * How the blocks of a v-collective reach an MPI without large counts. Its v-form counts in ints.
 * The typed form (mpi/module/typed.c) takes anything, but all ranks must use the same one.
 */
#ifndef GW_PIPELINE_BLOCKS_H
#define GW_PIPELINE_BLOCKS_H

#include "call/call.h"

/* Whether the ranks can keep MPI's v-form, which it may have tuned, by setting `blocks_fit`. */
bool blocks_want_vote(const struct call *call);

/* Whether a count or displacement of this rank's may be too large for an int. */
bool blocks_overflow(const struct call *call);

/* Whether the call takes the typed form. The same on all ranks. */
bool blocks_are_typed(const struct call *call);

/* Why a side's blocks must be packed together, or null. */
const char *blocks_obstacle(const struct call *call, enum side side);

/* Why MPI may not have the call's GPU memory, or null. */
const char *blocks_objection(const struct call *call);

#endif
