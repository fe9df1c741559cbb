/* The built-in operators, and which types each fits. */
#ifndef GW_REDUCE_OPERATOR_H
#define GW_REDUCE_OPERATOR_H

#include "reduce/type.h"

/* In the order of the handles GW_SUM to GW_BXOR. */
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
    OP_COUNT
};

/* The operator that `handle` names, or OP_NONE. */
enum builtin operator_of(gw_op handle);

/* Check `handle` against `type`. On bool every operator becomes the logical one that it equals. */
gw_status operator_resolve(gw_op handle, gw_type type, enum builtin *op);

/*
 * A function with the signature of MPI_User_function that applies `op` to integers of `type`, for
 * the MPIs whose own operator is wrong. Null for pairs that no MPI is known to get wrong.
 */
typedef void operator_function(void *in, void *inout, int *count, void *datatype);
operator_function *operator_loop(enum builtin op, gw_type type);

#endif
