/* The operators, and which types each fits. */
#ifndef GW_REDUCE_OPERATOR_H
#define GW_REDUCE_OPERATOR_H

#include "reduce/type.h"

/* In the order of the handles GW_SUM to GW_MAXLOC. */
enum builtin {
    OP_NONE,
    OP_SUM,
    OP_PROD,
    OP_MIN,
    OP_MAX,
    OP_LAND,
    OP_LOR,
    OP_LXOR,
    OP_BAND,
    OP_BOR,
    OP_BXOR,
    OP_MINLOC,
    OP_MAXLOC,
    OP_COUNT,
    OP_USER = OP_COUNT
};

struct user_function {
    gw_op_function function;
    void *context;
    gw_type type;
};

/* The operator that `handle` names, or OP_NONE. */
static inline enum builtin operator_of(gw_op handle)
{
    uint64_t index = handle - GW_SUM + OP_SUM;
    return index < OP_COUNT ? (enum builtin)index : OP_NONE;
}

static inline gw_op operator_handle(enum builtin op)
{
    return GW_SUM + (gw_op)(op - OP_SUM);
}

const char *operator_name(enum builtin op);

/* Check `*op` against `type`. On bool every operator becomes the logical one that it equals. */
gw_status operator_fit(enum builtin *op, gw_type type);

/* The scalar definition that does the arithmetic for an operator that fits. */
enum scalar_row operator_row(enum builtin op, gw_type type);

#endif
