/* All-to-alls of views: through a node's shared memory, and what a rank sends to itself. */
#include "large.h"

/* The same both ways. Some are empty, and if `longest` is large, a few take several rounds. */
static int64_t count_between(int32_t a, int32_t b, int64_t longest)
{
    uint64_t bits =
        scramble((uint64_t)(a + b) * MOST_RANKS * MOST_RANKS + (uint64_t)a * (uint64_t)b);
    return bits % 5 == 0 ? 0 : bits % 11 == 1 ? longest : 24 * (int64_t)(1 + bits / 16 % 20);
}

static int32_t first_between(int32_t from, int32_t to)
{
    return 1000 * (MOST_RANKS * from + to);
}

static void check_views(team t, int64_t longest, bool in_place)
{
    static int turn;
    array sends[MOST_RANKS] = {0};
    array recvs[MOST_RANKS] = {0};
    gw_view views[2][MOST_RANKS];
    check_step("%d ranks, up to %d elements, in place %d", t.size, (int)longest, in_place);
    for (int32_t peer = 0; peer < t.size; peer++) {
        int64_t count = count_between(world_rank, peer, longest);
        uint64_t bits = scramble((uint64_t)++turn * MOST_RANKS + (uint64_t)world_rank);
        sends[peer] = numbers_in(GW_MEMORY_HOST, (layout_kind)(bits % RECV_LAYOUTS), count,
                                 first_between(world_rank, peer));
        recvs[peer] =
            numbers_in(GW_MEMORY_HOST, (layout_kind)(bits / 64 % RECV_LAYOUTS), count, -1);
        views[0][peer] = sends[peer].view;
        views[1][peer] = in_place ? sends[peer].view : recvs[peer].view;
    }
    MUST(gw_alltoallw(views[0], views[1], sizeof(gw_view), t.comm, READY));
    CHECK_TEXT(query("protocol"), "heap");
    for (int32_t peer = 0; peer < t.size; peer++) {
        FINISH_WITH(in_place ? &sends[peer] : &recvs[peer], first_between(peer, world_rank));
        FINISH(in_place ? &recvs[peer] : &sends[peer]);
    }
}

UNIT(views_of_any_sizes_go_through_shared_memory)
{
    static const int64_t longest[] = {24, 24 * 800, 24 * 7001};
    const int32_t sizes[] = {2, 3, world_size};
    for (int i = 0; i < LENGTH(sizes); i++) {
        team t = team_new(sizes[i], NULL, NULL);
        for (int k = 0; k < 2 * LENGTH(longest) && t.comm != GW_NULL; k++)
            check_views(t, longest[k / 2], k % 2);
        team_free(t);
    }
}

/* Only rank 1 has to pack, and so the ranks vote differently. */
UNIT(one_rank_that_packs_takes_all_through_shared_memory)
{
    enum { RANKS = 3, EACH = 48 };
    static const int64_t counts[RANKS] = {EACH, EACH, EACH};
    team t = team_new(RANKS, NULL, NULL);
    for (int packs = 0; packs < 2 && t.comm != GW_NULL; packs++) {
        array send = numbers_in(GW_MEMORY_HOST, packs && world_rank == 1 ? TRANSPOSED : CONTIGUOUS,
                                RANKS * EACH, from_rank(world_rank));
        array recv = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, RANKS * EACH, -1);
        MUST(gw_alltoallv(&send.view, counts, NULL, &recv.view, counts, NULL, t.comm, READY));
        CHECK_TEXT(query("protocol"), packs ? "heap" : "mpi");
        for (int32_t peer = 0; peer < RANKS; peer++)
            write_numbers(&recv, peer * EACH, EACH, from_rank(peer) + world_rank * EACH);
        FINISH(&send);
        FINISH(&recv);
    }
    team_free(t);
}

/* Rank 0's blocks stay where they are, and the others receive theirs in reverse order. */
UNIT(blocks_in_place_may_be_received_elsewhere_than_they_are_sent_from)
{
    enum { RANKS = 3 };
    static const int32_t sizes[] = {48, 24 * 3000};
    team t = team_new(RANKS, NULL, NULL);
    for (int i = 0; i < LENGTH(sizes) && t.comm != GW_NULL; i++) {
        const int32_t each = sizes[i];
        const int64_t counts[RANKS] = {each, each, each};
        int64_t starts[RANKS];
        for (int32_t peer = 0; peer < RANKS; peer++)
            starts[peer] = (int64_t)each * (world_rank == 0 ? peer : RANKS - 1 - peer);
        array both =
            numbers_in(GW_MEMORY_HOST, TRANSPOSED, (int64_t)RANKS * each, from_rank(world_rank));
        MUST(gw_alltoallv(&both.view, counts, NULL, &both.view, counts, starts, t.comm, READY));
        CHECK_TEXT(query("protocol"), "heap");
        for (int32_t peer = 0; peer < RANKS; peer++)
            write_numbers(&both, starts[peer], each, from_rank(peer) + world_rank * each);
        FINISH(&both);
    }
    team_free(t);
}

/* The first call sets shared memory up, which takes long enough for any stream. */
UNIT(rank_that_only_receives_waits_for_its_stream)
{
    enum { COUNT = 48 };
    NEED_SIM();
    gw_stream stream = new_stream();
    team t = team_new(2, NULL, NULL);
    for (int turn = 0; turn < 3 && t.comm != GW_NULL; turn++) {
        const int64_t sent[] = {world_rank == 1 ? COUNT : 0, 0};
        const int64_t received[] = {0, world_rank == 0 ? COUNT : 0};
        array send = numbers_in(GW_MEMORY_PINNED, TRANSPOSED, COUNT, from_rank(world_rank));
        array recv = numbers_in(GW_MEMORY_PINNED, TRANSPOSED, COUNT, -1);
        if (world_rank == 0)
            fill_late(&recv, -1, stream, 4 * LATE_MS);
        MUST(gw_alltoallv(&send.view, sent, NULL, &recv.view, received, NULL, t.comm, stream));
        CHECK_TEXT(query("protocol"), "heap");
        MUST(gw_stream_synchronize(stream));
        FINISH(&send);
        FINISH_WITH(&recv, world_rank == 0 ? from_rank(1) : -1);
    }
    team_free(t);
    MUST(gw_stream_destroy(stream));
}

UNIT(what_a_rank_sends_to_itself_on_a_gpu_is_one_launch)
{
    enum { COUNT = 2400 };
    NEED_SIM();
    gw_stream stream = new_stream();
    for (call_mode mode = 0; in_mode(mode); mode++) {
        array send = numbers_in(GW_MEMORY_DEVICE, TRANSPOSED, COUNT, 7);
        array recv = numbers_in(GW_MEMORY_DEVICE, mode % 2 ? BLOCK : CONTIGUOUS, COUNT, -1);
        driver d = new_driver(mode, stream);
        sim.reset_counters();
        MUST(DRIVE(&d, alltoallw, &send.view, &recv.view, sizeof(gw_view), GW_COMM_SELF));
        MUST(driver_wait(&d));
        CHECK_EQ(sim.counter("launches"), 1);
        CHECK_EQ(sim.counter("copies"), 0);
        driver_release(&d);
        FINISH(&send);
        FINISH_WITH(&recv, 7);
    }
    MUST(gw_stream_destroy(stream));
}
