/* Choosing how each side of a call reaches MPI. Each rank chooses alone. */
#ifndef GW_ENGINE_ROUTE_H
#define GW_ENGINE_ROUTE_H

#include "engine/call.h"

struct route {
    gw_route kind;
    bool on_gpu, on_host; /* where the side's pieces are; a list of views may have both */
    const char *reason;
    bool as_vector; /* direct though strided: MPI gets a datatype for the one axis */
};

static inline bool route_wire_on_gpu(const struct route *route)
{
    return route->on_gpu && route->kind != GW_ROUTE_STAGED;
}

/*
 * Choose for `pieces`, which are all of one side of `call` or a chunk of it. `must_stage` is null,
 * or the reason why MPI may not have GPU memory now, whatever the settings say.
 */
gw_status route_choose(const struct call *call, enum side side, const struct pieces *pieces,
                       const char *must_stage, struct route *route);

/* Why it is quicker to stage this call's device memory than to let MPI have it, or null. */
const char *route_bounces(const struct call *call);

/* What a small contiguous view gets in an ordinary blocking call. Returns false if it is refused.
 */
bool route_usual(enum call_class class, gw_memory memory, struct route *route);

/* Choose for both sides of a put or a get. */
void route_copy(const struct call *call, struct route *send, struct route *recv);

/* The address that MPI gets on the direct route, or null if the pieces have none. */
char *route_direct_address(const struct call *call, enum side side, const struct pieces *pieces);

/* Remember the routes for gw_route_last, and log them if that is asked for. */
void route_report(const struct call *call, enum side side, const struct route *route);
gw_route route_last(enum side side);
gw_protocol route_last_protocol(void);
const char *route_name(gw_route route);

/* The same for a bare call, for which a function call would count. */
extern _Thread_local struct choice {
    gw_route routes[SIDES];
    gw_protocol protocol;
} route_last_choice;

static inline void route_report_direct(bool sends, bool receives)
{
    route_last_choice = (struct choice){
        {sends ? GW_ROUTE_DIRECT : GW_ROUTE_NONE, receives ? GW_ROUTE_DIRECT : GW_ROUTE_NONE},
        GW_PROTOCOL_MPI};
}

#endif
