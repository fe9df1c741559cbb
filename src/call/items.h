/* From MPI's own buffer arguments, with their datatypes, to one side of a call. */
#ifndef GW_CALL_ITEMS_H
#define GW_CALL_ITEMS_H

#include "call/call.h"
#include "mpi/typemap.h"

gw_status items_typemap(uint64_t datatype, struct typemap_room *room, const struct typemap **map);

/* For a side that has items and one view. It is `dense` if no datatype of its has gaps. */
gw_status items_describe(struct call *call, enum side side, const gw_side *given, bool *dense);

/* Host memory in which a side's bytes lie as far apart as they do in the caller's. */
struct replica {
    char *buffer; /* stands for the caller's address; null if there is no replica */
    struct pieces pieces;
};

/* For a side that items_describe has made from `given`. It lives as long as the call. */
gw_status replica_make(struct call *call, enum side side, const gw_side *given,
                       struct replica *replica);

static inline void replica_copy(const struct replica *replica, char *wire, enum direction direction)
{
    if (replica->buffer)
        pack_host(&replica->pieces, wire, direction);
}

#endif
