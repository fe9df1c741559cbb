/* Numbers as elements of each type, by plain arithmetic on doubles. */
#ifndef TEST_NUMBERS_H
#define TEST_NUMBERS_H

#include <gangway.h>

/** Store `value` as an i32, an i64 or a real type. Real types round to nearest, ties to even. */
void number_store(gw_type type, double value, void *element);
double number_load(gw_type type, const void *element);

/** The members of a value-index pair. The index lies half-way into it. */
typedef struct pair_members {
    gw_type value, index;
} pair_members;
pair_members members_of(gw_type pair);

typedef struct located {
    double value;
    int64_t index;
} located;

/** Leaves the padding as it is. */
void pair_store(gw_type pair, located what, void *element);
located pair_load(gw_type pair, const void *element);

#endif
