/* How the two sides of a call may share memory: entirely, which means in place, or not at all. */
#ifndef GW_CALL_ALIASING_H
#define GW_CALL_ALIASING_H

#include "call/call.h"

bool aliasing_same_operands(const struct call *call);
gw_status aliasing_check_any(struct call *call);

/* Whether both sides have the same operands, and are not empty. */
static inline bool aliasing_in_place(const struct call *call)
{
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    return send->operand_count == recv->operand_count &&
           (send->operand_count != 1 ||
            send->operands->layout.origin == recv->operands->layout.origin) &&
           aliasing_same_operands(call);
}

/* Once the pieces are made: fail if a byte would be written twice, or both read and written. */
static inline gw_status aliasing_check(struct call *call)
{
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    if (recv->pieces.bytes == 0)
        return GW_OK;
    bool one_run =
        recv->operand_count == 1 && recv->pieces.count == 1 && recv->operands->layout.axes == 0;
    bool clear = send->operand_count == 0 || call->in_place ||
                 (send->operand_count == 1 &&
                  layouts_lie_apart(&send->operands->layout, &recv->operands->layout));
    return one_run && clear ? GW_OK : aliasing_check_any(call);
}

#endif
