/*
 * One set of loops, for the compiler to vectorise. Each loops_*.c includes this under its own
 * flags, after defining LOOPS and LOOPS_NAME, and F16_LANES or BF16_LANES with two functions each
 * if it has better ones.
 */
#include "reduce/loops.h"
#include "reduce/wide.h"

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */
#define COMBINE(OP, op, T, t)                                                                      \
    static void loop_##op##_##t(void *out, const void *a, const void *b, int64_t count)            \
    {                                                                                              \
        INDEPENDENT for (int64_t i = 0; i < count; i++)((t_##t *)out)[i] =                         \
            op##_##t(((const t_##t *)a)[i], ((const t_##t *)b)[i]);                                \
    }

HOST_ROWS(COMBINE)

#ifndef F16_LANES
#define F16_LANES             0
#define widen_f16_lanes(...)  (void)0
#define narrow_f16_lanes(...) (void)0
#endif
#ifndef BF16_LANES
#define BF16_LANES             0
#define widen_bf16_lanes(...)  (void)0
#define narrow_bf16_lanes(...) (void)0
#endif

#define CONVERT(name, lanes, from, to)                                                             \
    static void loop_##name(void *restrict out, const void *restrict in, int64_t count)            \
    {                                                                                              \
        int64_t i = 0;                                                                             \
        for (; (lanes) > 0 && i + (lanes) <= count; i += (lanes))                                  \
            name##_lanes((t_##to *)out + i, (const t_##from *)in + i);                             \
        for (; i < count; i++)                                                                     \
            ((t_##to *)out)[i] = name(((const t_##from *)in)[i]);                                  \
    }

CONVERT(widen_f16, F16_LANES, u16, f32)
CONVERT(narrow_f16, F16_LANES, f32, u16)
CONVERT(widen_bf16, BF16_LANES, u16, f32)
CONVERT(narrow_bf16, BF16_LANES, f32, u16)

#define ENTRY(OP, op, T, t) [ROW_##OP##_##T] = loop_##op##_##t,
/* NOLINTEND(bugprone-macro-parentheses) */

const struct loops LOOPS = {
    .name = LOOPS_NAME,
    .combine = {HOST_ROWS(ENTRY)},
    .widen = {[HALF_F16] = loop_widen_f16, [HALF_BF16] = loop_widen_bf16},
    .narrow = {[HALF_F16] = loop_narrow_f16, [HALF_BF16] = loop_narrow_bf16},
};
