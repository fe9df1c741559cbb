/* Checking an entry point's arguments, and filling in a call whose communicator is set. */
#ifndef GW_CALL_DESCRIBE_H
#define GW_CALL_DESCRIBE_H

#include "call/call.h"

/* One side's arguments. Which count depends on the operation's shape. */
struct side_arguments {
    const gw_view *view; /* or the first of a list */
    const int64_t *counts, *starts;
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
};

gw_status describe_messages(struct call *call, const struct arguments *arguments);
gw_status describe_collective(struct call *call, const struct arguments *arguments);

/*
 * Check one side's peer and tag, and unless the peer is GW_PROC_NULL add an empty message. A side
 * that has no array of them gets room for this one.
 */
gw_status describe_address(struct call *call, enum side side, int32_t peer, int32_t tag);

#endif
