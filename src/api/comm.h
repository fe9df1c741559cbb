/* What the entry points for communicators and grids share. */
#ifndef GW_API_COMM_H
#define GW_API_COMM_H

#include "api/api.h"
#include "object/communicator.h"

/*
 * The body of an entry point that works on one communicator: evaluate `work`, in which `on` is the
 * communicator of `handle`, with MPI's errors returned, and return the result.
 */
#define RETURN_ON(handle, work)                                                                    \
    WATCH(__func__);                                                                               \
    struct communicator *on = NULL;                                                                \
    gw_status status = comm_enter(handle, &on);                                                    \
    if (status == GW_OK) {                                                                         \
        status = (work);                                                                           \
        comm_leave(on);                                                                            \
    }                                                                                              \
    return RESULT(status)

gw_status comm_enter(gw_comm handle, struct communicator **communicator);
void comm_leave(struct communicator *communicator);

/* Round the making of a communicator. `checked` is from its arguments, and `code` from MPI. */
gw_status comm_prepare(struct communicator *on, gw_status checked, gw_comm *result);
gw_status comm_finish(struct communicator *on, int code, const mpi_handle *native, gw_comm *result);

#endif
