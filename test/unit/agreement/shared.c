/* What travels with the ranks' comparison, and so takes no collective of MPI's. */
#include "mpispy.h"
#include "sample.h"

static int32_t count_nodes(void)
{
    gw_comm node = GW_NULL;
    int32_t place = 0;
    MUST(gw_comm_split_node(WORLD, 0, &node));
    MUST(gw_comm_rank(node, &place));
    MUST(gw_release(node));
    int32_t nodes = place == 0;
    gw_view view = host_view(&nodes, GW_I32, 1);
    MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, READY));
    return nodes;
}

UNIT(small_collectives_go_in_parcels_and_among_nodes_only_where_latency_decides)
{
    bool one_node = count_nodes() == 1;
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++)
        for (int64_t block = 9; block <= 513; block = block == 9 ? 512 : block + 1) {
            bool crosses = (kind == A_BCAST || kind == AN_ALLREDUCE) && block <= 512;
            sample s = sample_new(kind, WORLD, block, GW_MEMORY_HOST, world_rank % 2 * STEPPED);
            for (int again = 0; again < 5; again++) {
                mpi_spy.collectives = 0;
                sample_run(&s, BLOCKING, READY, one_node || crosses ? "agreement" : "mpi");
                CHECK(mpi_spy.collectives <= (!one_node && !crosses));
            }
            sample_free(&s);
        }
}

UNIT(staged_gpu_data_goes_in_parcels_once_its_stream_has_made_it)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    barrier();
    for (int32_t root = 0; root < world_size; root++) {
        array a = numbers_in(world_rank % 2 ? GW_MEMORY_PINNED : GW_MEMORY_DEVICE, STEPPED, 100, 0);
        MUST(gw_configure("route", "staged"));
        fill_late(&a, from_rank(world_rank), stream, LATE_MS);
        MUST(gw_bcast(&a.view, root, WORLD, stream));
        MUST(gw_configure("route", "auto"));
        CHECK_TEXT(query("protocol"), "agreement");
        FINISH_WITH(&a, from_rank(root));
    }
    MUST(gw_stream_destroy(stream));
}

/* On MPICH 4.0 such a root has prepared two wires, which parcels alone would not need. */
UNIT(staged_reduce_in_place_reaches_every_root)
{
    enum { COUNT = 100 };
    NEED_SIM();
    barrier();
    for (int32_t root = 0; root < world_size; root++) {
        array a = numbers_in(GW_MEMORY_DEVICE, STEPPED, COUNT, -from_rank(world_rank == root));
        MUST(gw_configure("route", "staged"));
        MUST(gw_reduce(&a.view, world_rank == root ? &a.view : NULL, GW_MAX, root, WORLD, READY));
        MUST(gw_configure("route", "auto"));
        CHECK_TEXT(query("protocol"), "agreement");
        FINISH_WITH(&a, -from_rank(0));
    }
}

enum { BURST = 50 };

/* Each rank starts them all before the next starts any, and ends them in reverse. */
static void start_in_turn(int count)
{
    array token = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 1, 0);
    array a[BURST];
    gw_request requests[BURST];
    if (world_rank > 0)
        MUST(gw_recv(&token.view, world_rank - 1, 0, WORLD, READY, NULL));
    for (int i = 0; i < count; i++) {
        a[i] = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 2, 100 * i + world_rank);
        MUST(gw_iallreduce(&a[i].view, &a[i].view, GW_MAX, WORLD, READY, &requests[i]));
    }
    if (world_rank + 1 < world_size)
        MUST(gw_send(&token.view, world_rank + 1, 0, WORLD, READY));
    for (int i = count - 1; i >= 0; i--) {
        MUST(gw_wait(&requests[i], NULL));
        FINISH_WITH(&a[i], 100 * i + world_size - 1);
    }
    FINISH(&token);
}

UNIT(small_requests_stay_in_shared_memory_unless_a_rank_is_far_ahead)
{
    bool one_node = count_nodes() == 1;
    for (int again = 0; again < 2; again++) {
        mpi_spy.collectives = 0;
        for (int step = 0; step < BURST; step++)
            start_in_turn(3);
        CHECK_EQ(mpi_spy.collectives, one_node ? 0 : 3 * BURST);
        start_in_turn(BURST);
        CHECK(mpi_spy.collectives > 0);
        start_in_turn(3);
        barrier();
    }
}

UNIT(blocking_call_against_a_request_is_an_error_within_a_node)
{
    if (count_nodes() > 1)
        SKIP("between nodes the two wait for each other, and report that");
    for (int64_t count = 2; count <= 200; count *= 100) {
        array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, count, world_rank);
        driver d = new_driver(world_rank == 0 ? NONBLOCKING : BLOCKING, READY);
        gw_status status = DRIVE(&d, allreduce, &a.view, &a.view, GW_MAX, WORLD);
        CHECK_FAILS(status == GW_OK ? driver_wait(&d) : status, GW_ERR_MISMATCH, "mode");
        CHECK_ARRAY(&a);
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, READY));
        FINISH_WITH(&a, world_size - 1);
    }
}
