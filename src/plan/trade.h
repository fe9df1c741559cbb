/* While a plan is made: a record for each of some peers, and one from each in return. */
#ifndef GW_PLAN_TRADE_H
#define GW_PLAN_TRADE_H

#include "object/communicator.h"

struct traders {
    struct communicator *channel;
    int32_t tag; /* below FIRST_OWN_TAG. One plan's trades may share it, as they come in order */
    int32_t count;
    const int32_t *ranks; /* on the channel */
};

/* `mine` and `theirs` are arrays with a record of `bytes` for each trader. */
gw_status trade(const struct traders *traders, const void *mine, void *theirs, int64_t bytes);

#endif
