/* What the rccl protocol's collectives and its plans share. */
#ifndef GW_PROTOCOL_RCCL_H
#define GW_PROTOCOL_RCCL_H

#include "device/ccl.h"
#include "object/team.h"

/* Leaving one waits for the other ranks, so all are kept until shutdown. */
struct membership {
    struct membership *next;
    struct ccl_member ccl;
    _Atomic bool taken;       /* by the one thread that may call the library */
    _Atomic bool out_of_step; /* a run has told its notices, but may not have had its messages */
    uint64_t collectives;     /* that have been queued */
    /* For each rank, a checksum of the plans' messages between it and this one, by any carrier. */
    _Atomic uint64_t traffic[];
};

/* Null if the communicator has not set the protocol up. */
static inline struct membership *membership_of(const struct communicator *comm)
{
    const struct team *team = comm->team;
    return team && team->ccl ? CONTAINER_OF(team->ccl, struct membership, ccl) : NULL;
}

#endif
