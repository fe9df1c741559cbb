/* The scalar definitions against plain arithmetic, and the vector loops against those. */
#include "reduce/loops.h"
#include "base/settings.h"
#include "check.h"
#include "operands.h"
#include "reduce/wide.h"

#include <math.h>

/* Beyond the longest unrolled vector loop, so that every length of tail comes up. */
enum { LONGEST = 200, ALIGNMENTS = 64, ROOM = ALIGNMENTS + (LONGEST + 1) * 16 };

struct format {
    int fraction_bits, bias;
    unsigned infinity;
    t_f32 (*widen)(t_u16);
    t_u16 (*narrow)(t_f32);
};

static const struct format formats[] = {{10, 15, 0x7c00, widen_f16, narrow_f16},
                                        {7, 127, 0x7f80, widen_bf16, narrow_bf16}};

/* By the definition of the format. Infinity counts as the next power of two. */
static double magnitude(const struct format *format, unsigned bits)
{
    int exponent = (int)(bits >> format->fraction_bits);
    unsigned fraction = bits & ((1U << format->fraction_bits) - 1);
    if (exponent > 0)
        fraction += 1U << format->fraction_bits;
    return ldexp(fraction, (exponent > 0 ? exponent : 1) - format->bias - format->fraction_bits);
}

static void every_half_widens_to_its_value(void)
{
    for (const struct format *f = formats; f < formats + LENGTH(formats); f++)
        for (unsigned bits = 0; bits < 0x8000 && !check_state.failed_checks; bits++) {
            t_f32 wide = f->widen((t_u16)bits);
            check_step("bias %d, bits %#x", f->bias, bits);
            CHECK(bits < f->infinity    ? wide == magnitude(f, bits)
                  : bits == f->infinity ? isinf(wide)
                                        : isnan(wide));
            CHECK_EQ(bits_f32(f->widen((t_u16)(bits | 0x8000))), bits_f32(wide) | 0x80000000U);
        }
}

static void narrowing_rounds_to_nearest_and_ties_to_even(void)
{
    for (const struct format *f = formats; f < formats + LENGTH(formats); f++) {
        for (unsigned bits = 0; bits < f->infinity && !check_state.failed_checks; bits++) {
            t_f32 tie = (t_f32)((magnitude(f, bits) + magnitude(f, bits + 1)) / 2);
            check_step("bias %d, bits %#x", f->bias, bits);
            CHECK_EQ(f->narrow((t_f32)magnitude(f, bits)), bits);
            CHECK_EQ(f->narrow(nextafterf(tie, 0)), bits);
            CHECK_EQ(f->narrow(tie), bits + bits % 2);
            CHECK_EQ(f->narrow(-nextafterf(tie, INFINITY)), 0x8000 + bits + 1);
        }
        CHECK_EQ(f->narrow(INFINITY), f->infinity);
        CHECK(isnan(f->widen(f->narrow(f32_from(0x7f800001)))));
    }
}

static void min_and_max_pass_nan_on_and_order_the_zeros(void)
{
    const double ascending[] = {-INFINITY, -1, -0.0, 0.0, 0x1p-1074, 1, INFINITY};
    for (int i = 0; i < LENGTH(ascending); i++) {
        CHECK(isnan(min_f64(ascending[i], NAN)) && isnan(min_f64(-NAN, ascending[i])));
        CHECK(isnan(max_f64(ascending[i], NAN)) && isnan(max_f64(-NAN, ascending[i])));
        for (int j = 0; j < LENGTH(ascending); j++) {
            CHECK_EQ(bits_f64(min_f64(ascending[i], ascending[j])), bits_f64(ascending[MIN(i, j)]));
            CHECK_EQ(bits_f64(max_f64(ascending[i], ascending[j])), bits_f64(ascending[MAX(i, j)]));
        }
    }
}

/* unit/reduce has every operator; this is what also runs on aarch64. */
static void wide_types_keep_all_their_bits(void)
{
    const long double longs[] = {1, LDBL_EPSILON};
    const quad quads[] = {1, 0x1p-112};
    const __int128_t integers[] = {-((__int128_t)1 << 100), 3};
    long double long_sum = 0;
    quad quad_sum = 0;
    __int128_t product = 0;
    combine_loop *const *combine = loops_best()->combine;
    combine[operator_row(OP_SUM, GW_LONG_DOUBLE)](&long_sum, &longs[0], &longs[1], 1);
    combine[operator_row(OP_SUM, GW_F128)](&quad_sum, &quads[0], &quads[1], 1);
    combine[operator_row(OP_PROD, GW_I128)](&product, &integers[0], &integers[1], 1);
    CHECK(long_sum - 1 == LDBL_EPSILON && quad_sum - 1 == 0x1p-112);
    CHECK(product == -((__int128_t)3 << 100));
}

static _Alignas(64) char left[ROOM], right[ROOM], actual[ROOM], expected[ROOM];

/* Each of the three arrays comes to every alignment, and each alignment meets every length. */
static void check_combine(const struct loops *loops, const struct row_facts *row)
{
    int64_t element = type_bytes(row->type);
    int64_t step = type_facts(row->type)->alignment;
    for (int64_t at = 0; at < ALIGNMENTS && !check_state.failed_checks; at += step) {
        char *a = left + at * 3 % ALIGNMENTS;
        char *b = right + at * 5 % ALIGNMENTS;
        operands_fill(row->type, a, LONGEST);
        operands_fill(row->type, b, LONGEST);
        row->scalar(expected, a, b, LONGEST);
        for (int64_t count = 0; count <= LONGEST; count++) {
            char *out = actual + at;
            const char *operands[] = {count % 3 == 1 ? out : a, count % 3 == 2 ? out : b};
            memset(actual, '#', ROOM);
            memcpy(out, count % 3 == 1 ? a : b, (size_t)(count * element));
            loops->combine[row->row](out, operands[0], operands[1], count);
            CHECKF(operands_equal(row->type, out, expected, count) && out[count * element] == '#',
                   "%s differs at offset %d with %d elements", row->name, (int)at, (int)count);
        }
    }
}

static void check_conversions(const struct loops *loops, enum half_format half)
{
    const struct format *format = &formats[half - HALF_F16];
    for (int64_t at = 0; at < ALIGNMENTS / 2 && !check_state.failed_checks; at++)
        for (int64_t count = 0; count <= LONGEST; count++) {
            t_u16 *halves = (t_u16 *)left + at;
            t_f32 *floats = (t_f32 *)right + at;
            t_f32 *wide = (t_f32 *)actual + at;
            t_u16 *narrow = (t_u16 *)expected + at;
            operands_fill(GW_U16, halves, count);
            operands_fill(GW_F32, floats, count);
            wide[count] = narrow[count] = 7;
            loops->widen[half](wide, halves, count);
            loops->narrow[half](narrow, floats, count);
            bool same = wide[count] == 7 && narrow[count] == 7;
            for (int64_t i = 0; i < count; i++)
                same &= bits_f32(wide[i]) == bits_f32(format->widen(halves[i])) &&
                        narrow[i] == format->narrow(floats[i]);
            CHECKF(same, "format %d differs at offset %d with %d elements", half, (int)at,
                   (int)count);
        }
}

static void check_loops(const char *name)
{
    CHECK_EQ(settings_override("simd", name), GW_OK);
    const struct loops *loops = loops_best();
    if (strcmp(loops->name, name) != 0)
        SKIP("this processor lacks those instructions");
    for (int i = 0; i < row_count; i++)
        check_combine(loops, &rows[i]);
    check_conversions(loops, HALF_F16);
    check_conversions(loops, HALF_BF16);
}

static void portable_loops_match_the_scalar_definitions(void)
{
    check_loops("portable");
}

#ifdef __x86_64__
static void avx2_loops_match_the_scalar_definitions(void)
{
    check_loops("avx2");
}

static void avx512_loops_match_the_scalar_definitions(void)
{
    check_loops("avx512");
}
#endif

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(every_half_widens_to_its_value),
        TEST(narrowing_rounds_to_nearest_and_ties_to_even),
        TEST(min_and_max_pass_nan_on_and_order_the_zeros),
        TEST(wide_types_keep_all_their_bits),
        TEST(portable_loops_match_the_scalar_definitions),
#ifdef __x86_64__
        TEST(avx2_loops_match_the_scalar_definitions),
        TEST(avx512_loops_match_the_scalar_definitions),
#endif
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
