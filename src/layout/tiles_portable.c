/* The compiler's own vectors, which become SSE2 on x86-64 and NEON on aarch64. */
#include "base/status.h"

#include <string.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

#define LANES 1
typedef uint8_t vector __attribute__((vector_size(16)));

ALWAYS_INLINE vector load(const char *from, int64_t apart)
{
    vector loaded;
    (void)apart;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

ALWAYS_INLINE void stream(char *to, vector value)
{
#ifdef __x86_64__
    _mm_stream_si128((void *)to, (__m128i)value);
#else
    memcpy(to, &value, sizeof value);
#endif
}

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})
#endif

/* Which byte of a and b goes to byte `i`, where the halves begin at byte `half`. */
#define BYTE(i, size, half)                                                                        \
    ((half) + (i) / (2 * (size)) * (size) + (i) % (size) + (i) / (size) % 2 * 16)
#define FOUR(i, ...)                                                                               \
    BYTE(i, __VA_ARGS__), BYTE((i) + 1, __VA_ARGS__), BYTE((i) + 2, __VA_ARGS__),                  \
        BYTE((i) + 3, __VA_ARGS__)
#define HALF(...)                                                                                  \
    SHUFFLE(a, b, FOUR(0, __VA_ARGS__), FOUR(4, __VA_ARGS__), FOUR(8, __VA_ARGS__),                \
            FOUR(12, __VA_ARGS__))

ALWAYS_INLINE vector zip(vector a, vector b, int size, bool high)
{
#define ZIP(bytes) (high ? HALF(bytes, 8) : HALF(bytes, 0))
    return size == 1 ? ZIP(1) : size == 2 ? ZIP(2) : size == 4 ? ZIP(4) : ZIP(8);
}

#define TILES tiles_portable
#include "layout/tiles_body.h"
