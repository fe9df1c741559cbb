/* Element types and operators: their values, and the plain arithmetic that results are held to. */
#ifndef MATRIX_ELEMENTS_H
#define MATRIX_ELEMENTS_H

#include <gangway.h>
#include <stdbool.h>

enum { MAX_ELEMENT_BYTES = 72 };

typedef enum type_class {
    SIGNED = 1,
    UNSIGNED = 2,
    REAL = 4,
    COMPLEX = 8,
    BOOLEAN = 16,
    OPAQUE = 32,
    HALF = 64,
    PAIR = 128
} type_class;

typedef struct element_type {
    const char *name;
    gw_type type;
    type_class class;
} element_type;

typedef struct reduction {
    const char *name;
    gw_op op;                                           /* GW_NULL for a user operator */
    uint8_t (*on_bytes)(uint8_t lower, uint8_t higher); /* what a user operator does to each byte */
    int classes;                                        /* of the types that it fits */
    int32_t flags;
} reduction;

extern const element_type element_types[];
extern const int element_type_count;
extern const reduction reductions[];
extern const int reduction_count;

/**
 * Write the value that `key` stands for. Reducing such values with `op` is exact in any order; for
 * 16-bit floats that is in f32, unless the protocol `rounds_each_step`.
 */
void element_make(const element_type *type, gw_op op, bool rounds_each_step, uint64_t key,
                  void *element);

/** Reduce `count` elements, which follow each other at `terms`, from the first to the last. */
void element_reduce(const element_type *type, const reduction *how, const unsigned char *terms,
                    int count, void *result);

#endif
