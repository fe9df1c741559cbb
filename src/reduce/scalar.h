/*
 * The definition of every built-in operator, on one pair of values. This text is compiled as C for
 * the host's loops and as HIP for the fold kernel, so both give the same bits. It includes nothing,
 * and must be compiled without fused multiply-adds.
 */
#ifndef GW_REDUCE_SCALAR_H
#define GW_REDUCE_SCALAR_H

#ifdef __cplusplus
#define SCALAR __device__ inline
#ifdef __clang__
#pragma clang fp contract(off)
#endif
#else
#define SCALAR static inline
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */

typedef signed char t_i8;
typedef short t_i16;
typedef int t_i32;
typedef long long t_i64;
typedef unsigned char t_u8;
typedef unsigned short t_u16;
typedef unsigned t_u32;
typedef unsigned long long t_u64;
typedef float t_f32;
typedef double t_f64;

#define BINARY(op, t, result)                                                                      \
    SCALAR t_##t op##_##t(t_##t a, t_##t b)                                                        \
    {                                                                                              \
        return (t_##t)(result);                                                                    \
    }

/* Sums and products are taken in the unsigned type `u`, where they wrap. */
#define INTEGER(t, u)                                                                              \
    BINARY(sum, t, (t_##u)a + (t_##u)b)                                                            \
    BINARY(prod, t, (t_##u)a *(t_##u)b)                                                            \
    BINARY(min, t, b < a ? b : a)                                                                  \
    BINARY(max, t, b > a ? b : a)                                                                  \
    BINARY(land, t, (a != 0) & (b != 0))                                                           \
    BINARY(lor, t, (a != 0) | (b != 0))                                                            \
    BINARY(lxor, t, (a != 0) ^ (b != 0))                                                           \
    BINARY(band, t, a &b)                                                                          \
    BINARY(bor, t, a | b)                                                                          \
    BINARY(bxor, t, a ^ b)                                                                         \
    SCALAR int alike_##t(t_##t a, t_##t b)                                                         \
    {                                                                                              \
        return a == b;                                                                             \
    }

INTEGER(i8, u32)
INTEGER(i16, u32)
INTEGER(i32, u32)
INTEGER(i64, u64)
INTEGER(u8, u32)
INTEGER(u16, u32)
INTEGER(u32, u32)
INTEGER(u64, u64)

#define REINTERPRET(name, from, to)                                                                \
    SCALAR t_##to name(t_##from value)                                                             \
    {                                                                                              \
        t_##to result;                                                                             \
        __builtin_memcpy(&result, &value, sizeof result);                                          \
        return result;                                                                             \
    }

/*
 * Every NaN that an operator makes is the same one: processors differ in which they pass on. Equal
 * values differ at most in the sign of zero, which is settled on their bits.
 */
#define REAL(t, u, nan)                                                                            \
    REINTERPRET(bits_##t, t, u)                                                                    \
    REINTERPRET(t##_from, u, t)                                                                    \
    SCALAR t_##t tidy_##t(t_##t value)                                                             \
    {                                                                                              \
        return value == value ? value : t##_from(nan);                                             \
    }                                                                                              \
    BINARY(sum, t, tidy_##t(a + b))                                                                \
    BINARY(difference, t, tidy_##t(a - b))                                                         \
    BINARY(prod, t, tidy_##t(a *b))                                                                \
    BINARY(min, t, a < b ? a : b < a ? b : t##_from(a == b ? bits_##t(a) | bits_##t(b) : nan))     \
    BINARY(max, t, a > b ? a : b > a ? b : t##_from(a == b ? bits_##t(a) & bits_##t(b) : nan))     \
    SCALAR int alike_##t(t_##t a, t_##t b)                                                         \
    {                                                                                              \
        return bits_##t(tidy_##t(a)) == bits_##t(tidy_##t(b));                                     \
    }

REAL(f32, u32, 0x7fc00000U)
REAL(f64, u64, 0x7ff8000000000000ULL)

#define COMPLEX(t, part)                                                                           \
    typedef struct {                                                                               \
        t_##part re, im;                                                                           \
    } t_##t;                                                                                       \
    SCALAR t_##t sum_##t(t_##t a, t_##t b)                                                         \
    {                                                                                              \
        t_##t result = {sum_##part(a.re, b.re), sum_##part(a.im, b.im)};                           \
        return result;                                                                             \
    }                                                                                              \
    SCALAR t_##t prod_##t(t_##t a, t_##t b)                                                        \
    {                                                                                              \
        t_##t result = {difference_##part(prod_##part(a.re, b.re), prod_##part(a.im, b.im)),       \
                        sum_##part(prod_##part(a.re, b.im), prod_##part(a.im, b.re))};             \
        return result;                                                                             \
    }

COMPLEX(c32, f32)
COMPLEX(c64, f64)

#define LOCATE(op, v, i)                                                                           \
    SCALAR t_##v##_##i op##loc_##v##_##i(t_##v##_##i a, t_##v##_##i b)                             \
    {                                                                                              \
        t_##v best = op##_##v(a.value, b.value);                                                   \
        int take_a =                                                                               \
            alike_##v(a.value, best) && (!alike_##v(b.value, best) || a.index <= b.index);         \
        t_##v##_##i result = take_a ? a : b;                                                       \
        result.value = best;                                                                       \
        return result;                                                                             \
    }

#define PAIR(v, i)                                                                                 \
    typedef struct {                                                                               \
        t_##v value;                                                                               \
        t_##i index;                                                                               \
    } t_##v##_##i;                                                                                 \
    LOCATE(min, v, i)                                                                              \
    LOCATE(max, v, i)

PAIR(i32, i32)
PAIR(i64, i32)
PAIR(f32, i32)
PAIR(f64, i32)
PAIR(i32, i64)
PAIR(i64, i64)
PAIR(f32, i64)
PAIR(f64, i64)
PAIR(f32, f32)
PAIR(f64, f64)

/* The 16-bit formats are reduced as f32. Narrowing rounds to nearest, ties to even. */
enum half_format { NOT_HALF, HALF_F16, HALF_BF16, HALF_FORMATS };

SCALAR t_f32 widen_f16(t_u16 half)
{
    t_u32 sign = (half & 0x8000U) << 16;
    t_u32 rest = half & 0x7fffU;
    if (rest >= 0x7c00U) /* infinite, or a NaN, which becomes quiet */
        return f32_from(sign | 0x7f800000U | rest << 13 | (rest > 0x7c00U ? 0x400000U : 0));
    if (rest < 0x400U) /* subnormal: a multiple of 2^-24 */
        return f32_from(sign | bits_f32((t_f32)rest * (1.0F / 16777216.0F)));
    return f32_from(sign | (rest + ((127U - 15U) << 10)) << 13);
}

SCALAR t_u16 narrow_f16(t_f32 value)
{
    t_u32 sign = bits_f32(value) >> 16 & 0x8000U;
    t_u32 rest = bits_f32(value) & 0x7fffffffU;
    if (rest > 0x7f800000U)
        return (t_u16)(sign | 0x7e00U | (rest >> 13 & 0x3ffU));
    if (rest >= 0x47800000U) /* 2^16; just below it, rounding carries into the exponent */
        return (t_u16)(sign | 0x7c00U);
    if (rest < 0x38800000U) /* below 2^-14: adding a half rounds to a multiple of 2^-24 */
        return (t_u16)(sign | (bits_f32(f32_from(rest) + 0.5F) - bits_f32(0.5F)));
    return (t_u16)(sign | (rest - ((127U - 15U) << 23) + 0xfffU + (rest >> 13 & 1)) >> 13);
}

SCALAR t_f32 widen_bf16(t_u16 half)
{
    return f32_from((t_u32)half << 16);
}

SCALAR t_u16 narrow_bf16(t_f32 value)
{
    t_u32 bits = bits_f32(value);
    return (t_u16)(value == value ? (bits + 0x7fffU + (bits >> 16 & 1)) >> 16 : bits >> 16 | 0x40U);
}

/* Every pair of an operator and a type, as X(OP, op, TYPE, type). */
#define ARITHMETIC_ROWS(X, T, t) X(SUM, sum, T, t) X(PROD, prod, T, t)
#define REAL_ROWS(X, T, t)       ARITHMETIC_ROWS(X, T, t) X(MIN, min, T, t) X(MAX, max, T, t)
#define PAIR_ROWS(X, T, t)       X(MINLOC, minloc, T, t) X(MAXLOC, maxloc, T, t)
/* clang-format off */
#define INTEGER_ROWS(X, T, t)                                                                      \
    REAL_ROWS(X, T, t)                                                                             \
    X(LAND, land, T, t) X(LOR, lor, T, t) X(LXOR, lxor, T, t)                                      \
    X(BAND, band, T, t) X(BOR, bor, T, t) X(BXOR, bxor, T, t)

/* Every type that the kernel has too, as Y(its ROWS, X, TYPE, type). */
#define SCALAR_TYPES(Y, X)                                                                         \
    Y(INTEGER_ROWS, X, I8, i8) Y(INTEGER_ROWS, X, I16, i16)                                        \
    Y(INTEGER_ROWS, X, I32, i32) Y(INTEGER_ROWS, X, I64, i64)                                      \
    Y(INTEGER_ROWS, X, U8, u8) Y(INTEGER_ROWS, X, U16, u16)                                        \
    Y(INTEGER_ROWS, X, U32, u32) Y(INTEGER_ROWS, X, U64, u64)                                      \
    Y(REAL_ROWS, X, F32, f32) Y(REAL_ROWS, X, F64, f64)                                            \
    Y(ARITHMETIC_ROWS, X, C32, c32) Y(ARITHMETIC_ROWS, X, C64, c64)                                \
    Y(PAIR_ROWS, X, I32_I32, i32_i32) Y(PAIR_ROWS, X, I64_I32, i64_i32)                            \
    Y(PAIR_ROWS, X, F32_I32, f32_i32) Y(PAIR_ROWS, X, F64_I32, f64_i32)                            \
    Y(PAIR_ROWS, X, I32_I64, i32_i64) Y(PAIR_ROWS, X, I64_I64, i64_i64)                            \
    Y(PAIR_ROWS, X, F32_I64, f32_i64) Y(PAIR_ROWS, X, F64_I64, f64_i64)                            \
    Y(PAIR_ROWS, X, F32_F32, f32_f32) Y(PAIR_ROWS, X, F64_F64, f64_f64)

/* Those of wide.h. */
#define WIDE_ROWS(X)                                                                               \
    REAL_ROWS(X, LONG_DOUBLE, long_double) REAL_ROWS(X, F128, f128)                                \
    ARITHMETIC_ROWS(X, LONG_DOUBLE_COMPLEX, long_double_complex) ARITHMETIC_ROWS(X, C128, c128)    \
    INTEGER_ROWS(X, I128, i128) INTEGER_ROWS(X, U128, u128)
/* clang-format on */

#define ROWS_OF_TYPE(ROWS, X, T, t) ROWS(X, T, t)
#define SCALAR_ROWS(X)              SCALAR_TYPES(ROWS_OF_TYPE, X)
#define HOST_ROWS(X)                SCALAR_ROWS(X) WIDE_ROWS(X)

#define SCALAR_ROW_NAME(OP, op, T, t) ROW_##OP##_##T,
enum scalar_row { ROW_NONE, HOST_ROWS(SCALAR_ROW_NAME) SCALAR_ROW_COUNT };

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
