/* Built only for x86-64, with AVX2 and F16C. */
#include <immintrin.h>

#define F16_LANES 8

static inline void widen_f16_lanes(float *out, const unsigned short *in)
{
    _mm256_storeu_ps(out, _mm256_cvtph_ps(_mm_loadu_si128((const void *)in)));
}

static inline void narrow_f16_lanes(unsigned short *out, const float *in)
{
    _mm_storeu_si128((void *)out, _mm256_cvtps_ph(_mm256_loadu_ps(in), _MM_FROUND_TO_NEAREST_INT));
}

#define LOOPS      loops_avx2
#define LOOPS_NAME "avx2"
#include "reduce/loops_body.h"
