#include "operands.h"

#include <math.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */
#define ONE_BY_ONE(OP, op, T, t)                                                                   \
    static void each_##op##_##t(void *out, const void *a, const void *b, int64_t count)            \
    {                                                                                              \
        for (volatile int64_t i = 0; i < count; i = i + 1) /* which can't be vectorised */         \
            ((t_##t *)out)[i] = op##_##t(((const t_##t *)a)[i], ((const t_##t *)b)[i]);            \
    }
#define FACTS(OP, op, T, t) {#op " of " #t, ROW_##OP##_##T, OP_##OP, GW_##T, each_##op##_##t},
/* NOLINTEND(bugprone-macro-parentheses) */

SCALAR_ROWS(ONE_BY_ONE)

const struct row_facts rows[] = {SCALAR_ROWS(FACTS)};
const int row_count = COUNT_OF(rows);

/* The one or two scalars that an element is made of. */
static void parts_of(gw_type type, gw_type parts[2])
{
    static const gw_type values[] = {GW_I32, GW_I64, GW_F32, GW_F64};
    parts[0] = type;
    parts[1] = 0;
    if (type == GW_C32 || type == GW_C64) {
        parts[0] = parts[1] = type == GW_C32 ? GW_F32 : GW_F64;
    } else if (type == GW_F32_F32 || type == GW_F64_F64) {
        parts[0] = parts[1] = type == GW_F32_F32 ? GW_F32 : GW_F64;
    } else if (type >= GW_I32_I32) {
        parts[0] = values[(type - GW_I32_I32) % 4];
        parts[1] = type < GW_I32_I64 ? GW_I32 : GW_I64;
    }
}

/* SplitMix64. */
static uint64_t random_bits(void)
{
    static uint64_t state;
    uint64_t z = state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static void fill_scalar(gw_type type, char *to)
{
    static const double special[] = {0.0, -0.0, 1, -1, NAN, -NAN, INFINITY, -INFINITY, 0x1p-140};
    uint64_t bits = random_bits();
    uint64_t choice = random_bits() % 4;
    double real = choice == 0 ? special[bits % COUNT_OF(special)] : (double)(int64_t)bits * 0x1p-60;
    if (choice < 3 && type == GW_F64)
        bits = bits_f64(real);
    else if (choice < 3 && type_computed(type) == GW_F32)
        bits = type == GW_F32   ? bits_f32((float)real)
               : type == GW_F16 ? narrow_f16((float)real)
                                : narrow_bf16((float)real);
    else if (choice < 2)
        bits = bits % 3 - 1;
    memcpy(to, &bits, (size_t)type_bytes(type));
}

void operands_fill(gw_type type, void *data, int64_t count)
{
    gw_type parts[2];
    int64_t element = type_bytes(type);
    parts_of(type, parts);
    for (char *to = data; count-- > 0; to += element)
        for (int part = 0; part < 2 && parts[part]; part++)
            fill_scalar(parts[part], to + part * element / 2);
}

bool operands_equal(gw_type type, const void *a, const void *b, int64_t count)
{
    gw_type parts[2];
    int64_t element = type_bytes(type);
    parts_of(type, parts);
    if (type < GW_I32_I32)
        return memcmp(a, b, (size_t)(count * element)) == 0;
    for (int64_t half = 0; half < 2 * count; half++)
        if (memcmp((const char *)a + half * element / 2, (const char *)b + half * element / 2,
                   (size_t)type_bytes(parts[half % 2])) != 0)
            return false;
    return true;
}
