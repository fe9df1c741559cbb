/* The plain protocol's row, and the count of the routes that its calls have taken. */
#ifndef GW_PROTOCOL_PLAIN_H
#define GW_PROTOCOL_PLAIN_H

#include "pipeline/transfer.h"

void protocol_choose_plain(struct call *call);

struct plain_usage {
    gw_route route;
    const char *reason;
    int64_t sides, bytes;
};

/* Both are thread-safe. */
void plain_count(const struct route *route, int64_t bytes);
struct plain_usage plain_usage(int32_t index);

#endif
