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

#define BF16_LANES 16

static inline void widen_bf16_lanes(float *out, const unsigned short *in)
{
    __m256i halves = _mm256_permute4x64_epi64(_mm256_loadu_si256((const void *)in), 0xd8);
    _mm256_storeu_si256((void *)out, _mm256_unpacklo_epi16(_mm256_setzero_si256(), halves));
    _mm256_storeu_si256((void *)(out + 8), _mm256_unpackhi_epi16(_mm256_setzero_si256(), halves));
}

static inline __m256i round_bf16(const float *in)
{
    __m256 value = _mm256_loadu_ps(in);
    __m256i bits = _mm256_castps_si256(value);
    __m256i odd = _mm256_and_si256(_mm256_srli_epi32(bits, 16), _mm256_set1_epi32(1));
    __m256i rounded = _mm256_add_epi32(_mm256_add_epi32(bits, _mm256_set1_epi32(0x7fff)), odd);
    __m256i quiet = _mm256_or_si256(bits, _mm256_set1_epi32(0x400000));
    __m256i is_nan = _mm256_castps_si256(_mm256_cmp_ps(value, value, _CMP_UNORD_Q));
    return _mm256_srli_epi32(_mm256_blendv_epi8(rounded, quiet, is_nan), 16);
}

static inline void narrow_bf16_lanes(unsigned short *out, const float *in)
{
    __m256i packed = _mm256_packus_epi32(round_bf16(in), round_bf16(in + 8));
    _mm256_storeu_si256((void *)out, _mm256_permute4x64_epi64(packed, 0xd8));
}

#define LOOPS      loops_avx2
#define LOOPS_NAME "avx2"
#include "reduce/loops_body.h"
