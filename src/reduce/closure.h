/* MPI passes an operator no context, so each gets a C function of its own, made by libffi. */
#ifndef GW_REDUCE_CLOSURE_H
#define GW_REDUCE_CLOSURE_H

#include "base/status.h"

/* The signature of MPI_User_function, whatever the MPI. */
typedef void mpi_function(void *in, void *inout, int *count, void *datatype);
typedef void closure_body(void *in, void *inout, int64_t count, void *data);

struct closure;

/* `*function` calls `body` with `data`, until the closure is freed. */
gw_status closure_create(closure_body *body, void *data, struct closure **closure,
                         mpi_function **function);
void closure_free(struct closure *closure);

#endif
