/* The types that only the host reduces, with values that no narrower type could hold. */
#include <float.h>
#include <math.h>

#include "reduce.h"

#if LDBL_MANT_DIG == 113
typedef long double quad;
#else
typedef __float128 quad;
#endif

static bool is_long_double(gw_type type)
{
    return type == GW_LONG_DOUBLE || type == GW_LONG_DOUBLE_COMPLEX;
}

/* With its padding cleared, as in a result. */
static void store(gw_type type, quad value, void *element)
{
    long double narrow = (long double)value;
    memset(element, 0, sizeof value);
    if (is_long_double(type))
        memcpy(element, &narrow, LDBL_MANT_DIG == 64 ? 10 : sizeof narrow);
    else
        memcpy(element, &value, sizeof value);
}

/* Sums of 1 and a few of these are exact, but not in the next narrower type. */
static quad tiny(gw_type type)
{
    return is_long_double(type) ? 0x1p-60 : 0x1p-108;
}

static void real_input(const problem *p, int rank, int64_t index, void *element)
{
    quad value = 1 + tiny(p->type) * (rank + index % 3);
    store(p->type, p->op == GW_PROD && rank > 0 ? -2 : value, element);
}

static void real_result(const problem *p, int ranks, int64_t index, void *element)
{
    quad least = 1 + tiny(p->type) * (index % 3);
    int steps = ranks * (ranks - 1) / 2;
    store(p->type,
          p->op == GW_SUM    ? ranks * least + tiny(p->type) * steps
          : p->op == GW_PROD ? least * pow(-2, ranks - 1)
          : p->op == GW_MIN  ? least
                             : least + tiny(p->type) * (ranks - 1),
          element);
}

/* Rank 0 has a + 3i, and the others 2i. */
static void complex_input(const problem *p, int rank, int64_t index, void *element)
{
    store(p->type, rank == 0 ? 1 + tiny(p->type) * (index % 3) : 0, element);
    store(p->type, rank == 0 ? 3 : 2, (char *)element + sizeof(quad));
}

static void complex_result(const problem *p, int ranks, int64_t index, void *element)
{
    quad a = 1 + tiny(p->type) * (index % 3);
    const quad products[][2] = {{a, 3}, {-6, 2 * a}, {-4 * a, -12}, {24, -8 * a}};
    store(p->type, p->op == GW_SUM ? a : products[ranks - 1][0], element);
    store(p->type, p->op == GW_SUM ? 2 * ranks + 1 : products[ranks - 1][1],
          (char *)element + sizeof(quad));
}

static __uint128_t integer(int rank, int64_t index)
{
    uint64_t seed = (uint64_t)(index * MAX_RANKS + rank);
    uint64_t high = scramble(seed) % 4 ? scramble(seed) : 0;
    return (__uint128_t)high << 64 | (scramble(~seed) % 4 ? scramble(~seed) : 0);
}

static void integer_input(const problem *p, int rank, int64_t index, void *element)
{
    (void)p;
    memcpy(element, &(__uint128_t){integer(rank, index)}, sizeof(__uint128_t));
}

static void integer_result(const problem *p, int ranks, int64_t index, void *element)
{
    __uint128_t a = integer(0, index);
    for (int rank = 1; rank < ranks; rank++) {
        __uint128_t b = integer(rank, index);
        bool less = p->type == GW_I128 ? (__int128_t)a < (__int128_t)b : a < b;
        const __uint128_t by_operator[] = {a + b,  a * b,    less ? a : b, less ? b : a, a && b,
                                           a || b, !a != !b, a & b,        a | b,        a ^ b};
        a = by_operator[p->op - GW_SUM];
    }
    memcpy(element, &a, sizeof a);
}

static void each_problem(void (*solve)(problem p))
{
    enum { COUNT = 7 * DOZEN };
    for (gw_type type = GW_LONG_DOUBLE; type <= GW_F128; type++)
        for (gw_op op = GW_SUM; op <= GW_MAX; op++)
            solve((problem){type, op, COUNT, real_input, .result = real_result});
    for (gw_type type = GW_LONG_DOUBLE_COMPLEX; type <= GW_C128; type++)
        for (gw_op op = GW_SUM; op <= GW_PROD; op++)
            solve((problem){type, op, COUNT, complex_input, .result = complex_result});
    for (gw_type type = GW_I128; type <= GW_U128; type++)
        for (gw_op op = GW_SUM; op <= GW_BXOR; op++)
            solve((problem){type, op, COUNT, integer_input, .result = integer_result});
}

static void in_every_mode(problem p)
{
    solve_every_way(p, PERSISTENT_ENQUEUED, false);
}

UNIT(every_operator_takes_the_wide_types_in_every_mode)
{
    each_problem(in_every_mode);
}

static gw_comm on_heap;

static void with_the_heap_protocol(problem p)
{
    p.comm = on_heap;
    p.kind = p.op % 2 ? ALLREDUCE : REDUCE_SCATTER;
    p.memory = usual_memory;
    p.layout = p.op % 3 ? CONTIGUOUS : UNALIGNED;
    MUST(attempt(&p));
    CHECK_TEXT(query("protocol"), "heap");
    p.mode = ENQUEUED;
    MUST(attempt(&p));
}

UNIT(heap_protocol_folds_them_on_the_host)
{
    on_heap = settled_comm("heap", NULL);
    each_problem(with_the_heap_protocol);
    MUST(gw_release(on_heap));
}

static void special_input(const problem *p, int rank, int64_t index, void *element)
{
    bool odd_one = rank == 1;
    store(p->type,
          index % 3 == 0 && odd_one     ? -NAN
          : (index % 3 == 1) == odd_one ? -0.0
                                        : 0.0,
          element);
}

static void special_result(const problem *p, int ranks, int64_t index, void *element)
{
    if (ranks == 1)
        special_input(p, 0, index, element);
    else
        store(p->type, index % 3 == 0 ? NAN : p->op == GW_MIN ? -0.0 : 0.0, element);
}

UNIT(wide_min_and_max_give_one_nan_and_order_the_zeros)
{
    for (gw_type type = GW_LONG_DOUBLE; type <= GW_F128; type++)
        for (gw_op op = GW_MIN; op <= GW_MAX; op++)
            solve_every_way((problem){type, op, DOZEN, special_input, .result = special_result},
                            NONBLOCKING, true);
}

UNIT(wide_types_of_one_size_are_told_apart)
{
    quad values[2] = {0};
    gw_view send = host_view(&values[0], GW_F128, 1);
    gw_view recv = host_view(&values[1], GW_LONG_DOUBLE, 1);
    CHECK_FAILS(gw_allreduce(&send, &recv, GW_SUM, WORLD, READY), GW_ERR_MISMATCH, "f128",
                "long_double");
    CHECK_FAILS(gw_allreduce(&send, &send, GW_BOR, WORLD, READY), GW_ERR_MISMATCH, "bor", "f128");
}
