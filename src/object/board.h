/*
 * Where the ranks of a communicator show each other their signatures: a ring in shared memory
 * within a node, and messages on the private communicator among the nodes' first ranks, the
 * leaders.
 */
#ifndef GW_OBJECT_BOARD_H
#define GW_OBJECT_BOARD_H

#include "heap/ring.h"
#include "mpi/group.h"

struct address {
    int32_t rank, tag; /* on the private communicator */
};

struct board {
    struct ring ring;
    int32_t *members;   /* the node's ranks in the communicator, or null if it has just this node */
    int32_t most_ranks; /* that any of its nodes has */

    /* On a leader, if there are several. */
    struct address *leaders;
    int32_t leader, leader_count;
};

/* Collective, within MPI; all fail alike. It keeps no MPI communicator, since those are scarce. */
gw_status board_create(struct group all, struct board **board);

/* If it has `members`, the next step: tell the leaders `own`, which counts only on a leader. */
gw_status board_link(struct group all, struct board *board, struct address own);

/* Local. `board` may be null. */
void board_free(struct board *board);

#endif
