/* How MPI's own collective carries out a reduction: with which operator, and on what. */
#ifndef GW_ENGINE_REDUCTION_H
#define GW_ENGINE_REDUCTION_H

#include "engine/call.h"

/* Why the operator has to run on the CPU, or null if it is MPI's own. */
const char *reduction_needs_host(const struct call *call);

/* Whether MPI must be given separate buffers, though the call would do with one. */
bool reduction_needs_two_buffers(const struct call *call);

/* Set the type, datatype and operator. `unit` is the size of what MPI is to take as one element. */
gw_status reduction_describe(const struct call *call, int64_t unit, struct mpi_collective *native);

/* MPI's operator where that and `type` are all it needs, once one such call has been described. */
extern _Atomic mpi_handle reductions_known[OP_COUNT][TYPE_COUNT];

static inline mpi_handle reduction_known(enum builtin op, gw_type type)
{
    return type > 0 ? atomic_load_explicit(&reductions_known[op][type], memory_order_acquire) : 0;
}

/* A datatype of so many bytes. */
gw_status reduction_datatype(int64_t bytes, mpi_handle *native);

/* Free the datatypes and operators that were made on the way. */
void reductions_stop(void);

/* The failure of a call whose user operator has failed. */
gw_status reduction_failure(void);

#endif
