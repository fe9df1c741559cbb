/* The most that a thread of a kernel moves at a time. Compiled as C and as HIP. */
#ifndef GW_DEVICE_WORD_H
#define GW_DEVICE_WORD_H

#define WIDEST_WORD 16

#ifdef __cplusplus
struct alignas(WIDEST_WORD) Word16 {
    unsigned long long low, high;
};
#endif

#endif
