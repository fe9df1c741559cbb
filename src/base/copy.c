#include "base/copy.h"

#include "base/status.h"

#include <string.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

/* Arm's cores notice a run of whole lines by themselves. */
ALWAYS_INLINE void copy_line(char *to, const char *from, bool past_caches)
{
#ifdef __x86_64__
    if (past_caches) {
#pragma GCC unroll 4
        for (int i = 0; i < CACHE_LINE; i += 16)
            _mm_stream_si128((void *)(to + i), _mm_loadu_si128((const void *)(from + i)));
        return;
    }
#endif
    (void)past_caches;
    memcpy(to, from, CACHE_LINE);
}

/* `in` is null for a plain copy. */
ALWAYS_INLINE void relay(char *restrict out, char *restrict slot, const char *restrict in,
                         int64_t bytes, bool past_caches)
{
    int64_t head = past_caches ? MIN((int64_t)(-(uintptr_t)out % CACHE_LINE), bytes) : 0;
    int64_t at = head;
    for (; at + CACHE_LINE <= bytes; at += CACHE_LINE) {
        copy_line(out + at, slot + at, past_caches);
        if (in)
            copy_line(slot + at, in + at, false);
    }
    const int64_t ends[2][2] = {{0, head}, {at, bytes - at}};
    for (int i = 0; i < 2; i++) {
        memcpy(out + ends[i][0], slot + ends[i][0], (size_t)ends[i][1]);
        if (in)
            memcpy(slot + ends[i][0], in + ends[i][0], (size_t)ends[i][1]);
    }
}

void copy_past_caches(char *to, const char *from, int64_t bytes)
{
    relay(to, (char *)from, NULL, bytes, true);
}

void copy_relay(char *out, char *slot, const char *in, int64_t bytes, bool past_caches)
{
    if (past_caches)
        relay(out, slot, in, bytes, true);
    else
        relay(out, slot, in, bytes, false);
}

void copy_settle(void)
{
#ifdef __x86_64__
    _mm_sfence();
#endif
}
