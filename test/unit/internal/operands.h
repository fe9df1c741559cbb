/* Awkward operands for every type, and each operator applied to them one element at a time. */
#ifndef TEST_INTERNAL_OPERANDS_H
#define TEST_INTERNAL_OPERANDS_H

#include "reduce/operator.h"

struct row_facts {
    const char *name;
    enum scalar_row row;
    enum builtin op;
    gw_type type;
    void (*scalar)(void *out, const void *a, const void *b, int64_t count);
};

extern const struct row_facts rows[];
extern const int row_count;

/** Seeded values: ties, zeros of both signs, NaNs, infinities, subnormals, and any bits at all. */
void operands_fill(gw_type type, void *data, int64_t count);

/** Whether the bits are equal, but for the padding of pairs. */
bool operands_equal(gw_type type, const void *a, const void *b, int64_t count);

#endif
