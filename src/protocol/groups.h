#ifndef GW_PROTOCOL_GROUPS_H
#define GW_PROTOCOL_GROUPS_H

#include "pipeline/protocol.h"

/* For a chunk of a gather, scatter, allgather or alltoall that has several groups of `peers`. */
extern const struct protocol protocol_mpi_in_groups;

#endif
