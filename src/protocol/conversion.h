/*
 * Some reductions can't be done on the wire as it is: 16-bit floats are widened to f32, and the
 * elements of a user operator are put into frames. MPI then works on this converted copy, in place
 * if it can.
 */
#ifndef GW_PROTOCOL_CONVERSION_H
#define GW_PROTOCOL_CONVERSION_H

#include "protocol/protocols.h"

/* What MPI counts as one element of a collective. */
struct unit {
    int64_t on_wire; /* bytes; the last one of a block may hold fewer */
    int64_t in_mpi;
};

static inline int64_t unit_count(struct unit unit, int64_t bytes)
{
    if ((unit.on_wire & (unit.on_wire - 1)) == 0)
        return (bytes + unit.on_wire - 1) >> __builtin_ctzll((uint64_t)unit.on_wire);
    return (bytes + unit.on_wire - 1) / unit.on_wire;
}

struct unit conversion_unit(const struct call *call);
gw_status conversion_prepare(struct transfer *transfer);
char *conversion_result(const struct transfer *transfer);
void conversion_encode(struct transfer *transfer);
gw_status conversion_decode(struct transfer *transfer);

#endif
