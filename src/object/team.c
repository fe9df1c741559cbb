#include "object/team.h"

#include "object/tags.h"

#include <stdlib.h>

gw_status team_need(struct communicator *comm)
{
    if (comm->team)
        return GW_OK;
    struct team *fresh = calloc(1, sizeof *fresh);
    gw_status status = group_share_failure(communicator_group(comm),
                                           fresh ? GW_OK : fail(GW_ERR_NO_MEMORY, "out of memory"));
    if (status == GW_OK)
        comm->team = fresh;
    else
        free(fresh);
    return status;
}

gw_status team_need_node(struct communicator *comm)
{
    TRY(team_need(comm));
    if (!comm->team->has_node)
        TRY(node_open(communicator_group(comm), &comm->team->node));
    comm->team->has_node = true;
    return GW_OK;
}

gw_status team_stream(struct team *team, int32_t device, gw_stream *stream)
{
    if (team->stream && team->stream_device != device) {
        TRY(gpu->stream_destroy(team->stream));
        team->stream = NULL;
    }
    if (!team->stream)
        TRY(gpu->stream_create(true, &team->stream));
    team->stream_device = device;
    *stream = team->stream;
    return GW_OK;
}

void team_close(struct team *team)
{
    if (!team)
        return;
    sequence_close(&team->sequence);
    if (team->stream)
        gpu->stream_destroy(team->stream);
    if (team->on_gpu)
        heap_retire(team->on_gpu);
    if (team->host)
        heap_retire(team->host);
    if (team->has_node)
        node_close(&team->node);
    tag_give(team->own_tag);
    free(team->addresses);
    free(team);
}
