/*
 * Some reductions can't be done on the wire as it is: 16-bit floats are widened to f32, and the
 * elements of a user operator are put into frames. MPI then works on this coded copy, in place if
 * it can.
 */
#ifndef GW_ENGINE_CODING_H
#define GW_ENGINE_CODING_H

#include "engine/transfer.h"

/* What MPI counts as one element of a collective. */
struct unit {
    int64_t on_wire; /* bytes; the last one of a block may hold fewer */
    int64_t in_mpi;
};

static inline bool coding_applies(const struct call *call)
{
    return call->op != OP_NONE && call->protocol == GW_PROTOCOL_MPI &&
           (call->op == OP_USER || type_half(call->type) != NOT_HALF);
}

struct unit coding_unit(const struct transfer *transfer);

static inline int64_t unit_count(struct unit unit, int64_t bytes)
{
    if ((unit.on_wire & (unit.on_wire - 1)) == 0)
        return (bytes + unit.on_wire - 1) >> __builtin_ctzll((uint64_t)unit.on_wire);
    return (bytes + unit.on_wire - 1) / unit.on_wire;
}

/* The rest is only for calls to which coding applies. */
gw_status coding_prepare(struct transfer *transfer);
char *coding_result(const struct transfer *transfer);
void coding_encode(struct transfer *transfer);
gw_status coding_decode(struct transfer *transfer);

#endif
