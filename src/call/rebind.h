/* Moving a call's views from some arrays to others of the same shape. */
#ifndef GW_CALL_REBIND_H
#define GW_CALL_REBIND_H

#include "call/call.h"

/*
 * What lies within array i of the send side of `holder` moves to the same place in that of its
 * other side. A failure changes nothing.
 */
gw_status rebind(struct call *call, struct call *holder);

#endif
