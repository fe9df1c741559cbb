#include "reduce/loops.h"

#include "base/settings.h"

const struct loops *loops_best(void)
{
#ifdef __x86_64__
    /* Every processor with AVX2 has F16C. */
    if (settings.simd >= SIMD_AVX512 && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return &loops_avx512;
    if (settings.simd >= SIMD_AVX2 && __builtin_cpu_supports("avx2"))
        return &loops_avx2;
#endif
    return &loops_portable;
}
