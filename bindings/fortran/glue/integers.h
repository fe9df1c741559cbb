/*
 * Integer arguments, which may be of any kind, so that a program's default integers may have 8
 * bytes. A value that C's type can't hold is an error, and never wraps round.
 */
#ifndef GWF_INTEGERS_H
#define GWF_INTEGERS_H

#include "call.h"

#pragma GCC visibility push(hidden)

/** A scalar. */
int64_t call_integer(Call *call, const char *name, const Descriptor *scalar);

/** One that is not negative. */
int64_t call_natural(Call *call, const char *name, const Descriptor *scalar);

/** call_int for the kinds that are not C's. */
int32_t call_narrowed(Call *call, const char *name, const Descriptor *scalar);

/** The first `length` integers of a scalar or a vector; null if it is absent. */
const int64_t *call_integers(Call *call, const char *name, const Descriptor *list, int64_t length);

/** The same as 32-bit values, for a vector that is declared contiguous. */
int32_t *call_ints(Call *call, const char *name, const Descriptor *vector, int64_t length);

/**
 * Where C may write `length` results, for a scalar or a vector that is declared contiguous. Those
 * that it does write are in the variable once the call has ended. Null if that is absent.
 */
int32_t *call_results(Call *call, const char *name, const Descriptor *variable, int64_t length);

/** The same for a scalar. */
int32_t *call_result(Call *call, const char *name, const Descriptor *variable);

/** Whether it is an integer or a derived type such as MPI_Comm; if so, `value` is its handle. */
bool call_mpi_handle(Call *call, const char *name, const Descriptor *handle, int32_t *value);

/** A scalar that must fit in 32 bits. */
ALWAYS_INLINE int32_t call_int(Call *call, const char *name, const Descriptor *scalar)
{
    return LIKELY(descriptor_is_int32(scalar)) ? *(const int32_t *)scalar->base_addr
                                               : call_narrowed(call, name, scalar);
}

/** call_int, or `absent`. */
static inline int32_t call_optional_int(Call *call, const char *name, const Descriptor *scalar,
                                        int32_t absent)
{
    return scalar && scalar->base_addr ? call_int(call, name, scalar) : absent;
}

/** call_natural, or `absent`. */
static inline int64_t call_count(Call *call, const char *name, const Descriptor *count,
                                 int64_t absent)
{
    return count ? call_natural(call, name, count) : absent;
}

#pragma GCC visibility pop

#endif
