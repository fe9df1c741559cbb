/* Which protocol a call takes unasked, and what the ranks find out when they agree on it. */
#include "reduce.h"

enum { LARGE = (256 << 10) / sizeof(float) };

static void small_integer(const problem *p, int rank, int64_t index, void *element)
{
    number_store(p->type, (double)((rank + 1) * (index % 23)), element);
}

static void sum_of_integers(const problem *p, int ranks, int64_t index, void *element)
{
    small_integer(p, ranks * (ranks + 1) / 2 - 1, index, element);
}

static problem sum_of(gw_type type, int64_t count, gw_memory memory)
{
    return (problem){type,          GW_SUM,          count, small_integer, sum_of_integers,
                     .comm = WORLD, .memory = memory};
}

static bool mpi_moves_gpu_memory(void)
{
    return gpu_count > 0 && strcmp(query("mpi.aware"), "yes") == 0;
}

/* Left to itself, Gangway stages large messages on ob1, where the exchange would gain nothing. */
static void keep_large_messages_on_the_device(void)
{
    if (mpi_moves_gpu_memory() && strcmp(query("mpi.transport"), "ob1") == 0)
        MUST(gw_configure("route", "direct"));
}

static void check_protocol(problem p, const char *expected)
{
    MUST(attempt(&p));
    CHECK_TEXT(query("protocol"), expected);
}

UNIT(exchange_is_for_large_blocking_calls_that_gain_from_it)
{
    gw_memory on_gpu = gpu_count > 0 ? GW_MEMORY_DEVICE : GW_MEMORY_HOST;
    problem large = sum_of(GW_F32, LARGE, on_gpu);
    if (gpu_count > 0) {
        keep_large_messages_on_the_device();
        check_protocol(large, mpi_moves_gpu_memory() ? "exchange" : "mpi");
        MUST(gw_configure("route", NULL));
        check_protocol(sum_of(GW_F32, LARGE - 1, on_gpu), "mpi");
    }
    /* The heap protocol, which would be first for these, has no scan. */
    problem floats = sum_of(GW_F32, LARGE, GW_MEMORY_HOST);
    problem halves = sum_of(GW_F16, 2L * LARGE, GW_MEMORY_HOST);
    floats.kind = halves.kind = SCAN;
    check_protocol(floats, "mpi");
    check_protocol(halves, "exchange");
    large.mode = NONBLOCKING;
    check_protocol(large, "mpi");
}

UNIT(one_rank_can_force_a_protocol_and_mpi_wins)
{
    const char *const last_wants[] = {NULL, "mpi"};
    for (int i = 0; i < LENGTH(last_wants); i++) {
        problem p = sum_of(GW_F32, DOZEN, usual_memory);
        p.comm = settled_comm(world_rank == 0 ? "exchange" : last_wants[i], NULL);
        check_protocol(p, i == 0 ? "exchange" : "mpi");
        MUST(gw_release(p.comm));
    }
}

UNIT(gpu_ranks_stay_on_the_device_while_others_pass_host_memory)
{
    NEED_SIM();
    if (!mpi_moves_gpu_memory())
        SKIP("this MPI can't move GPU memory");
    keep_large_messages_on_the_device();
    for (reducer kind = 0; kind < REDUCERS; kind++) {
        /* One rank or several, and not always the first. */
        bool on_gpu = (kind + 1) >> world_rank & 1;
        problem p = sum_of(GW_F32, LARGE / 8L * DOZEN, on_gpu ? GW_MEMORY_DEVICE : GW_MEMORY_HOST);
        p.kind = kind;
        sim.reset_counters();
        check_protocol(p, "exchange");
        CHECK_EQ(sim.counter("launches") > 0, on_gpu);
        gw_route routes[2];
        MUST(gw_route_last(&routes[0], &routes[1]));
        CHECK(routes[0] == GW_ROUTE_DIRECT && routes[1] <= GW_ROUTE_DIRECT);
    }
    MUST(gw_configure("route", NULL));
}

/* MPICH 4.0 crashes in its own version of this, above 2 KiB. */
UNIT(reduce_works_in_place_at_every_root)
{
    for (int32_t root = 0; root < world_size; root++) {
        array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 2000, from_rank(world_rank));
        MUST(gw_reduce(&a.view, world_rank == root ? &a.view : NULL, GW_MAX, root, WORLD, READY));
        FINISH_WITH(&a, from_rank(world_rank == root ? world_size - 1 : world_rank));
    }
}

UNIT(unequal_counts_in_a_large_call_fail_on_every_rank)
{
    gw_comm chunked = settled_comm(NULL, "1K");
    int64_t extra = world_rank == 1 ? DOZEN : 0;
    for (reducer kind = 0; kind < REDUCERS; kind++) {
        problem p = sum_of(GW_F32, LARGE / 8L * DOZEN + extra, usual_memory);
        p.kind = kind;
        p.comm = kind % 2 ? chunked : WORLD;
        CHECK_FAILS(attempt(&p), GW_ERR_MISMATCH, "differ in the count");
    }
    array one = my_numbers(CONTIGUOUS, 1000 + extra);
    array all = blank(STEPPED, world_size * one.count);
    CHECK_FAILS(gw_bcast(&one.view, 0, chunked, READY), GW_ERR_MISMATCH, "1000", "1012");
    CHECK_FAILS(gw_allgather(&one.view, &all.view, chunked, READY), GW_ERR_MISMATCH, "1000",
                "1012");
    FINISH(&one);
    FINISH(&all);

    problem p = sum_of(world_rank == 1 ? GW_I32 : GW_F32, 1000, usual_memory);
    p.comm = chunked;
    CHECK_FAILS(attempt(&p), GW_ERR_MISMATCH, "differ in the element type");
    p = sum_of(GW_F16, 2L * LARGE + extra, usual_memory);
    CHECK_FAILS(attempt(&p), GW_ERR_MISMATCH, "differ in the count");
    p = sum_of(GW_F32, 1000, usual_memory);
    p.comm = chunked;
    MUST(attempt(&p));
    MUST(gw_release(chunked));
}
