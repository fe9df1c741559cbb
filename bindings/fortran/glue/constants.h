/*
 * Ranks, tags and operators, which a program may give as the module's constants or as MPI's.
 */
#ifndef GWF_CONSTANTS_H
#define GWF_CONSTANTS_H

#include "integers.h"

#pragma GCC visibility push(hidden)

/* Where the module's values are not C's. ci/generator/fortran.py has them too, and says why. */
enum {
    FORTRAN_ANY_SOURCE = -32001,
    FORTRAN_PROC_NULL = -32002,
    FORTRAN_UNDEFINED = -32766,
    FORTRAN_THREAD_OFFSET = -1
};

/** Which of MPI's variables that stand for no data a buffer is. */
typedef enum Marker { MARKER_NONE, MARKER_IN_PLACE, MARKER_BOTTOM } Marker;

/** They all lie in the `marker_span` bytes from `marker_start`; that is 0 without MPI's modules. */
extern uintptr_t marker_start, marker_span;

static inline bool may_be_marker(const Descriptor *buffer)
{
    return (uintptr_t)buffer->base_addr - marker_start < marker_span;
}

Marker marker_of(const Descriptor *buffer);

/** C's value for a negative rank, or tag. */
int32_t special_peer(Call *call, const char *name, int32_t peer);
int32_t special_tag(Call *call, int32_t tag);

/** call_op for anything but a type(gw_op). */
gw_op foreign_op(Call *call, const Descriptor *op);

static inline int32_t peer_to_c(Call *call, const char *name, int32_t peer)
{
    return LIKELY(peer >= 0) ? peer : special_peer(call, name, peer);
}

ALWAYS_INLINE int32_t call_peer(Call *call, const char *name, const Descriptor *peer)
{
    return peer_to_c(call, name, call_int(call, name, peer));
}

ALWAYS_INLINE int32_t call_tag(Call *call, const char *name, const Descriptor *tag)
{
    const int32_t value = call_int(call, name, tag);
    return LIKELY(value >= GW_ANY_TAG) ? value : special_tag(call, value);
}

ALWAYS_INLINE gw_op call_op(Call *call, const Descriptor *op)
{
    return LIKELY(descriptor_is_handle(op)) ? *(const gw_op *)op->base_addr : foreign_op(call, op);
}

/** Give a result of C's the module's value. These three take null too. */
static inline void peer_to_fortran(int32_t *peer)
{
    if (peer && (*peer == GW_ANY_SOURCE || *peer == GW_PROC_NULL))
        *peer = *peer == GW_PROC_NULL ? FORTRAN_PROC_NULL : FORTRAN_ANY_SOURCE;
}

static inline void undefined_to_fortran(int32_t *value)
{
    if (value && *value == GW_UNDEFINED)
        *value = FORTRAN_UNDEFINED;
}

static inline void envelope_to_fortran(gw_envelope *envelope)
{
    if (envelope)
        peer_to_fortran(&envelope->source);
}

#pragma GCC visibility pop

#endif
