/* Plans within a node make no MPI call, but must keep MPI's rules of progress. */
#include <stdlib.h>

#include "host.h"

enum { COUNT = 24, STEPS = 6, LARGE = 1 << 20 };

static gw_request plan_with_peer(const array *send, const array *recv)
{
    gw_request plan;
    int32_t peer = PEER < world_size ? PEER : GW_PROC_NULL;
    gw_link link = {sizeof link, .peer = peer, send ? &send->view : NULL,
                    recv ? &recv->view : NULL};
    MUST(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, WORLD, &plan));
    return plan;
}

/* The ranks of a pair take turns to block in MPI with their plan started, until the other ends. */
static void check_blocking_in_mpi(bool sends, bool receives, gw_stream stream)
{
    array send = blank(STEPPED, COUNT);
    array recv = blank(BLOCK, COUNT);
    gw_request plan = plan_with_peer(sends ? &send : NULL, receives ? &recv : NULL);
    for (int step = 0; step < STEPS && PEER < world_size; step++) {
        bool blocks = (step / 3 + world_rank) % 2;
        if (stream == READY)
            fill_now(&send, from_rank(world_rank) + step);
        else
            fill_late(&send, from_rank(world_rank) + step, stream, 2);
        MUST(gw_start(plan, stream));
        if (blocks)
            MPI_Recv(NULL, 0, MPI_INT, PEER, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MUST(gw_wait(&plan, NULL));
        if (!blocks)
            MPI_Send(NULL, 0, MPI_INT, PEER, 0, MPI_COMM_WORLD);
        if (receives)
            CHECK_HOLDS(&recv, from_rank(PEER) + step);
    }
    MUST(gw_release(plan));
    array_free(&send);
    array_free(&recv);
}

UNIT(peer_ends_a_plan_while_the_host_blocks_in_mpi)
{
    join();
    gw_stream stream = sim.version ? new_stream() : READY;
    check_blocking_in_mpi(true, true, stream);
    check_blocking_in_mpi(world_rank % 2, !(world_rank % 2), stream);
    if (stream != READY)
        MUST(gw_stream_destroy(stream));
}

/* The peer runs its plan only once it has got a message through that this rank's MPI must take. */
UNIT(waiting_for_a_plan_keeps_the_hosts_messages_moving)
{
    join();
    char *large = allocate(LARGE);
    array a = numbers_in(GW_MEMORY_HOST, STEPPED, COUNT, from_rank(world_rank));
    gw_request plan = plan_with_peer(&a, &a);
    for (int step = 0; step < 3 && PEER < world_size; step++) {
        MPI_Request request = MPI_REQUEST_NULL;
        if (world_rank % 2) {
            usleep(2000);
            MPI_Ssend(large, LARGE, MPI_BYTE, PEER, 0, MPI_COMM_WORLD);
        } else {
            MPI_Irecv(large, LARGE, MPI_BYTE, PEER, 0, MPI_COMM_WORLD, &request);
        }
        MUST(step == 1 ? gw_run(plan, READY, NULL) : gw_start(plan, READY));
        MUST(gw_wait(&plan, NULL));
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK_HOLDS(&a, from_rank(step % 2 ? world_rank : PEER));
    }
    MUST(gw_release(plan));
    array_free(&a);
    free(large);
}
