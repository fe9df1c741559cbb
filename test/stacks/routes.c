/* Which memory goes straight to MPI, and at what cost. */
#include <stdlib.h>

#include "stack.h"

static void swap_on_route(gw_memory memory, int64_t count, gw_route route)
{
    array send = numbers_in(memory, CONTIGUOUS, count, from_rank(world_rank));
    array recv = numbers_in(memory, CONTIGUOUS, count, 0);
    swap_with_peer(&send, &recv, NULL);
    check_routes_were(route, route);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

static bool pools_are_virtual(void)
{
    return sim.version() == 7 && !getenv("DEBUG_HIP_MEM_POOL_VMHEAP");
}

UNIT(pool_memory_goes_direct_wherever_it_can_be_exported)
{
    if (on_ob1())
        SKIP("ob1 exports nothing");
    gw_route route = pools_are_virtual() ? GW_ROUTE_PACKED : GW_ROUTE_DIRECT;
    swap_on_route(GW_MEMORY_POOL, 2, route);
    swap_on_route(GW_MEMORY_POOL, LARGE, route);
    CHECK_CONTAINS(query("route.p2p.pool"), pools_are_virtual() ? "can't be exported" : "direct");
}

UNIT(an_allocation_is_tried_once_though_nobody_says_it_is_a_pools)
{
    if (sim.version() != 7 || on_ob1())
        SKIP("only the pools of HIP 7 are in doubt");
    array send = numbers_in(GW_MEMORY_POOL, CONTIGUOUS, LARGE, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, LARGE, 0);
    gw_view undeclared = send.view;
    undeclared.buffer = GW_NULL;
    undeclared.memory = GW_MEMORY_AUTO;
    for (int round = 0; round < 3; round++) {
        sim.reset_counters();
        MUST(gw_sendrecv(&undeclared, PEER, 0, &recv.view, PEER, 0, WORLD, NULL, NULL));
        check_routes_were(pools_are_virtual() ? GW_ROUTE_PACKED : GW_ROUTE_DIRECT, GW_ROUTE_DIRECT);
        CHECK_EQ(sim.counter("calls.hipIpcGetMemHandle") > 0, round == 0);
    }
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(managed_memory_goes_direct)
{
    swap_on_route(GW_MEMORY_MANAGED, 2, GW_ROUTE_DIRECT);
    swap_on_route(GW_MEMORY_MANAGED, LARGE, GW_ROUTE_DIRECT);
}

UNIT(what_mpi_would_bounce_in_pieces_is_staged_in_one)
{
    enum { IN_ONE_PIECE = (32 << 10) / sizeof(int32_t) };
    swap_on_route(GW_MEMORY_DEVICE, IN_ONE_PIECE, GW_ROUTE_DIRECT);
    swap_on_route(GW_MEMORY_DEVICE, IN_ONE_PIECE + 1, on_ob1() ? GW_ROUTE_STAGED : GW_ROUTE_DIRECT);
    if (!on_ob1())
        return;

    array send = numbers_in(GW_MEMORY_POOL, CONTIGUOUS, LARGE, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_POOL, CONTIGUOUS, LARGE, 0);
    sim.reset_counters();
    swap_with_peer(&send, &recv, NULL);
    CHECK_EQ(sim.counter("copies"), 2);
    CHECK_HOLDS(&recv, from_rank(PEER));

    fill_now(&recv, 0);
    sim.reset_counters();
    MUST(gw_configure("route", "direct"));
    swap_with_peer(&send, &recv, NULL);
    check_routes_were(GW_ROUTE_DIRECT, GW_ROUTE_DIRECT);
    MUST(gw_configure("route", NULL));
    CHECK(sim.counter("copies") >= 2 * LARGE / IN_ONE_PIECE);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}
