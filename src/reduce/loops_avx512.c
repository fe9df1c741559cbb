/* Built only for x86-64, with AVX-512 F, BW, DQ and VL. */
#include <immintrin.h>

#define F16_LANES 16

static inline void widen_f16_lanes(float *out, const unsigned short *in)
{
    _mm512_storeu_ps(out, _mm512_cvtph_ps(_mm256_loadu_si256((const void *)in)));
}

static inline void narrow_f16_lanes(unsigned short *out, const float *in)
{
    _mm256_storeu_si256((void *)out,
                        _mm512_cvtps_ph(_mm512_loadu_ps(in), _MM_FROUND_TO_NEAREST_INT));
}

#define LOOPS      loops_avx512
#define LOOPS_NAME "avx512"
#include "reduce/loops_body.h"
