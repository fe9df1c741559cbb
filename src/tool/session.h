/* Starting Gangway as a program would, and living to tell if that fails. */
#ifndef GW_TOOL_SESSION_H
#define GW_TOOL_SESSION_H

#include "tool/tool.h"

enum { FACT_TEXT = 2048 };

struct session {
    bool running;
    gw_status status; /* if not, why */
    char failure[FACT_TEXT];
    int32_t rank, ranks;
};

extern struct session session;

/* Choose this rank's GPU and start MPI. If MPI doesn't start, it returns on one rank of a node. */
void session_open(void);
void session_close(void);

/* The answer of gw_query, for the caller to free, or null if it fails. */
char *session_ask(const char *key);

/* The route of a contiguous view as the settings now stand: GW_ROUTE_NONE if it is refused. */
gw_route session_route(enum call_class class, gw_memory memory, char reason[FACT_TEXT]);

/* A view that is known to be host memory, and so works whatever is wrong with the GPU runtime. */
gw_view session_view(void *base, gw_type type, int64_t count);

/* Collective. Replace each value by its largest on any rank. */
void session_agree(void *values, gw_type type, int64_t count);

/* Collective. A communicator whose calls go by `route`, or if that is null by GANGWAY_ROUTE. */
gw_comm session_communicator(const char *route);

#endif
