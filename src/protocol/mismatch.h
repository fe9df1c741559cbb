/* Putting into words why a merged signature objects. Both return the failure. */
#ifndef GW_PROTOCOL_MISMATCH_H
#define GW_PROTOCOL_MISMATCH_H

#include "call/signature.h"

/* Local, and so only in outline. */
gw_status mismatch_summarize(const struct signature *all);

/* For a blocking call, in which all ranks now are: ask them for their values and messages. */
gw_status mismatch_explain(struct communicator *comm, const struct call *call,
                           const struct signature *own, const struct signature *all);

#endif
