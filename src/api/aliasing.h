/* How the two sides of a call may share memory: entirely, which means in place, or not at all. */
#ifndef GW_API_ALIASING_H
#define GW_API_ALIASING_H

#include "engine/call.h"

/* Whether both sides have the same operands, and are not empty. */
bool aliasing_in_place(const struct call *call);

/* Once the pieces are made: fail if a byte would be written twice, or both read and written. */
gw_status aliasing_check(struct call *call);

#endif
