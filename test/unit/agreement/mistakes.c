/* One rank's mistake in a collective is an error on all, on any number of ranks and of nodes. */
#include "mpispy.h"
#include "unit.h"

#define IS_ODD_ONE (world_rank == world_size - 1)

static void check_still_works(gw_comm comm)
{
    for (int64_t count = 1; count <= 100; count *= 100) {
        array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, count, world_rank);
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, comm, READY));
        FINISH_WITH(&a, world_size - 1);
    }
}

/* The first collective on a communicator is compared through MPI, and later ones on its board. */
static bool on_new_then_used(int round, gw_comm *comm)
{
    if (round > 0) {
        check_still_works(*comm);
        MUST(gw_release(*comm));
    }
    if (round == 2)
        return false;
    check_step("%s communicator", round == 0 ? "new" : "used");
    MUST(gw_comm_dup(WORLD, comm));
    if (round == 1)
        check_still_works(*comm);
    return true;
}

#define ON_EACH(comm)                                                                              \
    for (gw_comm comm = GW_NULL, round = 0; on_new_then_used((int)round, &(comm)); round++)

UNIT(counts_that_differ_write_nothing)
{
    static const int64_t counts[][2] = {{4, 8}, {8, 4}, {400000, 200000}, {1, 0}, {2, 3000000}};
    for (int i = 0; i < LENGTH(counts); i++)
        ON_EACH(comm)
        {
            array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, counts[i][IS_ODD_ONE], world_rank);
            CHECK_FAILS(gw_bcast(&a.view, 0, comm, READY), GW_ERR_MISMATCH, "differ in the count");
            CHECK_FAILS(gw_allreduce(&a.view, &a.view, GW_SUM, comm, READY), GW_ERR_MISMATCH,
                        "differ in the count");
            FINISH(&a);
        }
}

UNIT(operation_operator_type_and_root_are_named)
{
    ON_EACH(comm)
    {
        array a = my_numbers(STEPPED, 2);
        gw_view other = a.view;
        other.type = IS_ODD_ONE ? GW_F32 : GW_I32;
        CHECK_FAILS(gw_allreduce(&other, &other, GW_SUM, comm, NULL), GW_ERR_MISMATCH, "type",
                    "f32", "i32");
        CHECK_FAILS(gw_allreduce(&a.view, &a.view, IS_ODD_ONE ? GW_MIN : GW_SUM, comm, NULL),
                    GW_ERR_MISMATCH, "operator", "min", "sum");
        CHECK_FAILS(gw_bcast(&a.view, IS_ODD_ONE, comm, NULL), GW_ERR_MISMATCH, "root");
        CHECK_FAILS(IS_ODD_ONE ? gw_barrier(comm, NULL)
                               : gw_scan(&a.view, &a.view, GW_SUM, comm, NULL),
                    GW_ERR_MISMATCH, "operation", "barrier", "scan");
        CHECK_FAILS(IS_ODD_ONE ? gw_comm_dup(comm, &(gw_comm){0}) : gw_barrier(comm, NULL),
                    GW_ERR_MISMATCH, "making a communicator");
        FINISH(&a);
    }
}

UNIT(unequal_blocks_are_compared_pair_by_pair)
{
    int64_t counts[16];
    for (int r = 0; r < LENGTH(counts); r++)
        counts[r] = 3;
    ON_EACH(comm)
    {
        array own = my_numbers(CONTIGUOUS, IS_ODD_ONE ? 5 : 3);
        array all = blank(CONTIGUOUS, 3 * (int64_t)world_size);
        CHECK_FAILS(gw_gatherv(&own.view, &all.view, counts, NULL, 0, comm, NULL), GW_ERR_MISMATCH,
                    "sends 5 elements to rank 0, which expects 3");
        FINISH(&own);
        FINISH(&all);
    }
}

UNIT(refusal_on_one_rank_is_the_same_error_on_all)
{
    ON_EACH(comm)
    {
        array send = my_numbers(CONTIGUOUS, 4);
        array recv = blank(CONTIGUOUS, IS_ODD_ONE ? 3 : 4);
        gw_comm part = WORLD;
        CHECK_FAILS(gw_allreduce(&send.view, &recv.view, GW_SUM, comm, NULL), GW_ERR_MISMATCH,
                    "on rank", "recv holds 3 elements");
        CHECK_FAILS(IS_ODD_ONE ? gw_comm_refuse(comm, 1, GW_ERR_BOUNDS, "the binding says no")
                               : gw_bcast(&send.view, 0, comm, NULL),
                    GW_ERR_BOUNDS, "the binding says no");
        CHECK_FAILS(gw_comm_split(comm, IS_ODD_ONE ? -7 : 0, 0, &part), GW_ERR_ARGUMENT, "-7");
        CHECK_EQ(part, GW_NULL);
        FINISH(&send);
        FINISH(&recv);
    }
}

UNIT(want_of_memory_on_one_rank_is_an_error_on_all)
{
    NEED_SIM();
    /* The last is cut into chunks. */
    for (int64_t count = 2; count <= 2000000; count *= 1000)
        ON_EACH(comm)
        {
            array a = numbers_in(GW_MEMORY_DEVICE, STEPPED, count, world_rank);
            MUST(gw_scratch_trim());
            void *ballast[64];
            int held = 0;
            for (int64_t bytes = 1 << 27; IS_ODD_ONE && bytes >= 256 && held < LENGTH(ballast);)
                if (gw_malloc(GW_MEMORY_DEVICE, bytes, &ballast[held]) == GW_OK)
                    held++;
                else
                    bytes /= 2;
            CHECK_FAILS(gw_allreduce(&a.view, &a.view, GW_SUM, comm, NULL), GW_ERR_NO_MEMORY,
                        "on rank");
            while (held > 0)
                MUST(gw_free(GW_MEMORY_DEVICE, ballast[--held]));
            FINISH(&a);
        }
}

UNIT(stream_that_fails_on_one_rank_is_an_error_on_all)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int64_t count = 2; count <= 200000; count *= 300)
        ON_EACH(comm)
        {
            array a = numbers_in(GW_MEMORY_DEVICE, STEPPED, count, world_rank);
            if (IS_ODD_ONE)
                sim.fail_call("hipEventRecord", 1, 0);
            CHECK_FAILS(gw_scan(&a.view, &a.view, GW_SUM, comm, stream), GW_ERR_DEVICE, "on rank");
            sim.cancel_failures();
            FINISH(&a);
        }
    MUST(gw_stream_destroy(stream));
}

UNIT(block_that_is_too_thin_on_one_rank_fails_the_halo_plan_on_all)
{
    gw_comm cart = GW_NULL;
    gw_request plan = GW_NULL;
    MUST(gw_cart_create(WORLD, 1, &world_size, &(int32_t){1}, 0, &cart));
    array a = my_numbers(CONTIGUOUS, IS_ODD_ONE ? 3 : 8);
    gw_field field = {sizeof field, .view = &a.view, .width = {2}};
    CHECK(gw_halo_init(1, &field, sizeof field, GW_HALO_X, GW_ANY_TAG, cart, &plan) != GW_OK);
    CHECK(strstr(gw_error_message(), "on rank") && plan == GW_NULL);
    check_still_works(cart);
    FINISH(&a);
    MUST(gw_release(cart));
}

UNIT(link_that_is_wrong_on_one_rank_fails_its_peers_plan)
{
    gw_request plan = GW_NULL;
    array a = my_numbers(CONTIGUOUS, 4);
    gw_view view = a.view;
    view.offset = world_rank == 1 ? 4 : 0;
    gw_link link = {sizeof link, PEER, .send = &view, .recv = &view};
    if (world_rank < 2)
        CHECK_FAILS(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, WORLD, &plan),
                    GW_ERR_BOUNDS, world_rank == 1 ? "outside" : "rank 1");
    FINISH(&a);
}

UNIT(plan_whose_types_differ_from_its_peers_is_refused)
{
    if (world_rank > 1)
        return;
    gw_request plan = GW_NULL;
    array a = my_numbers(CONTIGUOUS, 4);
    gw_view halves[] = {a.view, a.view};
    gw_link links[2];
    for (int i = 0; i < 2; i++) {
        MUST(gw_view_slice(&halves[i], 0, 2 * (int64_t)i, 2, 1));
        links[i] = (gw_link){sizeof *links, PEER, .send = &halves[i], .recv = &halves[i]};
    }

    /* How a run of one type is cut into views doesn't matter. */
    gw_link whole = {sizeof whole, PEER, .send = &a.view, .recv = &a.view};
    MUST(gw_exchange_init(world_rank + 1, world_rank ? links : &whole, sizeof whole, GW_ANY_TAG,
                          WORLD, &plan));
    MUST(gw_release(plan));

    /* Both have as many of each type, but in opposite orders. */
    halves[world_rank].type = GW_F32;
    CHECK_FAILS(gw_exchange_init(2, links, sizeof *links, GW_ANY_TAG, WORLD, &plan),
                GW_ERR_MISMATCH, "element types");
    FINISH(&a);
}

UNIT(other_modes_report_by_their_wait_and_write_nothing)
{
    for (call_mode mode = NONBLOCKING; in_mode(mode); mode++)
        for (int64_t count = 2; count <= 200000; count *= 100000) {
            array a = my_numbers(CONTIGUOUS, IS_ODD_ONE ? 2 * count : count);
            array thin = blank(CONTIGUOUS, IS_ODD_ONE ? count : 2 * count);
            array wide = my_numbers(CONTIGUOUS, 2 * count);
            driver d[2] = {new_driver(mode, NULL), new_driver(mode, NULL)};
            MUST(DRIVE(&d[0], allreduce, &a.view, &a.view, GW_SUM, WORLD));
            CHECK_FAILS(driver_wait(&d[0]), GW_ERR_MISMATCH, "differ in the count");
            gw_status status = DRIVE(&d[1], allreduce, &wide.view, &thin.view, GW_SUM, WORLD);
            CHECK_EQ(status, IS_ODD_ONE ? GW_ERR_MISMATCH : GW_OK);
            if (!IS_ODD_ONE)
                CHECK_FAILS(driver_wait(&d[1]), GW_ERR_MISMATCH, "refused on rank");
            check_still_works(WORLD);
            driver_release(&d[0]);
            driver_release(&d[1]);
            FINISH(&a);
            FINISH(&thin);
            FINISH(&wide);
        }
}

UNIT(request_waits_for_no_peer_even_on_a_new_communicator)
{
    gw_comm comms[2];
    gw_request requests[2];
    array arrays[2];
    for (int i = 0; i < 2; i++)
        MUST(gw_comm_dup(WORLD, &comms[i]));
    /* Odd ranks start one only after a blocking collective on another communicator. */
    for (int i = 0; i < 2; i++) {
        int which = (i + world_rank) % 2;
        arrays[which] = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 50, world_rank);
        MUST(gw_iallreduce(&arrays[which].view, &arrays[which].view, GW_MAX, comms[which], READY,
                           &requests[which]));
        barrier();
    }
    MUST(gw_waitall(2, requests, NULL, 0));
    for (int i = 0; i < 2; i++) {
        FINISH_WITH(&arrays[i], world_size - 1);
        MUST(gw_release(comms[i]));
    }
}

UNIT(small_sum_is_the_same_to_the_last_bit_on_all_ranks_and_in_every_call)
{
    gw_comm comm = GW_NULL;
    double first = 0;
    MUST(gw_comm_dup(WORLD, &comm));
    for (int call = 0; call < 40; call++) {
        double sums[] = {0.1 * (world_rank + 1) * (world_rank % 2 ? 1e9 : 1), world_rank + call};
        gw_view view = host_view(sums, GW_F64, 2);
        MUST(gw_allreduce(&view, &view, GW_SUM, comm, READY));
        CHECK(sums[1] == world_size * (call + (world_size - 1) / 2.0));
        first = call == 0 ? sums[0] : first;
        sums[1] = -sums[0];
        MUST(gw_allreduce(&view, &view, GW_MAX, comm, READY));
        CHECK(sums[0] == first && sums[1] == -first);
    }
    MUST(gw_release(comm));
}

/* Recursive doubling among n nodes sends at most 1 + log2(n) messages from each. */
UNIT(comparing_takes_one_exchange_among_the_nodes_and_no_call_of_mpi_within_one)
{
    gw_comm node = GW_NULL;
    int32_t place = 0;
    MUST(gw_comm_split_node(WORLD, 0, &node));
    MUST(gw_comm_rank(node, &place));
    int32_t nodes = place == 0;
    gw_view view = host_view(&nodes, GW_I32, 1);
    MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, READY));
    int most = place > 0 ? 0 : 31 - __builtin_clz((unsigned)nodes) + !!(nodes & (nodes - 1));
    for (int64_t count = 8; count <= 8000; count *= 10) {
        array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, count, world_rank);
        /* The first large one sets the heap protocol up. */
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, READY));
        mpi_spy.sends = mpi_spy.collectives = 0;
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, READY));
        CHECK(mpi_spy.sends <= most && (mpi_spy.sends > 0) == (most > 0));
        CHECK_EQ(mpi_spy.collectives, nodes > 1 && count > 512);
        FINISH_WITH(&a, world_size - 1);
    }
    MUST(gw_release(node));
}

UNIT(persistent_collective_that_one_rank_cannot_run_fails_on_all)
{
    gw_request both[2];
    array a[2];
    for (int i = 0; i < 2; i++) {
        a[i] = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 50, world_rank);
        MUST(gw_allreduce_init(&a[i].view, &a[i].view, GW_MAX, WORLD, &both[i]));
    }
    gw_envelope envelope = {.size = IS_ODD_ONE ? 1 : sizeof envelope};
    CHECK_FAILS(gw_run(both[0], READY, &envelope), GW_ERR_ARGUMENT, "envelope");
    for (int way = 0; way < 4; way++) {
        gw_request run = both[0];
        check_step("way %d to run one that is still active", way);
        MUST(gw_start(both[0], READY));
        if (!IS_ODD_ONE)
            MUST(gw_wait(&both[0], NULL));
        gw_status status = way == 0   ? gw_run(both[0], READY, NULL)
                           : way == 1 ? gw_start(both[0], READY)
                           : way == 2 ? gw_enqueue(both[0], NULL, &run)
                                      : gw_startall(2, both, READY);
        CHECK_EQ(status == GW_OK ? gw_wait(&run, NULL) : status, GW_ERR_STATE);
        CHECK_EQ(gw_wait(&both[1], NULL), way == 3 && !IS_ODD_ONE ? GW_ERR_STATE : GW_OK);
        MUST(gw_wait(&both[0], NULL));
        check_still_works(WORLD);
    }
    for (int i = 0; i < 2; i++) {
        MUST(gw_release(both[i]));
        FINISH_WITH(&a[i], i == 0 ? world_size - 1 : world_rank);
    }
}

UNIT(started_and_enqueued_runs_match_after_the_protocol_has_changed)
{
    for (int to_mpi = 0; to_mpi < 2; to_mpi++) {
        gw_comm comm = GW_NULL;
        driver d = new_driver(IS_ODD_ONE ? PERSISTENT_ENQUEUED : PERSISTENT, NULL);
        array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 2, world_rank);
        MUST(gw_comm_dup(WORLD, &comm));
        MUST(gw_comm_set_protocol(comm, to_mpi ? GW_PROTOCOL_AUTO : GW_PROTOCOL_MPI));
        MUST(gw_allreduce_init(&a.view, &a.view, GW_MAX, comm, &d.persistent));
        MUST(gw_comm_set_protocol(comm, to_mpi ? GW_PROTOCOL_MPI : GW_PROTOCOL_AUTO));
        MUST(driver_run(&d));
        MUST(driver_wait(&d));
        driver_release(&d);
        FINISH_WITH(&a, world_size - 1);
        MUST(gw_release(comm));
    }
}

UNIT(request_is_compared_first_though_a_blocking_collective_comes_between)
{
    for (int way = 0; way < 4; way++) {
        gw_comm comm = GW_NULL, other = GW_NULL;
        gw_request request = GW_NULL;
        check_step("blocking call %d", way);
        MUST(gw_comm_dup(WORLD, &comm));
        array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, IS_ODD_ONE ? 10000 : 20000, world_rank);
        array b =
            numbers_in(GW_MEMORY_HOST, CONTIGUOUS, way == 2 ? 300000 : 1 + 49 * way, world_rank);
        barrier();
        /* The last rank comes to the request only afterwards. */
        if (!IS_ODD_ONE)
            MUST(gw_ibcast(&a.view, 0, comm, READY, &request));
        MUST(gw_allreduce(&b.view, &b.view, GW_MAX, WORLD, NULL));
        if (way == 3)
            MUST(gw_comm_dup(WORLD, &other));
        if (IS_ODD_ONE)
            MUST(gw_ibcast(&a.view, 0, comm, READY, &request));
        CHECK_FAILS(gw_wait(&request, NULL), GW_ERR_MISMATCH, "differ in the count");
        check_still_works(comm);
        FINISH(&a);
        FINISH_WITH(&b, world_size - 1);
        MUST(gw_release(comm));
        MUST(gw_release(other));
    }
}
