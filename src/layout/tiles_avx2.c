/* Built only for x86-64, with AVX2. */
#include "base/status.h"

#include <immintrin.h>

#define LANES 2
typedef __m256i vector;

ALWAYS_INLINE vector load(const char *from, int64_t apart)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const void *)from)),
                                   _mm_loadu_si128((const void *)(from + apart)), 1);
}

ALWAYS_INLINE void stream(char *to, vector value)
{
    _mm256_stream_si256((void *)to, value);
}

ALWAYS_INLINE vector zip(vector a, vector b, int size, bool high)
{
#define ZIP(bits) (high ? _mm256_unpackhi_epi##bits(a, b) : _mm256_unpacklo_epi##bits(a, b))
    return size == 1 ? ZIP(8) : size == 2 ? ZIP(16) : size == 4 ? ZIP(32) : ZIP(64);
}

#define TILES tiles_avx2
#include "layout/tiles_body.h"
