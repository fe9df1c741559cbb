/* What a mismatch says on four ranks. Every check of a message here is made on every rank. */
#include "unit.h"

static gw_view some(gw_type type, int64_t count)
{
    static int64_t room[2][64];
    static int turn;
    return host_view(room[turn++ % 2], type, count);
}

static void check_a_sum_works(void)
{
    gw_view view = host_view(&(int32_t){world_rank}, GW_I32, 1);
    MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, READY));
    CHECK_EQ(*(int32_t *)view.base, 6);
}

UNIT(each_difference_names_the_ranks)
{
    bool odd = world_rank == 2;
    gw_view view = some(GW_I32, odd ? 3 : 4);
    CHECK_FAILS(gw_allreduce(&view, &view, GW_SUM, WORLD, READY), GW_ERR_MISMATCH,
                "count: it is 4 on rank 0 and the rest, but 3 on rank 2");
    view = some(world_rank == 0 ? GW_F32 : GW_I32, 4);
    CHECK_FAILS(gw_bcast(&view, 1, WORLD, READY), GW_ERR_MISMATCH,
                "type: it is i32 on rank 1 and the rest, but f32 on rank 0");
    view = some(GW_I32, 4);
    CHECK_FAILS(gw_bcast(&view, world_rank, WORLD, READY), GW_ERR_MISMATCH,
                "root: it is 0 on rank 0, but 1 on rank 1, 2 on rank 2, 3 on rank 3");
    CHECK_FAILS(gw_scan(&view, &view, odd ? GW_MIN : GW_MAX, WORLD, READY), GW_ERR_MISMATCH,
                "operator: it is max", "min on rank 2");
    CHECK_FAILS(odd ? gw_barrier(WORLD, READY) : gw_bcast(&view, 0, WORLD, READY), GW_ERR_MISMATCH,
                "operation: it is bcast", "barrier on rank 2");
    check_a_sum_works();
}

UNIT(blocking_call_and_request_are_told_apart_on_a_new_communicator)
{
    gw_comm comm = GW_NULL;
    gw_request request = GW_NULL;
    array a = my_numbers(CONTIGUOUS, 4);
    MUST(gw_comm_dup(WORLD, &comm));
    if (world_rank == 1)
        MUST(gw_ibcast(&a.view, 0, comm, READY, &request));
    CHECK_FAILS(world_rank == 1 ? gw_wait(&request, NULL) : gw_bcast(&a.view, 0, comm, READY),
                GW_ERR_MISMATCH, "differ in the mode");
    MUST(gw_release(comm));
    FINISH(&a);
    check_a_sum_works();
}

UNIT(unequal_blocks_name_sender_and_receiver)
{
    const int64_t counts[] = {1, 2, 3, 0};
    gw_view send = some(GW_I32, counts[world_rank] + (world_rank == 1));
    gw_view recv = some(GW_I32, 6);
    CHECK_FAILS(gw_gatherv(&send, &recv, counts, NULL, 2, WORLD, READY), GW_ERR_MISMATCH,
                "rank 1 sends 3 elements to rank 2, which expects 2");
    send = some(GW_I32, counts[world_rank]);
    recv = some(GW_I32, 6);
    MUST(gw_gatherv(&send, &recv, counts, NULL, 2, WORLD, READY));
    MUST(gw_allgatherv(&send, &recv, counts, NULL, WORLD, READY));
    MUST(gw_scatterv(&recv, counts, NULL, &send, 1, WORLD, READY));
    MUST(gw_reduce_scatter(&recv, &send, counts, GW_SUM, WORLD, READY));
}

UNIT(barrier_that_does_not_block_still_does_not)
{
    gw_request request = GW_NULL;
    gw_view view = some(GW_I32, 1);
    if (world_rank % 2)
        MUST(gw_recv(&view, PEER, 0, WORLD, READY, NULL));
    MUST(gw_ibarrier(WORLD, READY, &request));
    if (world_rank % 2 == 0)
        MUST(gw_send(&view, PEER, 0, WORLD, READY));
    MUST(gw_wait(&request, NULL));
    check_a_sum_works();
}
