/* The library's operators: every step rounds to the type, and min and max drop a NaN. */
#include "ccl/ccl.h"

#include <math.h>
#include <string.h>

const size_t type_bytes[] = {
    [ncclInt8] = 1,   [ncclUint8] = 1,   [ncclInt32] = 4,   [ncclUint32] = 4,  [ncclInt64] = 8,
    [ncclUint64] = 8, [ncclFloat16] = 2, [ncclFloat32] = 4, [ncclFloat64] = 8, [ncclBfloat16] = 2,
};

/* A 16-bit float with this many bits of fraction. */
static double decode(uint16_t bits, int fraction_bits)
{
    int top = (1 << (15 - fraction_bits)) - 1, exponent = (bits & 0x7fff) >> fraction_bits;
    int fraction = bits & ((1 << fraction_bits) - 1);
    double size = exponent == top ? (fraction ? NAN : INFINITY)
                  : exponent == 0
                      ? ldexp(fraction, 1 - top / 2 - fraction_bits)
                      : ldexp(fraction + (1 << fraction_bits), exponent - top / 2 - fraction_bits);
    return bits >> 15 ? -size : size;
}

static uint16_t encode(double value, int fraction_bits)
{
    int top = (1 << (15 - fraction_bits)) - 1, infinity = top << fraction_bits, bits = infinity;
    if (isnan(value))
        return 0x7fff;
    if (!isinf(value)) {
        int exponent = value == 0 || ilogb(value) + top / 2 < 1 ? 1 : ilogb(value) + top / 2;
        /* The leading bit, and any carry from rounding, add to the exponent. */
        bits = ((exponent - 1) << fraction_bits) +
               (int)nearbyint(ldexp(fabs(value), fraction_bits + top / 2 - exponent));
    }
    return (uint16_t)((signbit(value) ? 0x8000 : 0) | (bits < infinity ? bits : infinity));
}

/* A double holds more than twice the bits of the narrower types, so rounding twice does no harm. */
static double real(double a, double b, int op)
{
    return op == ncclSum ? a + b : op == ncclProd ? a * b : op == ncclMax ? fmax(a, b) : fmin(a, b);
}

#define INTEGER                                                                                    \
    (op == ncclSum                ? (uint64_t)a + (uint64_t)b                                      \
     : op == ncclProd             ? (uint64_t)a * (uint64_t)b                                      \
     : (a > b) == (op == ncclMax) ? (uint64_t)a                                                    \
                                  : (uint64_t)b)
#define HALF(bits) encode(real(decode(a, bits), decode(b, bits), op), bits)

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define EACH(name, T, result)                                                                      \
    case name:                                                                                     \
        for (size_t i = 0; i < count; i++) {                                                       \
            T a = ((T *)total)[i], b = ((const T *)values)[i];                                     \
            ((T *)total)[i] = (T)(result);                                                         \
        }                                                                                          \
        return
/* NOLINTEND(bugprone-macro-parentheses) */

void combine(char *total, const char *values, size_t count, int type, int op)
{
    switch (type) {
        EACH(ncclInt8, int8_t, INTEGER);
        EACH(ncclUint8, uint8_t, INTEGER);
        EACH(ncclInt32, int32_t, INTEGER);
        EACH(ncclUint32, uint32_t, INTEGER);
        EACH(ncclInt64, int64_t, INTEGER);
        EACH(ncclUint64, uint64_t, INTEGER);
        EACH(ncclFloat16, uint16_t, HALF(10));
        EACH(ncclBfloat16, uint16_t, HALF(7));
        EACH(ncclFloat32, float, real(a, b, op));
        EACH(ncclFloat64, double, real(a, b, op));
    }
}
