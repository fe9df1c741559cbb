/*
 * The operators on the types that only the host reduces, with the rules of scalar.h.
 *
 * Elements are held as bytes. MPI aligns its buffers for no more than that, and the padding of
 * x86's long double can be cleared, so that equal results have equal bits.
 */
#ifndef GW_REDUCE_WIDE_H
#define GW_REDUCE_WIDE_H

#include "reduce/scalar.h"

#include <float.h>

#if LDBL_MANT_DIG == 113
typedef long double quad;
#else
typedef __float128 quad;
#endif

#define LONG_DOUBLE_USED_BYTES (LDBL_MANT_DIG == 64 ? 10 : sizeof(long double))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */

#define HELD(t, native, used_bytes)                                                                \
    typedef struct {                                                                               \
        unsigned char bytes[sizeof(native)];                                                       \
    } t_##t;                                                                                       \
    SCALAR native value_##t(t_##t held)                                                            \
    {                                                                                              \
        native value;                                                                              \
        __builtin_memcpy(&value, &held, sizeof value);                                             \
        return value;                                                                              \
    }                                                                                              \
    SCALAR t_##t hold_##t(native value)                                                            \
    {                                                                                              \
        t_##t held = {{0}};                                                                        \
        __builtin_memcpy(&held, &value, used_bytes);                                               \
        return held;                                                                               \
    }

#define WIDE(op, t, native, result)                                                                \
    SCALAR t_##t op##_##t(t_##t left, t_##t right)                                                 \
    {                                                                                              \
        native a = value_##t(left);                                                                \
        native b = value_##t(right);                                                               \
        return hold_##t((native)(result));                                                         \
    }

#define WIDE_INTEGER(t, native)                                                                    \
    HELD(t, native, sizeof(native))                                                                \
    WIDE(sum, t, native, (__uint128_t)a + (__uint128_t)b)                                          \
    WIDE(prod, t, native, (__uint128_t)a *(__uint128_t)b)                                          \
    WIDE(min, t, native, b < a ? b : a)                                                            \
    WIDE(max, t, native, b > a ? b : a)                                                            \
    WIDE(land, t, native, (a != 0) & (b != 0))                                                     \
    WIDE(lor, t, native, (a != 0) | (b != 0))                                                      \
    WIDE(lxor, t, native, (a != 0) ^ (b != 0))                                                     \
    WIDE(band, t, native, a &b)                                                                    \
    WIDE(bor, t, native, a | b)                                                                    \
    WIDE(bxor, t, native, a ^ b)

WIDE_INTEGER(i128, __int128_t)
WIDE_INTEGER(u128, __uint128_t)

#define WIDE_NAN       __builtin_nan("")
#define IS_NEGATIVE(x) __builtin_signbit((double)(x))

#define WIDE_REAL(t, native, used_bytes)                                                           \
    HELD(t, native, used_bytes)                                                                    \
    SCALAR native tidy_##t(native value)                                                           \
    {                                                                                              \
        return value == value ? value : WIDE_NAN;                                                  \
    }                                                                                              \
    WIDE(sum, t, native, tidy_##t(a + b))                                                          \
    WIDE(difference, t, native, tidy_##t(a - b))                                                   \
    WIDE(prod, t, native, tidy_##t(a *b))                                                          \
    WIDE(min, t, native, a < b ? a : b < a ? b : a != b ? WIDE_NAN : IS_NEGATIVE(a) ? a : b)       \
    WIDE(max, t, native, a > b ? a : b > a ? b : a != b ? WIDE_NAN : IS_NEGATIVE(a) ? b : a)

WIDE_REAL(long_double, long double, LONG_DOUBLE_USED_BYTES)
WIDE_REAL(f128, quad, sizeof(quad))

COMPLEX(long_double_complex, long_double)
COMPLEX(c128, f128)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
