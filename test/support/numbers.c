#include "numbers.h"

#include <math.h>
#include <string.h>

#include "layouts.h"

enum { SIGN = 0x8000 };

typedef struct half_format {
    int fraction_bits;
    int least_exponent; /* of a normal number */
    int infinity;
} half_format;

static half_format format_of(gw_type type)
{
    return type == GW_F16 ? (half_format){10, -14, 0x7c00} : (half_format){7, -126, 0x7f80};
}

/* A significand that rounds up to the next power of two carries into the exponent by itself. */
static uint16_t encode_half(half_format f, double value)
{
    int bits = f.infinity | isnan(value) << (f.fraction_bits - 1);
    if (isfinite(value)) {
        int exponent = (int)fmax(logb(value), f.least_exponent);
        int steps = (int)nearbyint(ldexp(fabs(value), f.fraction_bits - exponent));
        bits = (int)fmin(((exponent - f.least_exponent) << f.fraction_bits) + steps, f.infinity);
    }
    return (uint16_t)(signbit(value) ? SIGN | bits : bits);
}

static double decode_half(half_format f, uint16_t half)
{
    int bits = half & ~SIGN;
    int binade = bits >> f.fraction_bits > 0 ? (bits >> f.fraction_bits) - 1 : 0;
    double size =
        ldexp(bits - (binade << f.fraction_bits), binade + f.least_exponent - f.fraction_bits);
    if (bits >= f.infinity)
        size = bits == f.infinity ? INFINITY : NAN;
    return half & SIGN ? -size : size;
}

typedef union any_number {
    uint16_t half;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
} any_number;

void number_store(gw_type type, double value, void *element)
{
    any_number n = {.f64 = value};
    if (type == GW_I32)
        n.i32 = (int32_t)value;
    else if (type == GW_I64)
        n.i64 = (int64_t)value;
    else if (type == GW_F32)
        n.f32 = (float)value;
    else if (type != GW_F64)
        n.half = encode_half(format_of(type), value);
    memcpy(element, &n, (size_t)type_size(type));
}

double number_load(gw_type type, const void *element)
{
    any_number n = {.f64 = 0};
    memcpy(&n, element, (size_t)type_size(type));
    return type == GW_I32   ? n.i32
           : type == GW_I64 ? (double)n.i64
           : type == GW_F32 ? n.f32
           : type == GW_F64 ? n.f64
                            : decode_half(format_of(type), n.half);
}

pair_members members_of(gw_type pair)
{
    static const gw_type values[] = {GW_I32, GW_I64, GW_F32, GW_F64};
    return (pair_members){values[(pair - GW_I32_I32) % 4], pair < GW_I32_I64 ? GW_I32 : GW_I64};
}

void pair_store(gw_type pair, located what, void *element)
{
    number_store(members_of(pair).value, what.value, element);
    number_store(members_of(pair).index, (double)what.index, (char *)element + type_size(pair) / 2);
}

located pair_load(gw_type pair, const void *element)
{
    const char *index = (const char *)element + type_size(pair) / 2;
    return (located){number_load(members_of(pair).value, element),
                     (int64_t)number_load(members_of(pair).index, index)};
}
