/* Distributed graphs, and what the matrix leaves out of the neighbourhood collectives. */
#include "host.h"

#define NEXT     ((world_rank + 1) % world_size)
#define PREVIOUS ((world_rank + world_size - 1) % world_size)

/* Each rank has two edges to the next. */
static void check_double_ring(gw_comm graph)
{
    int32_t kind = 0;
    MUST(gw_topo_test(graph, &kind));
    CHECK_EQ(kind, GW_DIST_GRAPH);
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        array send = my_numbers(STEPPED, 6);
        array recv = blank(REVERSED, 6);
        driver d = new_driver(mode, NULL);
        MUST(DRIVE(&d, neighbor_alltoall, &send.view, &recv.view, graph));
        MUST(driver_wait(&d));
        FINISH_WITH(&recv, from_rank(PREVIOUS));
        driver_release(&d);
        array_free(&send);
    }
}

static gw_comm new_double_ring(void)
{
    gw_comm graph = GW_NULL;
    MUST(gw_dist_graph_create_adjacent(WORLD, 2, (int32_t[]){PREVIOUS, PREVIOUS}, NULL, 2,
                                       (int32_t[]){NEXT, NEXT}, NULL, 0, &graph));
    return graph;
}

static gw_comm new_grid(int32_t axes, const int32_t *dims, const int32_t *periodic)
{
    gw_comm cart = GW_NULL;
    MUST(gw_cart_create(WORLD, axes, dims, periodic, 0, &cart));
    return cart;
}

UNIT(graph_of_the_host_can_be_adopted_and_a_duplicate_keeps_it)
{
    join();
    MPI_Comm theirs;
    const int weights[] = {3, 4};
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, (int[]){PREVIOUS, PREVIOUS}, weights, 2,
                                   (int[]){NEXT, NEXT}, weights, MPI_INFO_NULL, 0, &theirs);
    gw_comm graphs[3] = {adopt(theirs, GW_ADOPT_SHARE), adopt(theirs, GW_ADOPT_DUPLICATE)};
    MUST(gw_comm_dup(graphs[1], &graphs[2]));
    /* After many blocking calls, a shared communicator gets a private duplicate. */
    for (int i = 0; i < 20; i++)
        MUST(gw_barrier(graphs[0], READY));
    for (int i = 0; i < LENGTH(graphs); i++) {
        check_double_ring(graphs[i]);
        MUST(gw_release(graphs[i]));
    }
    MPI_Comm_free(&theirs);
}

UNIT(weighted_star_has_the_edges_that_mpi_sees)
{
    join();
    gw_comm star = GW_NULL;
    int32_t in = world_rank == 0 ? 2 : 0;
    int32_t out = world_rank == 1 || world_rank == 2;
    MUST(gw_dist_graph_create_adjacent(WORLD, in, (int32_t[]){2, 1}, (int32_t[]){20, 10}, out,
                                       &(int32_t){0}, out ? &(int32_t){10 * world_rank} : NULL, 0,
                                       &star));
    int32_t ours[3];
    int theirs[3];
    MUST(gw_dist_graph_neighbors_count(star, &ours[0], &ours[1], &ours[2]));
    MPI_Dist_graph_neighbors_count(plain(star), &theirs[0], &theirs[1], &theirs[2]);
    CHECK(ours[0] == in && ours[1] == out && ours[2] == 1);
    CHECK(theirs[0] == in && theirs[1] == out && theirs[2]);

    int32_t got[4][2] = {{-7, -7}, {-7, -7}, {-7, -7}, {-7, -7}};
    MUST(gw_dist_graph_neighbors(star, 1, got[0], got[1], 2, got[2], got[3]));
    CHECK(got[0][0] == (in ? 2 : -7) && got[1][0] == (in ? 20 : -7));
    CHECK(got[2][0] == (out ? 0 : -7) && got[3][0] == (out ? 10 * world_rank : -7));
    CHECK(got[0][1] == -7 && got[1][1] == -7 && got[2][1] == -7 && got[3][1] == -7);

    /* A side without neighbours needs no counts, and leaves its view alone. */
    array send = my_numbers(STEPPED, 2);
    array recv = blank(STEPPED, 4);
    const int64_t twos[] = {2, 2};
    MUST(gw_neighbor_alltoallv(&send.view, out ? twos : NULL, NULL, &recv.view, in ? twos : NULL,
                               NULL, star, READY));
    MUST(gw_neighbor_alltoall(&send.view, &recv.view, star, READY));
    for (int i = 0; i < in; i++)
        write_numbers(&recv, 2 * i, 2, from_rank(2 - i));
    FINISH(&recv);
    FINISH(&send);
    MUST(gw_release(star));
}

UNIT(grid_lists_its_neighbours_axis_by_axis)
{
    join();
    gw_comm cart = new_grid(2, (int32_t[]){world_size, 1}, (int32_t[]){1, 0});
    const int32_t expected[] = {PREVIOUS, NEXT, GW_PROC_NULL, GW_PROC_NULL};
    int32_t sources[4];
    int32_t dests[4];
    int32_t kinds[2];
    MUST(gw_dist_graph_neighbors(cart, 4, sources, NULL, 4, dests, NULL));
    CHECK(memcmp(sources, expected, sizeof expected) == 0);
    CHECK(memcmp(dests, expected, sizeof expected) == 0);
    MUST(gw_topo_test(cart, &kinds[0]));
    MUST(gw_topo_test(WORLD, &kinds[1]));
    CHECK(kinds[0] == GW_CART && kinds[1] == GW_UNDEFINED);
    MUST(gw_release(cart));
}

/* MPIs pair repeated edges differently in their blocking and nonblocking calls. */
UNIT(one_request_is_right_whether_it_is_run_or_started)
{
    join();
    gw_comm cart = new_grid(3, (int32_t[]){2, 1, 2}, (int32_t[]){1, 1, 1});
    MUST(gw_comm_set_protocol(cart, GW_PROTOCOL_HEAP));
    const int32_t sources[] = {world_rank ^ 2, world_rank, world_rank ^ 1};
    array send = my_numbers(CONTIGUOUS, 6);
    array recv = blank(CONTIGUOUS, 6);
    gw_request request = GW_NULL;
    MUST(gw_neighbor_alltoall_init(&send.view, &recv.view, cart, &request));
    for (int turn = 0; turn < 3; turn++) {
        fill_now(&recv, 0);
        MUST(turn == 1 ? gw_run(request, READY, NULL) : gw_start(request, READY));
        MUST(gw_wait(&request, NULL));
        for (int block = 0; block < 6; block++)
            write_numbers(&recv, block, 1, from_rank(sources[block / 2]) + (block ^ 1));
        CHECK_ARRAY(&recv);
    }
    MUST(gw_release(request));
    MUST(gw_release(cart));
    array_free(&send);
    array_free(&recv);
}

UNIT(bad_graphs_are_refused)
{
    join();
    gw_comm graph = GW_NULL;
    const int32_t own[] = {world_rank};
    int32_t out = 0;
    CHECK_FAILS(gw_dist_graph_create_adjacent(WORLD, -1, own, NULL, 1, own, NULL, 0, &graph),
                GW_ERR_ARGUMENT, "indegree is -1");
    CHECK_FAILS(gw_dist_graph_create_adjacent(WORLD, 1, own, NULL, 1, NULL, NULL, 0, &graph),
                GW_ERR_ARGUMENT, "dests is null");
    CHECK_FAILS(gw_dist_graph_create_adjacent(WORLD, 1, &world_size, NULL, 1, own, NULL, 0, &graph),
                GW_ERR_RANK, "sources[0] is 4");
    CHECK_FAILS(gw_dist_graph_create_adjacent(WORLD, 1, own, own, 1, own, NULL, 0, &graph),
                GW_ERR_ARGUMENT, "dest_weights");
    CHECK_FAILS(
        gw_dist_graph_create_adjacent(WORLD, 1, own, &(int32_t){-2}, 1, own, own, 0, &graph),
        GW_ERR_ARGUMENT, "source_weights[0] is -2");
    CHECK_FAILS(gw_dist_graph_neighbors_count(WORLD, &out, &out, &out), GW_ERR_ARGUMENT,
                "neither Cartesian nor a distributed graph");
    graph = new_double_ring();
    CHECK_FAILS(gw_dist_graph_neighbors(graph, -1, &out, NULL, 1, &out, NULL), GW_ERR_ARGUMENT,
                "max_sources is -1");
    MUST(gw_release(graph));
}

UNIT(bad_calls_are_refused_and_move_nothing)
{
    join();
    gw_comm graph = new_double_ring();
    array two = my_numbers(CONTIGUOUS, 2);
    array three = my_numbers(CONTIGUOUS, 3);
    array four = blank(CONTIGUOUS, 4);
    const gw_view *recv = &four.view;
    const int64_t twos[] = {2, 2};
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        driver d = new_driver(mode, NULL);
        CHECK_FAILS(DRIVE(&d, neighbor_allgather, &two.view, recv, WORLD), GW_ERR_ARGUMENT,
                    "neighbor_allgather", "gw_cart_create");
        CHECK_FAILS(DRIVE(&d, neighbor_allgather, &three.view, recv, graph), GW_ERR_MISMATCH,
                    "2 elements for each of 2 sources", "3");
        CHECK_FAILS(DRIVE(&d, neighbor_alltoall, &three.view, recv, graph), GW_ERR_MISMATCH,
                    "send holds 3", "2 dests");
        CHECK_FAILS(DRIVE(&d, neighbor_alltoall, &two.view, recv, graph), GW_ERR_MISMATCH,
                    "must be equal");
        CHECK_FAILS(DRIVE(&d, neighbor_alltoall, recv, recv, graph), GW_ERR_OVERLAP,
                    "can't work in place");
        CHECK_FAILS(DRIVE(&d, neighbor_allgatherv, &two.view, recv, NULL, NULL, graph),
                    GW_ERR_ARGUMENT, "counts is null");
        CHECK_FAILS(
            DRIVE(&d, neighbor_allgatherv, &two.view, recv, twos, ((int64_t[]){0, 3}), graph),
            GW_ERR_BOUNDS, "neighbour 1");
        CHECK_FAILS(
            DRIVE(&d, neighbor_allgatherv, &two.view, recv, twos, ((int64_t[]){0, 1}), graph),
            GW_ERR_OVERLAP, "neighbours 0 and 1");
    }
    check_double_ring(graph);
    FINISH(&two);
    FINISH(&three);
    FINISH(&four);
    MUST(gw_release(graph));
}

UNIT(checking_compares_the_counts_along_the_edges)
{
    join();
    gw_comm graph = new_double_ring();
    array send = my_numbers(CONTIGUOUS, world_rank == 1 ? 1 : 2);
    array recv = blank(CONTIGUOUS, 4);
    MUST(gw_configure("check", "1"));
    check_double_ring(graph);
    CHECK_FAILS(
        gw_neighbor_allgatherv(&send.view, &recv.view, (int64_t[]){2, 2}, NULL, graph, READY),
        GW_ERR_MISMATCH, "rank 1 sends 2 elements to rank 2, which expects 4");
    MUST(gw_configure("check", NULL));
    FINISH(&recv);
    FINISH(&send);
    MUST(gw_release(graph));
}
