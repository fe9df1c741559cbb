/* Operators that the host defines. */
#ifndef GW_OBJECT_USER_OPERATOR_H
#define GW_OBJECT_USER_OPERATOR_H

#include "mpi/module.h"
#include "object/buffer.h"
#include "reduce/closure.h"
#include "reduce/operator.h"

struct user_operator {
    struct slot slot;
    struct user_function user;
    bool any_thread;
    _Atomic uint64_t failures; /* of its function, in this process */

    mpi_handle native; /* works on frames: see reduce/frame.h */
    struct closure *closure;
    gw_buffer owner; /* empty; it is there to hand the token back */
    struct inbox_link link;
};

extern struct handle_table user_operator_table;

/* Both are for use within MPI, on any communicator. */
gw_status user_operator_create(struct user_function user, int32_t flags, uint64_t owner,
                               gw_owner_callback callback, gw_op *handle);

/* Free what has been released, which a finalizer could not. */
void user_operators_sweep(void);

#endif
