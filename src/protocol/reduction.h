/* How MPI's own collective carries out a reduction: with which operator, and on what. */
#ifndef GW_PROTOCOL_REDUCTION_H
#define GW_PROTOCOL_REDUCTION_H

#include "call/call.h"

/* Why the operator has to run on the CPU, or null if it is MPI's own. */
const char *reduction_needs_host(const struct call *call);

/* Set the type, datatype and operator. `unit` is the size of what MPI is to take as one element. */
gw_status reduction_describe(const struct call *call, int64_t unit, struct mpi_collective *native);

/* Free the datatypes and operators that were made on the way. */
void reductions_stop(void);

/* The failure of a call whose user operator has failed. */
gw_status reduction_failure(void);

#endif
