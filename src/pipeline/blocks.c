#include "pipeline/blocks.h"

#include "mpi/library.h"

#include <limits.h>
#include <string.h>

static bool counts_in_ints(const struct call *call)
{
    return !mpi_library.facts.large_counts && call->operation->class == CLASS_MOVE &&
           !call->operation->plain && operation_shape(call->operation) >= SHAPE_VARIED;
}

/* The bytes up to the end of a side's last block, whether it is packed or not. */
static int64_t reach(const struct call *call, enum side side)
{
    const struct pieces *pieces = &call->sides[side].pieces;
    int64_t bytes = pieces->bytes;
    for (int32_t i = 0; call->operation->sides[side].shape == SHAPE_VARIED && i < pieces->count;
         i++)
        bytes = MAX(bytes, pieces->items[i].first + pieces->items[i].bytes);
    return bytes;
}

static bool overflows(const struct call *call, int64_t bytes)
{
    return type_units(call->type, bytes) > INT_MAX;
}

/* A neighbourhood's typed form costs no more, and in an allgatherv every rank knows all counts. */
bool blocks_want_vote(const struct call *call)
{
    return counts_in_ints(call) && !call->operation->neighbours &&
           call->operation != &operation_allgatherv;
}

bool blocks_overflow(const struct call *call)
{
    return overflows(call, MAX(reach(call, SEND), reach(call, RECV)));
}

bool blocks_are_typed(const struct call *call)
{
    /* On every MPI: MPICH 4.0's nonblocking one with large counts doesn't finish. */
    if (call->operation == &operation_allgatherv)
        return overflows(call, call->sides[RECV].pieces.bytes);
    return counts_in_ints(call) && !call->blocks_fit;
}

const char *blocks_obstacle(const struct call *call, enum side side)
{
    return counts_in_ints(call) && !blocks_are_typed(call) && overflows(call, reach(call, side))
               ? "its displacements are too large for this MPI"
               : NULL;
}

/* Such a block's offset is part of its datatype, which Open MPI doesn't hand to UCX as it is. */
const char *blocks_objection(const struct call *call)
{
    bool has_offsets = blocks_are_typed(call) && !call->operation->neighbours &&
                       MAX(reach(call, SEND), reach(call, RECV)) > INT_MAX;
    return has_offsets && mpi_library.implementation == OPEN_MPI_ITSELF &&
                   strcmp(mpi_library.transport, "ob1") != 0
               ? "blocks beyond 2 GiB need datatypes, which this MPI packs on the CPU"
               : NULL;
}
