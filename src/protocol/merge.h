/*
 * Merging the signatures of all ranks. That is done on the communicator's board where it can be,
 * and else by a nonblocking reduction on the communicator itself: that needs no set-up, moves
 * inside the host's MPI calls, and never matches a peer's plain blocking collective.
 */
#ifndef GW_PROTOCOL_MERGE_H
#define GW_PROTOCOL_MERGE_H

#include "call/signature.h"

/* For a blocking call, once all that were posted before it have ended. */
gw_status merge_now(const struct communicator *comm, const struct signature *own,
                    struct signature *all);

struct merging {
    bool on_board;
    int16_t polls;
    int32_t seen; /* the ranks below this have shown theirs */
    union {
        uint64_t round;
        mpi_handle request;
    };
    char signature[sizeof(struct signature)]; /* a call's arrays are aligned only to 8 */
};

/* For a request. It waits for no peer, and the peers need no later call of this rank's but MPI's.
 */
gw_status merge_post(const struct communicator *comm, const struct signature *own,
                     struct merging *merging);

/* Whether it has ended. `*status` is set if that is by a failure of MPI, and else `*all`. */
bool merge_test(const struct communicator *comm, struct merging *merging, struct signature *all,
                gw_status *status);

/* Free what MPI was asked to make. */
void merge_stop(void);

#endif
