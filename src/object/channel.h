/*
 * A channel is a private communicator for Gangway's own messages, which no receive of the host's
 * can take. MPICH has room for only 2048 communicators, so one channel serves all that it can: the
 * world's serves every communicator, and another those with the same ranks and those made from
 * them.
 */
#ifndef GW_OBJECT_CHANNEL_H
#define GW_OBJECT_CHANNEL_H

#include "object/communicator.h"

/* Collective, within MPI, unless `comm` has its channel already. All ranks fail alike. */
gw_status channel_need(struct communicator *comm);

/* Turn ranks of `comm` into those of its channel. */
gw_status channel_translate(const struct communicator *comm, int32_t count, const int32_t *ranks,
                            int32_t *translated);

/* Release the channels that nothing uses. */
void channels_sweep(void);

#endif
