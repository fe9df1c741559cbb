/* Tests of the PMPI library. Each call is repeated on host twins, where it is MPI's own. */
#ifndef TEST_PLAIN_LAYER_H
#define TEST_PLAIN_LAYER_H

#include "../datatypes.h"

#define ALL MPI_COMM_WORLD

extern bool under_layer;

/* Ranks 0 and 1 are a pair, and any others sit such a test out. */
#define NEED_PAIR()                                                                                \
    NEED_GPU();                                                                                    \
    if (world_rank > 1)                                                                            \
    return

/** One of MPI's functions that its mpi.h may lack, or null. It has no prototype. */
typedef int (*any_function)();
any_function mpi_function(const char *name);

/** Four bytes out of every twelve, `count` times. */
MPI_Datatype every_third_int(int count);

/** Make `to`'s twin what it would be after PEER had sent `from`'s. */
void swap_twins(const twins *from, twins *to, int count, MPI_Datatype type);

#endif
