/* Mixing numbers, for checksums and names. Not for secrets. */
#ifndef GW_BASE_HASH_H
#define GW_BASE_HASH_H

#include <stdint.h>

/* The finaliser of SplitMix64, which is one to one. */
static inline uint64_t hash_word(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_word(hash_word(first + 1) + second);
}

#endif
