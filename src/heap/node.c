#include "heap/node.h"

#include <stdlib.h>

static gw_status link_nodes(struct node *node)
{
    const struct group all = node->all;
    node->members = malloc((size_t)node->local.size * sizeof *node->members);
    TRY(group_share_failure(all, node->members ? GW_OK : fail(GW_ERR_NO_MEMORY, "out of memory")));
    TRY(group_gather(node->local, &all.rank, sizeof all.rank, node->members));
    return mpi_check(mpi->comm_split(all.native, node->local.rank == 0 ? 0 : GW_UNDEFINED, all.rank,
                                     &node->leaders));
}

gw_status node_open(struct group all, struct node *node)
{
    bool inter = false;
    struct group local;
    TRY(mpi_check(mpi->comm_split_node(all.native, all.rank, &local.native)));
    gw_status status = mpi_check(mpi->comm_shape(local.native, &local.rank, &local.size, &inter));
    if (status != GW_OK) {
        mpi->comm_free(local.native);
        return status;
    }
    *node = (struct node){all, local, NULL, mpi_library.facts.null_comm};
    if (node_is_whole(node)) { /* MPICH has room for only 2048 communicators */
        node->local = all;
        return mpi_check(mpi->comm_free(local.native));
    }
    status = link_nodes(node);
    if (status != GW_OK)
        node_close(node);
    return status;
}

void node_close(struct node *node)
{
    if (!node_is_whole(node))
        mpi->comm_free(node->local.native);
    if (node->leaders != mpi_library.facts.null_comm)
        mpi->comm_free(node->leaders);
    free(node->members);
}

int32_t node_member(const struct node *node, int32_t local)
{
    return node->members ? node->members[local] : local;
}

static int by_value(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

int32_t node_find(const struct node *node, int32_t rank)
{
    if (!node->members)
        return rank;
    const int32_t *found =
        bsearch(&rank, node->members, (size_t)node->local.size, sizeof rank, by_value);
    return found ? (int32_t)(found - node->members) : -1;
}
