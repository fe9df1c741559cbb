/* The scalar operators as loops over host memory, in one set for each kind of vector unit. */
#ifndef GW_REDUCE_LOOPS_H
#define GW_REDUCE_LOOPS_H

#include "base/status.h"
#include "reduce/scalar.h"

/* out[i] = a[i] op b[i]. `out` may be `a` or `b`. All need only their elements' alignment. */
typedef void combine_loop(void *out, const void *a, const void *b, int64_t count);
typedef void convert_loop(void *out, const void *in, int64_t count);

struct loops {
    const char *name;
    combine_loop *combine[SCALAR_ROW_COUNT];
    convert_loop *widen[HALF_FORMATS], *narrow[HALF_FORMATS];
};

extern const struct loops loops_portable, loops_avx2, loops_avx512;

/* The widest set that both the processor and GANGWAY_SIMD allow. */
const struct loops *loops_best(void);

#endif
