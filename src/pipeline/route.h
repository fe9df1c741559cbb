/* Choosing how each side of a call reaches MPI. Each rank chooses alone. */
#ifndef GW_PIPELINE_ROUTE_H
#define GW_PIPELINE_ROUTE_H

#include "pipeline/protocol.h"

struct route {
    char *wire; /* what MPI is given; where that is scratch, workspace.h finds it */
    const char *reason;
    gw_route kind;
    bool on_gpu, on_host; /* where the side's pieces are; a list of views may have both */
    bool as_vector;       /* direct though strided: MPI gets a datatype for the one axis */
    uint8_t mailed;       /* an `enum mailed`. If all messages are, there is no wire */
};

static inline bool route_wire_on_gpu(const struct route *route)
{
    return route->on_gpu && route->kind != GW_ROUTE_STAGED && route->mailed != MAILED_ALL;
}

static inline bool route_uses_scratch(const struct route *route)
{
    return route->kind >= GW_ROUTE_PACKED;
}

/* Whether the GPU has to move the side's pieces to or from the wire. */
static inline bool route_uses_gpu(const struct route *route)
{
    return route_uses_scratch(route) && route->on_gpu;
}

/* `must_stage` is null, or why MPI may not have GPU memory now, whatever the settings say. */
gw_status routes_choose(const struct call *call, const char *must_stage,
                        struct route routes[SIDES]);

/* Why it is quicker to stage this call's device memory than to let MPI have it, or null. */
const char *route_bounces(const struct call *call);

/* Whether a reduction must have separate wires, though in place it could do with one. */
bool route_needs_two_wires(const struct call *call);

/* What a small contiguous view gets in an ordinary blocking call; false if it is refused. */
bool route_usual(enum call_class class, gw_memory memory, struct route *route);

/* What this thread's last call chose. The protocol is null before the first. */
extern _Thread_local struct choice {
    gw_route routes[SIDES];
    const struct protocol *protocol;
    const char *reasons[SIDES];
} last_choice;

void routes_log(const struct call *call, const struct route routes[SIDES]);

static inline void routes_report(const struct call *call, const struct route routes[SIDES])
{
    last_choice = (struct choice){{routes[SEND].kind, routes[RECV].kind},
                                  call->protocol,
                                  {routes[SEND].reason, routes[RECV].reason}};
    if (UNLIKELY(settings.log))
        routes_log(call, routes);
}

const char *route_name(gw_route route);

#endif
