/* New memory at an address that MPI has seen, and whose old memory it has not seen go. */
#include "stack.h"

/* Returns the address, which the next allocation gets. */
static void *send_and_free(gw_memory memory, int64_t count)
{
    array old = numbers_in(memory, CONTIGUOUS, count, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, count, 0);
    for (int round = 0; round < 2; round++)
        swap_with_peer(&old, &recv, NULL);
    FINISH_WITH(&recv, from_rank(PEER));
    void *address = old.data;
    free_unseen(&old);
    CHECK_EQ(sim.place_next_allocation(address), 0);
    return address;
}

/* Direct, or ob1 would be spared the test. */
static void send_from_a_reused_address(gw_memory memory)
{
    MUST(gw_configure("route", on_ob1() ? "direct" : NULL));
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, LARGE, 0);
    void *address = send_and_free(memory, LARGE);
    array fresh = numbers_in(memory, CONTIGUOUS, LARGE, -from_rank(world_rank));
    CHECK(fresh.data == address);
    for (int round = 0; round < 2; round++) {
        fill_now(&recv, 0);
        swap_with_peer(&fresh, &recv, NULL);
        CHECK_HOLDS(&recv, -from_rank(PEER));
    }
    bool copied = memory == GW_MEMORY_POOL && !says("route.p2p.pool", "direct");
    if (says("mpi.library", "MPICH"))
        check_routes_were(GW_ROUTE_STAGED, GW_ROUTE_DIRECT);
    else
        check_routes_were(copied ? GW_ROUTE_PACKED : GW_ROUTE_DIRECT, GW_ROUTE_DIRECT);
    MUST(gw_configure("route", NULL));
    array_free(&recv);
    FINISH(&fresh);
}

UNIT(a_pool_is_trimmed_and_a_new_array_gets_the_address)
{
    send_from_a_reused_address(GW_MEMORY_POOL);
}

UNIT(device_memory_is_freed_and_a_new_array_gets_the_address)
{
    send_from_a_reused_address(GW_MEMORY_DEVICE);
}

static void pack_at_a_reused_address(const char *route)
{
    MUST(gw_configure("route", route));
    array strided = numbers_in(GW_MEMORY_DEVICE, STEPPED, LARGE, -from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, LARGE, 0);
    swap_with_peer(&strided, &recv, NULL); /* loads the kernel */
    MUST(gw_scratch_trim());
    send_and_free(sim.version() < 7 ? GW_MEMORY_POOL : GW_MEMORY_DEVICE, 8 * LARGE);
    for (int round = 0; round < 2; round++) {
        fill_now(&recv, 0);
        swap_with_peer(&strided, &recv, NULL);
        CHECK_HOLDS(&recv, -from_rank(PEER));
        if (route)
            check_routes_were(GW_ROUTE_PACKED, *route == 'd' ? GW_ROUTE_DIRECT : GW_ROUTE_PACKED);
    }
    MUST(gw_configure("route", NULL));
    array_free(&recv);
    FINISH(&strided);
    MUST(gw_scratch_trim());
}

UNIT(gangways_scratch_gets_the_address)
{
    pack_at_a_reused_address(NULL);
}

UNIT(a_forced_route_is_kept_when_scratch_gets_the_address)
{
    pack_at_a_reused_address("direct");
    pack_at_a_reused_address("packed");
}
