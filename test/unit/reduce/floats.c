/* What MPI leaves to chance, or lacks: NaN, signed zero and 16-bit floats. */
#include <math.h>

#include "reduce.h"

/* The first 5^4 elements hold each choice of these for four ranks. */
enum { CHOICES = 53 * DOZEN };

static located special(int rank, int64_t index)
{
    static const double values[] = {NAN, -0.0, 0.0, -INFINITY, 1.5};
    int64_t digits = index;
    for (int r = 0; r < rank; r++)
        digits /= LENGTH(values);
    double value = values[digits % LENGTH(values)];
    return (located){isnan(value) && rank == 1 ? -value : value, (rank + index / 7) % 4};
}

/* The lowest wins. Numbers lie 1 or more from zero, so the zeros can be set apart. */
static double place(double value, bool wants_least)
{
    double apart = value == 0 ? copysign(0.5, value) : fmax(value, -9);
    return isnan(value) ? -10 : wants_least ? apart : -apart;
}

static located winner(int ranks, int64_t index, bool wants_least)
{
    located best = special(0, index);
    for (int rank = 1; rank < ranks; rank++) {
        located next = special(rank, index);
        double lead = place(best.value, wants_least) - place(next.value, wants_least);
        if (lead > 0 || (lead == 0 && next.index < best.index))
            best = next;
    }
    return (located){isnan(best.value) ? NAN : best.value, best.index};
}

static void special_value(const problem *p, int rank, int64_t index, void *element)
{
    number_store(p->type, special(rank, index).value, element);
}

static void extreme_value(const problem *p, int ranks, int64_t index, void *element)
{
    number_store(p->type, winner(ranks, index, p->op == GW_MIN).value, element);
}

UNIT(min_and_max_give_one_nan_and_put_minus_zero_below_zero)
{
    static const gw_type types[] = {GW_F16, GW_BF16, GW_F32, GW_F64};
    for (int i = 0; i < 2 * LENGTH(types); i++)
        solve_every_way((problem){types[i / 2], i % 2 ? GW_MAX : GW_MIN, CHOICES, special_value,
                                  .result = extreme_value},
                        PERSISTENT_ENQUEUED, false);
}

static void special_pair(const problem *p, int rank, int64_t index, void *element)
{
    pair_store(p->type, special(rank, index), element);
}

static void extreme_pair(const problem *p, int ranks, int64_t index, void *element)
{
    pair_store(p->type, winner(ranks, index, p->op == GW_MINLOC), element);
}

UNIT(minloc_and_maxloc_choose_likewise_and_then_the_lowest_index)
{
    static const gw_type types[] = {GW_F32_I32, GW_F64_I32, GW_F32_I64, GW_F64_I64};
    for (int i = 0; i < 2 * LENGTH(types); i++)
        solve_every_way((problem){types[i / 2], i % 2 ? GW_MAXLOC : GW_MINLOC, CHOICES,
                                  special_pair, .result = extreme_pair},
                        PERSISTENT_ENQUEUED, false);
}

/* 2048 in f16 and 256 in bf16, to which adding 1 makes no difference; and 1 on the other ranks. */
static void large_then_ones(const problem *p, int rank, int64_t index, void *element)
{
    (void)index;
    uint16_t f16 = rank == 0 ? 0x6800 : 0x3c00;
    uint16_t bf16 = rank == 0 ? 0x4380 : 0x3f80;
    memcpy(element, p->type == GW_F16 ? &f16 : &bf16, 2);
}

/* Each step is worth 2, and ties go to the even one: four ranks make 2052 and 260. */
static void sum_rounded_once(const problem *p, int ranks, int64_t index, void *element)
{
    (void)index;
    static const int steps[] = {[1] = 0, [2] = 0, [3] = 1, [4] = 2};
    uint16_t sum = (uint16_t)((p->type == GW_F16 ? 0x6800 : 0x4380) + steps[ranks]);
    memcpy(element, &sum, 2);
}

UNIT(sums_of_16_bit_floats_are_rounded_once)
{
    for (gw_type type = GW_F16; type <= GW_BF16; type++)
        solve_every_way((problem){type, GW_SUM, DOZEN, large_then_ones, .result = sum_rounded_once},
                        PERSISTENT_ENQUEUED, false);
}
