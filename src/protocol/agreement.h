/*
 * How the ranks of a collective compare their signatures, so that a mismatch or one rank's failure
 * is an error on all. merge.h carries them.
 */
#ifndef GW_PROTOCOL_AGREEMENT_H
#define GW_PROTOCOL_AGREEMENT_H

#include "call/signature.h"
#include "pipeline/transfer.h"

/* Collective, within MPI. Give `comm` a board if the ranks can have one. */
void agreement_set_up(struct communicator *comm);

/*
 * For a blocking call, once earlier requests on `comm` are posted: replace `signature` by that of
 * all ranks, and fail if that objects. `call` is null for a meeting. If this rank's own signature
 * has a failure, this thread's message must be that one's.
 */
gw_status agreement_reach(struct communicator *comm, const struct call *call,
                          struct signature *signature);

/* For a request: before its first run, and before each. */
gw_status agreement_prepare(struct transfer *transfer);

/* Post its signature, unless that is done. `commits` if its collective follows without waiting. */
void agreement_post(struct transfer *transfer, bool commits);

/* Whether the ranks have compared. If so, a mismatch is noted in the outcome. */
bool agreement_test(struct transfer *transfer);

/* Free what MPI was asked to make. */
void agreement_stop(void);

#endif
