/* What the libFuzzer targets share. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition), abort()))

typedef struct input {
    const uint8_t *data;
    size_t left;
} input;

/** Zeros follow the end. */
static inline uint8_t take_byte(input *in)
{
    return in->left > 0 ? (in->left--, *in->data++) : 0;
}

/** Usually one byte, and otherwise eight, or a number next to a power of two. */
static inline int64_t take_number(input *in)
{
    uint64_t number = take_byte(in);
    if (number < 0xf0)
        return number < 0xc0 ? (int64_t)number : 0xbf - (int64_t)number;
    if (number < 0xff) {
        uint64_t near = (UINT64_C(1) << take_byte(in) % 64) + number % 3 - 1;
        return (int64_t)(number & 8 ? -near : near);
    }
    for (int i = 0; i < 8; i++)
        number = number << 8 | take_byte(in);
    return (int64_t)number;
}

#endif
