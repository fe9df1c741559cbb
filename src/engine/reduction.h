/* The MPI operator that carries out one of Gangway's. */
#ifndef GW_ENGINE_REDUCTION_H
#define GW_ENGINE_REDUCTION_H

#include "mpi/module.h"
#include "reduce/operator.h"

/* Whether Gangway's own loop stands in for an operator that this MPI gets wrong. */
bool reduction_is_ours(enum builtin op, gw_type type);

gw_status reduction_native(enum builtin op, gw_type type, mpi_handle *native);

#endif
