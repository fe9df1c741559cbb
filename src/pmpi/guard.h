/*
 * Some MPIs write all of a message that is too long, if the receive is contiguous, as a wire is.
 * They get the wire twice, one copy on top of the other, and the status shows such a message.
 */
#ifndef GW_PMPI_GUARD_H
#define GW_PMPI_GUARD_H

#include "pmpi/call.h"

/* For a receive whose arguments describe a wire on the host. */
int guard_receive(struct call *call);

/* A replacement would send the wire twice too, so it is made as an exchange from a copy. */
int guard_exchange(struct call *call);

/* Once MPI has been given the call. */
static inline void guard_posted(struct call *call)
{
    if (call->owns_guard)
        NATIVE(Type_free)(&call->sides[RECV].type);
}

#endif
