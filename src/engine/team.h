/*
 * What a communicator keeps for the protocols that don't go through MPI. Each part is set up when
 * it is first needed. That is collective, needs a shield, and fails alike on all ranks.
 */
#ifndef GW_ENGINE_TEAM_H
#define GW_ENGINE_TEAM_H

#include "engine/hold.h"
#include "heap/heap.h"

struct team {
    bool has_node;
    struct node node;
    int64_t heaps_made; /* by the user */

    /* The heap protocol's scratch. */
    struct heap *host, *on_gpu;
    bool host_failed; /* so the automatic choice need not try again */
    bool lacks_gpus;  /* some rank has none, or the ranks are on several nodes */

    const struct ccl_member *ccl;
    int32_t ccl_device;

    /* Queued calls run in call order, whatever their streams. */
    struct lane lane;
    gw_stream stream; /* of high priority, for those that can't use the caller's; made on
                         `stream_device` */
    int32_t stream_device;
};

gw_status team_need_node(struct communicator *comm);
gw_status team_need_host(struct communicator *comm);

/* In these, `device` may be GW_DEVICE_AUTO for the current one. */
gw_status team_need_gpu(struct communicator *comm, int32_t device);
gw_status team_need_ccl(struct communicator *comm, int32_t device);

/* The same as team_need_gpu, but where that can't apply, just set `lacks_gpus`. */
gw_status team_offer_gpu(struct communicator *comm, int32_t device);

/* Whether the hosts can meet through shared memory. The same on all ranks. */
static inline bool team_shares_memory(const struct team *team)
{
    return team && team->host && node_is_whole(&team->node);
}

/* Local. `device` must be current. */
gw_status team_stream(struct team *team, int32_t device, gw_stream *stream);

/* Collective over the job, at shutdown. */
void teams_leave_ccl(void);

/* Local. `team` may be null. */
void team_close(struct team *team);

#endif
