/* Who starts MPI, and who stops it. */
#include <stdlib.h>

#include "host.h"

static bool mpi_is_finalized(void)
{
    int finalized;
    MPI_Finalized(&finalized);
    return finalized;
}

UNIT(finalize_leaves_the_hosts_mpi_running)
{
    join();
    world_stop();
    CHECK(!mpi_is_finalized());
    int ranks = 1;
    MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQ(ranks, world_size);
}

UNIT(linked_mpi_is_started_and_stopped_if_the_host_has_not)
{
    world_start();
    int rank = -1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    CHECK_EQ(rank, world_rank);
    world_stop();
    CHECK(mpi_is_finalized());
}

UNIT(mpi_of_the_host_wins_over_the_setting_or_both_are_named)
{
#ifdef OPEN_MPI
    const char *families[] = {"openmpi", "mpich"};
#else
    const char *families[] = {"mpich", "openmpi"};
#endif
    setenv("GANGWAY_MPI", families[1], 1);
    MPI_Init(NULL, NULL);
    gw_status status = gw_init(NULL);
    if (status == GW_OK)
        CHECK_TEXT(query("mpi.family"), families[0]);
    else
        CHECK_FAILS(status, GW_ERR_MPI, "Open MPI", "MPICH");
}

UNIT(init_after_the_hosts_finalize_is_an_error)
{
    MPI_Init(NULL, NULL);
    MPI_Finalize();
    CHECK_FAILS(gw_init(NULL), GW_ERR_STATE, "gw_init", "finali");
}

UNIT(every_handle_can_be_released_after_the_hosts_finalize)
{
    join();
    array a = blank(STEPPED, 4);
    gw_view view = a.view;
    gw_handle handles[6] = {adopt(MPI_COMM_WORLD, GW_ADOPT_SHARE)};
    MUST(gw_comm_dup(WORLD, &handles[1]));
    MUST(gw_cart_create(WORLD, 1, &world_size, (int32_t[]){1}, 0, &handles[2]));
    MUST(gw_buffer_wrap(view.base, view.bytes, a.memory, GW_DEVICE_AUTO, 47, NULL, &view.buffer));
    handles[3] = view.buffer;
    MUST(gw_irecv(&view, PEER, 0, handles[1], NULL, &handles[4]));
    MUST(gw_isend(&view, GW_PROC_NULL, 0, handles[2], NULL, &handles[5]));

    check_state.any_rank = NULL;
    MPI_Finalize();
    int32_t state = -1;
    MUST(gw_state(&state));
    CHECK_EQ(state, GW_STATE_FINALIZED);
    CHECK_FAILS(gw_barrier(handles[1], NULL), GW_ERR_STATE, "finali");
    for (int i = 0; i < LENGTH(handles); i++)
        MUST(gw_release(handles[i]));
    uint64_t token = 0;
    int64_t count = 0;
    MUST(gw_owners_collect(1, &token, &count));
    CHECK_EQ(token, 47);
    FINISH(&a);
}

UNIT(second_life_is_as_right_as_the_first)
{
    gw_heap heap = GW_NULL;
    join();
    MUST(gw_heap_create(WORLD, GW_MEMORY_HOST, 4096, &heap));
    for (int life = 0; life < 3; life++) {
        for (int i = 0; i < 20; i++) {
            array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, i % 2 ? 1 : 20000, world_rank);
            double value = world_rank + i;
            gw_view view = host_view(&value, GW_F64, 1);
            MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, READY));
            MUST(gw_scan(&view, &view, GW_MAX, WORLD, READY));
            CHECK(value == world_rank + i);
            FINISH_WITH(&a, world_size - 1);
        }
        MUST(gw_heap_barrier(heap, READY));
        /* The ranks needn't agree on that. */
        if (life > 0 || world_rank == 0) {
            MUST(gw_finalize());
            MUST(gw_init(NULL));
        }
    }
    MUST(gw_release(heap));
}

UNIT(hosts_communicators_cost_none_of_its_own)
{
    enum { MANY = 1500 };
    static MPI_Comm hosts[MANY];
    join();
    for (int i = 0; i < MANY; i++) {
        gw_request plan = GW_NULL;
        MPI_Comm_dup(MPI_COMM_WORLD, &hosts[i]);
        gw_comm comm = adopt(hosts[i], GW_ADOPT_SHARE);
        for (int32_t call = 0; call < 18; call++) {
            int32_t value = call;
            gw_view view = host_view(&value, GW_I32, 1);
            MUST(gw_allreduce(&view, &view, GW_SUM, comm, READY));
            CHECK_EQ(value, call * world_size);
        }
        MUST(gw_exchange_init(0, NULL, sizeof(gw_link), GW_ANY_TAG, comm, &plan));
        MUST(gw_release(plan));
        MUST(gw_release(comm));
    }
    for (int i = 0; i < MANY; i++)
        MPI_Comm_free(&hosts[i]);
}

UNIT(collective_that_only_one_rank_makes_through_gangway_says_what_it_waits_for)
{
    join();
    double value = 1;
    gw_view view = host_view(&value, GW_F64, 1);
    MUST(gw_configure("timeout", "0.3s"));
    if (world_rank == 0)
        MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, READY));
    else
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    CHECKF(false, "it ended, with %g", value);
}
