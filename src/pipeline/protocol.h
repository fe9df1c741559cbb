/*
 * A protocol is a way to carry out the pipeline's communicate step. Each is one such row, filled in
 * by its file in protocol/. What it has no use for is null or false.
 */
#ifndef GW_PIPELINE_PROTOCOL_H
#define GW_PIPELINE_PROTOCOL_H

#include "call/call.h"

struct transfer;

/* A protocol's offer to carry out a blocking collective. All but the vote is alike on all ranks. */
struct bid {
    bool made;
    bool firm;       /* it will take the call, so no later row is asked */
    bool needs_vote; /* the ranks must meet first */
    int64_t vote;
};

/*
 * A call's ballot starts as BALLOT_OPEN, and each vote is shifted into it. It is BALLOT_UNREADY if
 * the choice needs a collective set-up, which must wait until the ranks have compared their calls.
 */
enum { BALLOT_OPEN = 1, BALLOT_UNREADY = UINT8_MAX };

/* For a bid or a take that is about to set something up. */
static inline gw_status protocol_may_set_up(struct call *call)
{
    if (!call->ballot)
        return GW_OK;
    call->ballot = BALLOT_UNREADY;
    return GW_ERR_STATE;
}

struct protocol {
    const char *name;
    const char *account; /* what the log says between the name and "on the host" */

    /* Choosing it, within MPI. `take` has the largest vote, and sets the call's protocol or not. */
    gw_status (*bid)(struct call *call, struct bid *bid);
    gw_status (*take)(struct call *call, int64_t vote);

    /* Choosing it for a request, which can't vote, and so gets it only if it was asked for. */
    bool (*serves_request)(const struct call *call, bool enqueued);
    gw_status (*set_up)(struct communicator *comm, int32_t device); /* collective, within MPI */
    /* Whether that is done. The device is GW_DEVICE_AUTO if it came to nothing. */
    bool (*is_set_up)(const struct team *team, int32_t *device);

    /* What routes must know. */
    const char *(*needs_host)(const struct call *call); /* why its wires can't be on the GPU */
    const char *stages_off_gpu; /* the same for every call that it doesn't run `on_gpu` */
    bool packs_views;           /* all on the host; only a send that is overwritten has a wire */
    bool mpi_reduces;           /* with MPI's own collective */
    bool converts;              /* on a copy of the wires, which can be four times their size */
    bool folds; /* MPI only moves data, and Gangway reduces it where the wires are */

    /* Running it. */
    bool in_signature;   /* the data travels with the ranks' comparison */
    bool uses_mailboxes; /* a plan's messages that have one are packed straight into it */
    gw_status (*prepare)(struct transfer *transfer); /* take what it needs beside the wires */
    gw_status (*post)(struct transfer *transfer);    /* in a blocking call, it may do everything */
    /* Of that, only the receives, which go into scratch and so need not wait for the stream. */
    gw_status (*post_receives)(struct transfer *transfer);
    void (*give_up)(struct transfer *transfer); /* instead of `post`, if it has failed by then */
    /* Test what was posted, or wait. Notes failures in the outcome, and says if it ended. */
    bool (*complete)(struct transfer *transfer, bool wait);
    gw_status (*cancel)(struct transfer *transfer); /* ask MPI to withdraw the posted receives */
    /*
     * The step as work on a stream, whose device is current. If a plan's protocol has `post` too,
     * this is only a part of it, which is queued behind the pack and which `complete` awaits.
     */
    gw_status (*enqueue)(struct transfer *transfer, gw_stream stream);
    gw_status (*conclude)(const struct transfer *transfer); /* how a whole step there has gone */
    bool spins;            /* that work keeps the GPU until all ranks have come */
    bool keeps_rank_order; /* also in a request */
};

#endif
