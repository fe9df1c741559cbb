/* Reductions in which an MPI that stages device memory by itself copies too much back. */
#include "stack.h"

static void reduce_scatter_into_the_front(void)
{
    for (int64_t count = 4; count <= 1024; count *= 256)
        for (call_mode mode = BLOCKING; mode <= NONBLOCKING; mode++) {
            array send = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 2 * count, 0);
            array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 3 * count, -5000);
            gw_view front = recv.view;
            gw_request request = GW_NULL;
            front.extent[0] = count;
            if (mode == BLOCKING) {
                MUST(gw_reduce_scatter(&send.view, &front, NULL, GW_SUM, WORLD, NULL));
            } else {
                MUST(gw_ireduce_scatter(&send.view, &front, NULL, GW_SUM, WORLD, NULL, &request));
                MUST(gw_wait(&request, NULL));
            }
            for (int64_t i = 0; i < count; i++)
                *(int32_t *)array_at(&recv, i) = (int32_t)(2 * (world_rank * count + i));
            FINISH(&recv);
            FINISH(&send);
        }
}

UNIT(reduce_scatter_leaves_what_follows_its_result_alone)
{
    reduce_scatter_into_the_front();
}

UNIT(gangway_aware_does_not_bring_the_overrun_back)
{
    if (!says("mpi.library", "MPICH"))
        SKIP("only MPICH reduce-scatters device memory");
    MUST(gw_configure("aware", "all"));
    reduce_scatter_into_the_front();
    MUST(gw_configure("aware", NULL));
}

UNIT(exscan_leaves_rank_0_alone)
{
    array send = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 64, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 64, -5000);
    MUST(gw_exscan(&send.view, &recv.view, GW_SUM, WORLD, NULL));
    FINISH_WITH(&recv, world_rank == 0 ? -5000 : from_rank(0));
    FINISH(&send);
}
