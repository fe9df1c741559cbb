/*
 * Device memory that goes now through plain MPI and now through Gangway, on two ranks of an MPI
 * that takes it. Being linked, UCX is loaded before Gangway can turn its cache of memory types off.
 */
#include "../../stacks/stack.h"
#include "host.h"

static void swap_plainly(const array *send, const array *recv)
{
    MPI_Sendrecv(send->view.base, (int)send->count, MPI_INT32_T, PEER, 0, recv->view.base,
                 (int)recv->count, MPI_INT32_T, PEER, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Device and pool memory follow each other at one address, which UCX sees hipFree release. */
static void churn(bool also_plainly)
{
    static const gw_memory kinds[] = {GW_MEMORY_DEVICE, GW_MEMORY_DEVICE, GW_MEMORY_POOL,
                                      GW_MEMORY_HOST, GW_MEMORY_PINNED};
    void *address = NULL;
    for (int round = 0; round < 3000; round++) {
        gw_memory memory = kinds[round % LENGTH(kinds)];
        /* Plain messages stay below IPC's threshold, since UCX doesn't see a pool's memory go. */
        bool plainly = also_plainly && round % 3 == 0;
        int64_t count = round % 101 == 100 && !plainly ? LARGE / 8 : 1 + round % 100;
        array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, count, 0);
        if (memory_is_on_gpu(memory))
            CHECK_EQ(sim.place_next_allocation(address), 0);
        array send = numbers_in(memory, CONTIGUOUS, count, round + from_rank(world_rank));
        if (plainly)
            swap_plainly(&send, &recv);
        else
            swap_with_peer(&send, &recv, NULL);
        if (!address)
            address = send.data + (INT64_C(16) << 30); /* clear of the allocations to come */
        FINISH_WITH(&recv, round + from_rank(PEER));
        FINISH(&send);
    }
}

UNIT(churn_of_memory_that_ucx_sees_allocated)
{
    join();
    churn(true);
}

UNIT(churn_of_memory_that_ucx_does_not_see_allocated)
{
    join();
    hipsim_watcher *watcher = sim.on_allocate(NULL);
    churn(false);
    sim.on_allocate(watcher);
}

/* Returns the address, which the next allocation gets and Gangway has never been shown. */
static void *send_plainly_and_free(int64_t count)
{
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, count, 0);
    array old = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, count, from_rank(world_rank));
    for (int round = 0; round < 2; round++)
        swap_plainly(&old, &recv);
    FINISH_WITH(&recv, from_rank(PEER));
    void *address = old.data;
    free_unseen(&old);
    CHECK_EQ(sim.place_next_allocation(address), 0);
    return address;
}

UNIT(scratch_gets_an_address_that_plain_mpi_has_sent_from)
{
    join();
    for (int64_t count = LARGE / 4; count <= 2 * LARGE; count *= 2) {
        array strided = numbers_in(GW_MEMORY_DEVICE, STEPPED, LARGE / 2, -from_rank(world_rank));
        array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, LARGE / 2, 0);
        swap_with_peer(&strided, &recv, NULL); /* loads the kernel */
        MUST(gw_scratch_trim());
        send_plainly_and_free(count);
        for (int round = 0; round < 2; round++) {
            fill_now(&recv, 0);
            swap_with_peer(&strided, &recv, NULL);
            CHECK_HOLDS(&recv, -from_rank(PEER));
        }
        array_free(&recv);
        FINISH(&strided);
    }
}

UNIT(array_gets_an_address_that_plain_mpi_has_sent_from)
{
    join();
    array recv = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, LARGE, 0);
    void *address = send_plainly_and_free(LARGE);
    array fresh = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, LARGE, -from_rank(world_rank));
    CHECK(fresh.data == address);
    swap_with_peer(&fresh, &recv, NULL);
    check_routes_were(GW_ROUTE_DIRECT, GW_ROUTE_DIRECT);
    FINISH_WITH(&recv, -from_rank(PEER));
    FINISH(&fresh);
}
