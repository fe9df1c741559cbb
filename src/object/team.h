/*
 * What a communicator keeps for the protocols that don't use MPI's collectives. Each part is set up
 * when it is first needed. That is collective, within MPI, and fails alike on all ranks.
 */
#ifndef GW_OBJECT_TEAM_H
#define GW_OBJECT_TEAM_H

#include "heap/heap.h"
#include "object/communicator.h"
#include "object/sequence.h"

struct team {
    bool has_node;
    struct node node;
    int64_t heaps_made; /* by the user */

    /* The heap protocol's scratch. */
    struct heap *host, *on_gpu;
    uint64_t swaps;   /* rounds of protocol/swap.c so far */
    bool host_failed; /* so the automatic choice need not try again */
    bool lacks_gpus;  /* some rank has none, or the ranks are on several nodes */

    const struct ccl_member *ccl;

    /* Where each rank takes the messages of this communicator's collectives, on its channel. */
    struct team_address {
        int32_t rank, tag;
    } * addresses;
    int32_t own_tag;

    /* Calls on streams run in call order, whatever their streams. */
    struct sequence sequence;
    gw_stream stream; /* of high priority, for those that can't use the caller's */
    int32_t stream_device;
};

gw_status team_need(struct communicator *comm); /* with no parts */
gw_status team_need_node(struct communicator *comm);

/* Whether the hosts can meet through shared memory. The same on all ranks. */
static inline bool team_shares_memory(const struct team *team)
{
    return team && team->host && node_is_whole(&team->node);
}

/* Local. `device` must be current. */
gw_status team_stream(struct team *team, int32_t device, gw_stream *stream);

/* Local. `team` may be null. */
void team_close(struct team *team);

#endif
