/* The scratch of a transfer: taking what its routes and its protocol need, and giving it back. */
#ifndef GW_PIPELINE_WORKSPACE_H
#define GW_PIPELINE_WORKSPACE_H

#include "pipeline/transfer.h"

/* Give the transfer an empty workspace, unless it has one. */
gw_status workspace_need(struct transfer *transfer);

/*
 * Take the scratch and load the kernel, unless that has been done. No later step allocates. The
 * transfer's device must be current. It may find that the transfer has to be staged after all.
 */
gw_status workspace_prepare(struct transfer *transfer);

/* The same, with the scratch of `series`. */
gw_status workspace_share(struct transfer *transfer, struct series *series);
void series_close(struct series *series);

void workspace_give_back(struct transfer *transfer);

/* Give it back and choose the routes again, because the views or `must_stage` have changed. */
gw_status workspace_reroute(struct transfer *transfer);

/*
 * MPI has a collective that will never end, and may yet touch its memory. So that is never given
 * back: neither the scratch, the call's arrays nor the views' buffers.
 */
void workspace_abandon(struct transfer *transfer);

#endif
