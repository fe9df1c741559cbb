#include "engine/reduction.h"

#include "mpi/awareness.h"
#include "mpi/library.h"

#include <pthread.h>

bool reduction_is_ours(enum builtin op, gw_type type)
{
    return operator_loop(op, type) &&
           (op == OP_SUM ? mpi_faults.saturating_sums : mpi_faults.signed_min_max);
}

gw_status reduction_native(enum builtin op, gw_type type, mpi_handle *native)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static mpi_handle made[OP_COUNT][TYPE_COUNT];
    if (!reduction_is_ours(op, type)) {
        *native = mpi->builtin_op(GW_SUM + (gw_op)(op - OP_SUM));
        return GW_OK;
    }
    pthread_mutex_lock(&lock);
    gw_status status = made[op][type]
                           ? GW_OK
                           : mpi_check(mpi->op_create(operator_loop(op, type), &made[op][type]));
    *native = made[op][type];
    pthread_mutex_unlock(&lock);
    return status;
}
