#include "base/fetch.h"
#include "reduce/loops.h"
#include "reduce/scatter.h"
#include "reduce/wide.h"

#include <string.h>

/* From this many bytes in a run, the vector loops are worth a call. */
#define LONG_RUN 128

#define GROUP 8 /* runs in a turn of an unrolled loop */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */

typedef t_u16 t_f16;
typedef t_u16 t_bf16;

#define AS_F32(OP, op, T, t) BINARY(op, t, narrow_##t(op##_f32(widen_##t(a), widen_##t(b))))
REAL_ROWS(AS_F32, F32, f16)
REAL_ROWS(AS_F32, F32, bf16)

/* Returns false if the runs are not fit for the vector loops. */
static bool scatter_long_runs(enum scalar_row row, int64_t element, char *origin,
                              const int64_t *places, int64_t runs, int64_t width, const char *from)
{
    uint64_t bits = (uintptr_t)origin | (uintptr_t)from;
    for (int64_t i = 0; i < runs; i++)
        bits |= (uint64_t)places[i];
    if (bits % (uint64_t)MIN(element, 8) != 0)
        return false;
    combine_loop *loop = loops_best()->combine[row];
    for (int64_t i = 0; i < runs; i++)
        loop(origin + places[i], origin + places[i], from + i * width, width / element);
    return true;
}

#define LOOP(op, t, row)                                                                           \
    ALWAYS_INLINE void step_##op##_##t(char *to, const char *from)                                 \
    {                                                                                              \
        t_##t a;                                                                                   \
        t_##t b;                                                                                   \
        memcpy(&a, to, sizeof a);                                                                  \
        memcpy(&b, from, sizeof b);                                                                \
        a = op##_##t(a, b);                                                                        \
        memcpy(to, &a, sizeof a);                                                                  \
    }                                                                                              \
    static void scatter_##op##_##t(char *origin, const int64_t *places, int64_t runs,              \
                                   int64_t width, const char *from)                                \
    {                                                                                              \
        const int64_t element = sizeof(t_##t);                                                     \
        if (width == element) {                                                                    \
            for (int64_t i = 0; i < runs; i++)                                                     \
                step_##op##_##t(origin + places[i], from + i * element);                           \
        } else if ((row) == ROW_NONE || width < LONG_RUN ||                                        \
                   !scatter_long_runs(row, element, origin, places, runs, width, from)) {          \
            for (int64_t i = 0; i < runs; i++, from += width) {                                    \
                char *to = origin + places[i];                                                     \
                for (int64_t at = 0; at < width; at += element)                                    \
                    step_##op##_##t(to + at, from + at);                                           \
            }                                                                                      \
        }                                                                                          \
    }

#define WHOLE_LOOP(OP, op, T, t) LOOP(op, t, ROW_##OP##_##T)
#define HALF_LOOP(OP, op, T, t)  LOOP(op, t, ROW_NONE)
HOST_ROWS(WHOLE_LOOP)
REAL_ROWS(HALF_LOOP, F32, f16)
REAL_ROWS(HALF_LOOP, F32, bf16)

/* Sums of reals with up to three components, as meshes have, get loops for those widths. */
#define SHORT_SUMS(t)                                                                              \
    ALWAYS_INLINE void add_##t(char *to, const char *from)                                         \
    {                                                                                              \
        t_##t a;                                                                                   \
        t_##t b;                                                                                   \
        memcpy(&a, to, sizeof a);                                                                  \
        memcpy(&b, from, sizeof b);                                                                \
        b += a;                                                                                    \
        if (UNLIKELY(b != b)) /* a branch costs less than choosing the one NaN */                  \
            add_rarely(scatter_sum_##t, to, from, sizeof b);                                       \
        else                                                                                       \
            memcpy(to, &b, sizeof b);                                                              \
    }                                                                                              \
    ALWAYS_INLINE void add_runs_##t(char *origin, const int64_t *places, int64_t runs,             \
                                    int64_t width, const char *from)                               \
    {                                                                                              \
        const int64_t *end = places + runs;                                                        \
        for (; end - places >= GROUP; places += GROUP, from += GROUP * width) {                    \
            if ((end - places) * width > FETCH_AHEAD)                                              \
                fetch_ahead(from, (size_t)(GROUP * width), false);                                 \
            _Pragma("GCC unroll 8") for (int i = 0; i < GROUP; i++)                                \
            {                                                                                      \
                char *to = origin + places[i];                                                     \
                _Pragma("GCC unroll 3") for (int64_t at = 0; at < width; at += sizeof(t_##t))      \
                    add_##t(to + at, from + i * width + at);                                       \
            }                                                                                      \
        }                                                                                          \
        scatter_sum_##t(origin, places, end - places, width, from);                                \
    }                                                                                              \
    static void scatter_add_##t(char *origin, const int64_t *places, int64_t runs, int64_t width,  \
                                const char *from)                                                  \
    {                                                                                              \
        const int64_t element = sizeof(t_##t);                                                     \
        if (width == element)                                                                      \
            add_runs_##t(origin, places, runs, element, from);                                     \
        else if (width == 2 * element)                                                             \
            add_runs_##t(origin, places, runs, 2 * element, from);                                 \
        else if (width == 3 * element)                                                             \
            add_runs_##t(origin, places, runs, 3 * element, from);                                 \
        else                                                                                       \
            scatter_sum_##t(origin, places, runs, width, from);                                    \
    }

NEVER_INLINE void add_rarely(scatter_loop *loop, char *to, const char *from, int64_t element)
{
    loop(to, &(int64_t){0}, 1, element, from);
}

SHORT_SUMS(f32)
SHORT_SUMS(f64)

#define ENTRY(OP, op, T, t) [ROW_##OP##_##T] = scatter_##op##_##t,
/* NOLINTEND(bugprone-macro-parentheses) */

scatter_loop *scatter_host_loop(enum builtin op, gw_type type)
{
    static scatter_loop *const loops[HALF_FORMATS][SCALAR_ROW_COUNT] = {
        [NOT_HALF] = {HOST_ROWS(ENTRY)},
        [HALF_F16] = {REAL_ROWS(ENTRY, F32, f16)},
        [HALF_BF16] = {REAL_ROWS(ENTRY, F32, bf16)},
    };
    if (op == OP_SUM && (type == GW_F32 || type == GW_F64))
        return type == GW_F32 ? scatter_add_f32 : scatter_add_f64;
    return loops[type_half(type)][operator_row(op, type)];
}
