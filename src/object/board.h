/*
 * Where the ranks of a communicator show each other their signatures: lines of shared memory within
 * a node, and messages on the private communicator among the nodes' first ranks, the leaders.
 */
#ifndef GW_OBJECT_BOARD_H
#define GW_OBJECT_BOARD_H

#include "mpi/group.h"

/* Processors fetch cache lines in pairs. */
#define BOARD_LINE (2 * CACHE_LINE)

struct address {
    int32_t rank, tag; /* on the private communicator */
};

struct board {
    char *lines;
    uint32_t serial;    /* of the latest exchange */
    int32_t rank, size; /* within the node */
    int32_t *members;   /* their ranks in the communicator, or null if it has just this node */

    /* On a leader, if there are several. */
    struct address *leaders;
    int32_t leader, leader_count;
};

/*
 * The line of a rank of the node, or for `size` that of the result from all nodes. Exchanges
 * alternate between two sets: no rank can be two ahead of another.
 */
static inline void *board_line(const struct board *board, int32_t rank)
{
    return board->lines + (2 * (ptrdiff_t)rank + board->serial % 2) * BOARD_LINE;
}

/* Collective, within MPI; all fail alike. It keeps no MPI communicator, since those are scarce. */
gw_status board_create(struct group all, struct board **board);

/* If it has `members`, the next step: tell the leaders `own`, which counts only on a leader. */
gw_status board_link(struct group all, struct board *board, struct address own);

/* Local. `board` may be null. */
void board_free(struct board *board);

#endif
