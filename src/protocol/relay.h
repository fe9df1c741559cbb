/*
 * The messages of a blocking collective that Gangway carries out itself, on the channel, and the
 * patterns that move every rank's slice in about log2 P steps, for any P.
 */
#ifndef GW_PROTOCOL_RELAY_H
#define GW_PROTOCOL_RELAY_H

#include "protocol/slices.h"

/* The messages that a step of any of these patterns can have. */
#define RELAY_MESSAGES 32

struct relay {
    const struct communicator *comm;
    mpi_handle *requests; /* room for the messages of one step */
    int32_t count, receives;
    gw_status status;
};

/* While a protocol is being chosen. The first time, it is collective, and all ranks fail alike. */
gw_status relay_set_up(struct call *call);

/* A step is its receives, then its sends, and then a wait, which reports. Empty ones are left out.
 */
void relay_receive(struct relay *relay, int32_t from, char *data, int64_t bytes);
void relay_send(struct relay *relay, int32_t to, char *data, int64_t bytes);
gw_status relay_wait(struct relay *relay);

/* Each rank has its own slice on `wire`, and gets all the others. */
gw_status relay_share(struct relay *relay, const struct slices *slices, char *wire);

/* This rank's place in a binomial tree of the slices' owners, and a root that need not be one. */
struct tree {
    int32_t child_count;
    struct branch {
        int32_t rank;
        struct span span; /* the slices that pass along it */
    } parent, children[RELAY_MESSAGES];
};

/* The parent's span starts with this rank's own slice. At the root it is empty. */
void tree_make(const struct slices *slices, int32_t root, int32_t rank, struct tree *tree);

/* `data` is the root's wire, and elsewhere has room for the parent's span. */
gw_status relay_gather(struct relay *relay, const struct tree *tree, char *data);
gw_status relay_scatter(struct relay *relay, const struct tree *tree, char *data);

#endif
