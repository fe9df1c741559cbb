/* Transfers too large for an int, or for the staging limit. */
#include <stdlib.h>
#include <sys/mman.h>

#include "unit.h"

#define MIB (INT64_C(1) << 20)

/* Of a length that divides no power of two, so that a piece in the wrong place shows. */
enum { PERIOD = 16 * 251 * 257 };
static unsigned char pattern[PERIOD];

/* Ten times a byte still fits in one, so sums come out alike for integers of any width. */
static void make_pattern(unsigned times)
{
    for (unsigned i = 0; i < PERIOD; i++)
        pattern[i] = (unsigned char)(scramble(i) % 25 * times);
}

static size_t piece_at(int64_t at, int64_t bytes)
{
    return (size_t)(bytes - at < PERIOD ? bytes - at : PERIOD);
}

static void fill(unsigned char *data, int64_t bytes, unsigned times)
{
    make_pattern(times);
    for (int64_t at = 0; at < bytes; at += PERIOD)
        copy_now(data + at, pattern, (int64_t)piece_at(at, bytes));
}

static void check_filled(const unsigned char *data, int64_t bytes, unsigned times)
{
    static unsigned char piece[PERIOD];
    make_pattern(times);
    for (int64_t at = 0; at < bytes; at += PERIOD) {
        copy_now(piece, data + at, (int64_t)piece_at(at, bytes));
        if (!CHECKF(memcmp(piece, pattern, piece_at(at, bytes)) == 0, "wrong data from byte %lld",
                    (long long)at))
            return;
    }
}

UNIT(counts_above_2_to_the_31_arrive_whole)
{
    const int64_t count = (INT64_C(1) << 31) + 8;
    if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < 5 * count)
        SKIP("needs 10 GiB of memory");
    world_start();
    unsigned char *data =
        mmap(NULL, (size_t)count + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        give_up("out of memory");
    madvise(data, (size_t)count, MADV_HUGEPAGE);
    gw_view view = host_view(data, GW_U8, count);
    data[count] = (unsigned char)(7 + world_rank);

    check_step("send");
    if (world_rank == 0) {
        fill(data, count, 1);
        MUST(gw_send(&view, PEER, 0, WORLD, READY));
    } else {
        gw_envelope envelopes[2] = {new_envelope(), new_envelope()};
        MUST(gw_probe(PEER, 0, WORLD, &envelopes[0]));
        MUST(gw_recv(&view, PEER, 0, WORLD, READY, &envelopes[1]));
        CHECK(envelopes[0].bytes == count && envelopes[1].bytes == count);
        check_filled(data, count, 1);
        fill(data, count, 3);
    }
    check_step("bcast");
    MUST(gw_bcast(&view, 1, WORLD, READY));
    check_step("allreduce");
    MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, READY));
    CHECK_TEXT(query("protocol"), getenv("GANGWAY_ROUTE") ? getenv("GANGWAY_ROUTE") : "heap");
    check_filled(data, count, 6);

    check_step("ibcast");
    MUST(gw_buffer_wrap(data, count, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL, &view.buffer));
    if (world_rank == 0)
        fill(data, count, 5);
    gw_request request;
    MUST(gw_ibcast(&view, 0, WORLD, READY, &request));
    MUST(gw_wait(&request, NULL));
    check_filled(data, count, 5);
    /* MPI takes as much memory again for this, which is slow. */
    const char *thorough = getenv("GANGWAY_TEST_THOROUGH");
    if (thorough && strcmp(thorough, "1") == 0) {
        check_step("iallreduce");
        MUST(gw_iallreduce(&view, &view, GW_SUM, WORLD, READY, &request));
        MUST(gw_wait(&request, NULL));
        check_filled(data, count, 10);
    }
    MUST(gw_release(view.buffer));
    CHECK_EQ(data[count], 7 + world_rank);
}

/* Each block holds whole periods, so that every block of an array holds the same. */
static const int64_t block = 66 * MIB / PERIOD * PERIOD;

/* Views of both blocks, and of the first, of a filled send array and a receive array. */
static const unsigned char *make_device_arrays(gw_view all[2], gw_view one[2])
{
    unsigned char *data[2];
    for (int i = 0; i < 2; i++) {
        MUST(gw_malloc(GW_MEMORY_DEVICE, 2 * block, (void **)&data[i]));
        all[i] = host_view(data[i], GW_U64, 2 * block / 8);
        one[i] = host_view(data[i], GW_U64, block / 8);
        all[i].memory = one[i].memory = GW_MEMORY_DEVICE;
    }
    fill(data[0], 2 * block, 1 + 2 * (unsigned)world_rank);
    return data[1];
}

static void check_scratch_is_within_64_mib(void)
{
    int64_t peak = strtoll(query("scratch.peak"), NULL, 10);
    CHECKF(peak > 0 && peak <= 64 * MIB, "the peak is %lld bytes", (long long)peak);
    if (sim.version)
        CHECK(sim.counter("peak_bytes") <= 4 * block + 65 * MIB);
}

UNIT(staging_of_large_collectives_stays_within_64_mib)
{
    MUST(gw_configure("route", "staged"));
    world_start();
    NEED_GPU();
    gw_view all[2];
    gw_view one[2];
    const unsigned char *result = make_device_arrays(all, one);
    unsigned rank = (unsigned)world_rank;

    /* Each result differs from the one before, on at least one rank. */
    MUST(gw_allreduce(&one[0], &one[1], GW_SUM, WORLD, NULL));
    check_filled(result, block, 4);
    MUST(gw_scatter(&all[0], &one[1], 0, WORLD, NULL));
    check_filled(result, block, 1);
    MUST(gw_reduce_scatter(&all[0], &one[1], NULL, GW_SUM, WORLD, NULL));
    check_filled(result, block, 4);
    MUST(gw_scan(&one[0], &one[1], GW_SUM, WORLD, NULL));
    check_filled(result, block, rank == 0 ? 1 : 4);
    MUST(gw_bcast(&one[1], 1, WORLD, NULL));
    check_filled(result, block, 4);
    MUST(gw_allgather(&one[0], &all[1], WORLD, NULL));
    check_filled(result, block, 1);
    check_filled(result + block, block, 3);
    MUST(gw_alltoall(&all[1], &all[1], WORLD, NULL));
    check_filled(result, 2 * block, 1 + 2 * rank);
    MUST(gw_gather(&one[0], &all[1], 0, WORLD, NULL));
    check_filled(result + block, block, 3);
    check_scratch_is_within_64_mib();
}

static void check_stayed_on_the_device(const char *name, gw_status status)
{
    check_step("%s", name);
    MUST(status);
    gw_route routes[2];
    MUST(gw_route_last(&routes[0], &routes[1]));
    CHECK(routes[0] == GW_ROUTE_DIRECT && routes[1] <= GW_ROUTE_DIRECT);
    CHECK_TEXT(query("protocol"), "exchange");
    CHECK(sim.counter("launches") > 0);
    CHECK_EQ(sim.counter("allocations.pinned"), 0);
    check_scratch_is_within_64_mib();
    sim.reset_counters();
}

UNIT(large_reductions_stay_on_the_device_where_mpi_can_only_move_it)
{
    world_start();
    NEED_SIM();
    gw_view all[2];
    gw_view one[2];
    const unsigned char *result = make_device_arrays(all, one);
    sim.reset_counters();

    /* Each result differs from the one before, on rank 1. */
    check_stayed_on_the_device("allreduce", gw_allreduce(&one[0], &one[1], GW_SUM, WORLD, NULL));
    check_filled(result, block, 4);
    check_stayed_on_the_device("exscan", gw_exscan(&one[0], &one[1], GW_SUM, WORLD, NULL));
    check_filled(result, block, world_rank == 0 ? 4 : 1);
    check_stayed_on_the_device("scan", gw_scan(&one[1], &one[1], GW_SUM, WORLD, NULL));
    check_filled(result, block, world_rank == 0 ? 4 : 5);
    check_stayed_on_the_device("reduce_scatter",
                               gw_reduce_scatter(&all[0], &one[1], NULL, GW_SUM, WORLD, NULL));
    check_filled(result, block, 4);
    check_stayed_on_the_device("reduce", gw_reduce(&one[1], &one[1], GW_SUM, 1, WORLD, NULL));
    check_filled(result, block, world_rank == 0 ? 4 : 8);
}

/* Of another size than the next call needs. */
static void leave_idle_scratch(void)
{
    MUST(gw_scratch_trim());
    array a = numbers_in(GW_MEMORY_DEVICE, REVERSED, 3 * MIB / 4, from_rank(world_rank));
    swap_with_peer(&a, &a, READY);
    FINISH_WITH(&a, from_rank(PEER));
}

UNIT(idle_scratch_is_freed_before_an_allocation_fails)
{
    setenv("HIPSIM_MEMORY_MB", "24", 1);
    world_start();
    NEED_SIM();
    /* One needs scratch to be packed, and the other only for the slices of the exchange. */
    const layout_kind layouts[] = {REVERSED, CONTIGUOUS};
    for (int i = 0; i < LENGTH(layouts); i++) {
        check_step("%s", layout_name(layouts[i]));
        array a = numbers_in(GW_MEMORY_DEVICE, layouts[i], MIB / 4, from_rank(world_rank));
        leave_idle_scratch();
        void *ballast[24 * 4];
        int count = 0;
        while (count < LENGTH(ballast) &&
               gw_malloc(GW_MEMORY_DEVICE, MIB / 4, &ballast[count]) == GW_OK)
            count++;
        sim.reset_counters();
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, READY));
        CHECK(sim.counter("frees.device") > 0);
        FINISH_WITH(&a, from_rank(1));
        while (count > 0)
            MUST(gw_free(GW_MEMORY_DEVICE, ballast[--count]));
    }
}
