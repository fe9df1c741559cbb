#include "mpi/group.h"

#include <stdio.h>
#include <string.h>

static gw_status run(struct group group, struct mpi_collective call)
{
    return mpi_check(mpi->collective(&call, group.native, NULL));
}

gw_status group_agree(struct group group, int64_t *values, int32_t count)
{
    return run(group, (struct mpi_collective){COLLECTIVE_ALLREDUCE, .recv = values,
                                              .in_place = true, .count = count, .type = GW_I64,
                                              .op = mpi->builtin_op(GW_MAX)});
}

gw_status group_broadcast(struct group group, void *data, int64_t bytes, int32_t root)
{
    return run(group, (struct mpi_collective){COLLECTIVE_BCAST, data, .count = bytes, .type = GW_U8,
                                              .root = root});
}

gw_status group_gather(struct group group, const void *own, int64_t bytes, void *all)
{
    return run(group, (struct mpi_collective){COLLECTIVE_ALLGATHER, (void *)own, all,
                                              .count = bytes, .type = GW_U8});
}

gw_status group_transpose(struct group group, const void *out, int64_t bytes, void *in)
{
    return run(group, (struct mpi_collective){COLLECTIVE_ALLTOALL, (void *)out, in, .count = bytes,
                                              .type = GW_U8});
}

gw_status group_share_failure(struct group group, gw_status own)
{
    struct {
        gw_status status;
        char message[MESSAGE_CAPACITY];
    } failure = {own, ""};
    if (own != GW_OK)
        snprintf(failure.message, sizeof failure.message, "%s", status_message());
    int64_t from_the_end = own == GW_OK ? 0 : group.size - group.rank;
    TRY(group_agree(group, &from_the_end, 1));
    if (from_the_end == 0)
        return own;
    int32_t first = group.size - (int32_t)from_the_end;
    TRY(group_broadcast(group, &failure, sizeof failure, first));
    if (strncmp(failure.message, "on rank ", strlen("on rank ")) == 0) /* shared once already */
        return fail(failure.status, "%s", failure.message);
    return fail(failure.status, "on rank %d: %s", first, failure.message);
}
