#include "object/board.h"

#include "heap/node.h"
#include "heap/shm.h"
#include "object/tags.h"

#include <stdlib.h>

static gw_status allocated(const void *memory)
{
    return memory ? GW_OK : fail(GW_ERR_NO_MEMORY, "out of memory");
}

static gw_status share_ring(const struct node *node, struct board *board)
{
    struct shm_handle handle = {0};
    void *memory = NULL;
    int64_t bytes = ring_bytes(node->local.size);
    bool creates = node->local.rank == 0;
    gw_status own = creates ? shm_create(bytes, &handle, &memory) : GW_OK;
    gw_status status = group_share_failure(node->all, own);
    if (status == GW_OK)
        status = group_broadcast(node->local, &handle, sizeof handle, 0);
    if (status == GW_OK)
        status = group_share_failure(node->all, creates ? GW_OK : shm_map(&handle, bytes, &memory));
    if (creates && own == GW_OK)
        shm_withdraw(&handle);
    if (memory)
        board->ring = ring_open(memory, node->local.rank, node->local.size);
    return status;
}

gw_status board_create(struct group all, struct board **board)
{
    struct node node;
    TRY(node_open(all, &node));
    struct board *fresh = calloc(1, sizeof *fresh);
    gw_status status = group_share_failure(all, allocated(fresh));
    if (status == GW_OK && fresh) {
        *fresh = (struct board){.members = node.members, .most_ranks = node.local.size};
        node.members = NULL;
        status = share_ring(&node, fresh);
    }
    node_close(&node);
    if (status == GW_OK)
        *board = fresh;
    else
        board_free(fresh);
    return status;
}

gw_status board_link(struct group all, struct board *board, struct address own)
{
    struct group leaders = {0};
    bool leads = board->ring.rank == 0;
    int64_t most_ranks = board->ring.size;
    TRY(group_agree(all, &most_ranks, 1));
    board->most_ranks = (int32_t)most_ranks;
    TRY(mpi_check(
        mpi->comm_split(all.native, leads ? 0 : GW_UNDEFINED, all.rank, &leaders.native)));
    gw_status status = GW_OK;
    if (leads)
        status =
            mpi_check(mpi->comm_shape(leaders.native, &leaders.rank, &leaders.size, &(bool){0}));
    if (leads && status == GW_OK)
        status = allocated(board->leaders = calloc((size_t)leaders.size, sizeof own));
    status = group_share_failure(all, status);
    if (leads && status == GW_OK)
        status = group_gather(leaders, &own, sizeof own, board->leaders);
    if (leads)
        mpi->comm_free(leaders.native);
    board->leader = leaders.rank;
    board->leader_count = leaders.size;
    return status;
}

void board_free(struct board *board)
{
    if (!board)
        return;
    if (board->ring.gate)
        shm_unmap(board->ring.gate, ring_bytes(board->ring.size));
    if (board->leaders)
        tag_give(board->leaders[board->leader].tag);
    free(board->leaders);
    free(board->members);
    free(board);
}
