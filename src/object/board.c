#include "object/board.h"

#include "heap/node.h"
#include "heap/shm.h"
#include "object/tags.h"

#include <stdlib.h>

static int64_t bytes_of(const struct board *board)
{
    return 2 * ((int64_t)board->size + 1) * BOARD_LINE;
}

static gw_status allocated(const void *memory)
{
    return memory ? GW_OK : fail(GW_ERR_NO_MEMORY, "out of memory");
}

static gw_status share_lines(const struct node *node, struct board *board)
{
    struct shm_handle handle = {0};
    bool creates = board->rank == 0;
    gw_status own = creates ? shm_create(bytes_of(board), &handle, (void **)&board->lines) : GW_OK;
    gw_status status = group_share_failure(node->all, own);
    if (status == GW_OK)
        status = group_broadcast(node->local, &handle, sizeof handle, 0);
    if (status == GW_OK)
        status = group_share_failure(
            node->all, creates ? GW_OK : shm_map(&handle, bytes_of(board), (void **)&board->lines));
    if (creates && own == GW_OK)
        shm_withdraw(&handle);
    return status;
}

gw_status board_create(struct group all, struct board **board)
{
    struct node node;
    TRY(node_open(all, &node));
    struct board *fresh = calloc(1, sizeof *fresh);
    gw_status status = group_share_failure(all, allocated(fresh));
    if (status == GW_OK && fresh) {
        *fresh = (struct board){
            .rank = node.local.rank, .size = node.local.size, .members = node.members};
        node.members = NULL;
        status = share_lines(&node, fresh);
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
    bool leads = board->rank == 0;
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
    if (board->lines)
        shm_unmap(board->lines, bytes_of(board));
    if (board->leaders)
        tag_give(board->leaders[board->leader].tag);
    free(board->leaders);
    free(board->members);
    free(board);
}
