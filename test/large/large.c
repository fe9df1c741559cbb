#include "large.h"

team team_new(int32_t size, const char *protocol, const char *chunk)
{
    team t = {GW_NULL, size};
    int32_t nothing = 0;
    gw_view view = host_view(&nothing, GW_I32, 1);
    MUST(gw_configure("route", protocol));
    MUST(gw_configure("chunk", chunk));
    MUST(gw_comm_split(WORLD, world_rank < size ? 0 : GW_UNDEFINED, world_rank, &t.comm));
    if (t.comm != GW_NULL)
        MUST(gw_bcast(&view, 0, t.comm, READY));
    MUST(gw_configure("route", NULL));
    MUST(gw_configure("chunk", NULL));
    return t;
}

void team_free(team t)
{
    if (t.comm != GW_NULL)
        MUST(gw_release(t.comm));
}
