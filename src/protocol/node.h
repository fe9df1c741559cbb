/* The protocol of plans that have mailboxes. */
#ifndef GW_PROTOCOL_NODE_H
#define GW_PROTOCOL_NODE_H

#include "pipeline/protocol.h"

extern const struct protocol protocol_node;

/* Whether this rank's settings let a plan on `comm` have any. */
bool node_allows_mailboxes(const struct communicator *comm);

#endif
