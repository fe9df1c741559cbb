/* A block of host or device memory on each rank of a node, which all of them have mapped. */
#ifndef GW_HEAP_WINDOW_H
#define GW_HEAP_WINDOW_H

#include "heap/node.h"

struct window {
    gw_memory memory;
    int64_t bytes;
    int32_t rank, ranks;
    char **peers; /* where each rank's block is in this process; null if the window isn't open */
};

/* For device memory, the device must be current in all of these. */

/* Collective over all nodes, with the same failure on each rank. */
gw_status window_open(const struct node *node, gw_memory memory, int64_t bytes,
                      struct window *window);

void window_unmap_peers(struct window *window);

/* Device memory may be freed only after every peer has unmapped it. */
void window_close(struct window *window);

#endif
