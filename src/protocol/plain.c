/* The plain protocol: the caller hands MPI the wires itself, once the transfer is posted. */
#include "protocol/plain.h"

static gw_status post(struct transfer *transfer)
{
    (void)transfer;
    return GW_OK;
}

void protocol_choose_plain(struct call *call)
{
    static const struct protocol protocol_plain = {.name = "plain", .post = post};
    call->protocol = &protocol_plain;
}

/* The reasons are the library's own texts, of which there are far fewer. */
#define MOST_USAGES 128

static struct {
    const char *_Atomic reason;
    _Atomic int64_t sides, bytes;
} usages[GW_ROUTE_STAGED + 1][MOST_USAGES];

void plain_count(const struct route *route, int64_t bytes)
{
    for (int32_t i = 0; route->kind != GW_ROUTE_NONE && i < MOST_USAGES; i++) {
        const char *seen = usages[route->kind][i].reason;
        if (!seen &&
            atomic_compare_exchange_strong(&usages[route->kind][i].reason, &seen, route->reason))
            seen = route->reason;
        if (seen == route->reason) {
            usages[route->kind][i].sides++;
            usages[route->kind][i].bytes += bytes;
            return;
        }
    }
}

struct plain_usage plain_usage(int32_t index)
{
    for (gw_route route = GW_ROUTE_DIRECT; route <= GW_ROUTE_STAGED; route++)
        for (int32_t i = 0; i < MOST_USAGES && usages[route][i].reason; i++)
            if (index-- == 0)
                return (struct plain_usage){route, usages[route][i].reason, usages[route][i].sides,
                                            usages[route][i].bytes};
    return (struct plain_usage){GW_ROUTE_NONE, "", 0, 0};
}
