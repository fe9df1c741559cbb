/*
 * The modes of a call. Each entry point packs up its arguments, and one of these describes the call
 * with them and drives it.
 */
#ifndef GW_API_DRIVE_H
#define GW_API_DRIVE_H

#include "engine/request.h"

/* One side's arguments. Which count depends on the operation's shape. */
struct side_arguments {
    const gw_view *view; /* or the first of a list */
    const int64_t *counts, *starts;
    bool addressed; /* point to point: this side has a peer and a tag */
    int32_t peer, tag;
};

struct arguments {
    const struct operation *operation;
    gw_comm comm;
    struct side_arguments sides[SIDES];
    int64_t view_size;
    gw_op op;
    int32_t root;
    struct matched *matched; /* instead of `comm` */

    /* For an exchange. */
    const gw_link *links;
    int64_t link_count, link_size;
    int32_t tag;
};

/* Check the arguments and fill in `call`, whose communicator is set. */
gw_status describe_messages(struct call *call, const struct arguments *arguments);
gw_status describe_exchange(struct call *call, const struct arguments *arguments);
gw_status describe_collective(struct call *call, const struct arguments *arguments);

/* Check one side's peer and tag, and unless the peer is GW_PROC_NULL add an empty message. */
gw_status describe_address(struct call *call, enum side side, int32_t peer, int32_t tag);

/* `name` is the entry point's, and is put before the message of a failure. */
gw_status drive_blocking(const char *name, const struct arguments *arguments, gw_stream stream,
                         gw_envelope *envelope);
gw_status drive_request(const char *name, enum mode mode, const struct arguments *arguments,
                        gw_stream stream, gw_request *request);

/* Open a request, for a caller that describes it. Then hand it, and how that went, to the second.
 */
gw_status drive_open(const char *name, enum mode mode, const struct operation *operation,
                     gw_request *request, struct request **fresh);
gw_status drive_described(struct request *fresh, gw_status described, gw_stream stream,
                          gw_request *request);

#endif
