/* Moving a call's views from some arrays to others of the same shape. */
#ifndef GW_CALL_REBIND_H
#define GW_CALL_REBIND_H

#include "call/call.h"

/* What lies within `from[i]` moves to the same place in `to[i]`. A failure changes nothing. */
gw_status rebind(struct call *call, const struct operand *from, const struct operand *to,
                 int32_t count);

#endif
