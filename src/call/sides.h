/* From a gw_side, which is a list of views, blocks or items, to one side of a call. */
#ifndef GW_CALL_SIDES_H
#define GW_CALL_SIDES_H

#include "call/call.h"

/*
 * `given` may be null, which leaves the side empty. It is `displaced` if MPI could take its pieces
 * where they are, provided that its first operand is contiguous.
 */
gw_status side_describe(struct call *call, enum side side, const gw_side *given,
                        const char *argument, bool *displaced);

/* All of gw_pack, whose `side` is SEND, or of gw_unpack. */
gw_status side_describe_copy(struct call *call, enum side side, const gw_side *given,
                             const gw_view *packed);

#endif
