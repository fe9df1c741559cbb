/* The ranks of a communicator that share this rank's node. */
#ifndef GW_HEAP_NODE_H
#define GW_HEAP_NODE_H

#include "mpi/group.h"

struct node {
    struct group all;
    struct group local; /* in the order of `all` */

    /* Only if there are several nodes. */
    int32_t *members;   /* the rank in `all` of each local one */
    mpi_handle leaders; /* of each node's first rank; MPI's null communicator on the others */
};

/* Collective. */
gw_status node_open(struct group all, struct node *node);
void node_close(struct node *node);

static inline bool node_is_whole(const struct node *node)
{
    return node->local.size == node->all.size;
}

/* A local rank's number in the communicator, and the reverse: -1 if it is on another node. */
int32_t node_member(const struct node *node, int32_t local);
int32_t node_find(const struct node *node, int32_t rank);

#endif
