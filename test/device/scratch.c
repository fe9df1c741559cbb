/* Device scratch comes from a few allocations, since each is an IPC handle to MPI. */
#include "device/scratch.h"

#include "simulated.h"

enum { BLOCKS = 400 }; /* for 200 messages each way */

static struct scratch *take(int64_t bytes)
{
    struct scratch *block = NULL;
    OK(scratch_take(GW_MEMORY_DEVICE, 0, bytes, &block));
    EQUAL(scratch_usage().bytes, SIM(counter)("live_bytes"));
    return block;
}

/* Blocks of `bytes`, or up to `doublings` times doubled. Each is marked at both its ends. */
static void check_many(int64_t bytes, int doublings)
{
    struct scratch *blocks[BLOCKS];
    int64_t wanted = 0;
    SIM(reset_counters)();
    for (int i = 0; i < BLOCKS; i++) {
        blocks[i] = take(bytes << i % (doublings + 1));
        wanted += blocks[i]->bytes;
        OK(SIM(copy_now)(blocks[i]->data, &i, sizeof i));
        OK(SIM(copy_now)(blocks[i]->data + blocks[i]->bytes - sizeof i, &i, sizeof i));
    }
    CHECK(SIM(counter)("allocations") <= 10);
    CHECK(scratch_usage().bytes <= 2 * wanted + (2 << 20));
    for (int i = 0; i < BLOCKS; i++) {
        int ends[2];
        OK(SIM(copy_now)(&ends[0], blocks[i]->data, sizeof i));
        OK(SIM(copy_now)(&ends[1], blocks[i]->data + blocks[i]->bytes - sizeof i, sizeof i));
        CHECK(ends[0] == i && ends[1] == i && (uintptr_t)blocks[i]->data % 256 == 0);
        scratch_give(&blocks[i]);
    }
    OK(scratch_trim());
    CHECK(scratch_usage().bytes == 0 && SIM(counter)("live_bytes") == 0);
}

TEST(blocks_in_flight_share_a_few_allocations)
{
    OK(device_require());
    check_many(100, 0);
    check_many(50 << 10, 0);
    check_many(1 << 20, 0);
    check_many(256, 12);
}

TEST(trim_frees_all_but_the_slabs_in_use_and_a_small_block_keeps_no_large_one)
{
    OK(device_require());
    struct scratch *large[] = {take(8 << 20), take(8 << 20), take(8 << 20)};
    struct scratch *small[] = {take(8), take(8)};
    char *second = small[1]->data;
    for (int i = 0; i < 3; i++)
        scratch_give(&large[i]);
    scratch_give(&small[1]);
    OK(scratch_trim());
    CHECK(scratch_usage().bytes == 2 << 20 && scratch_usage().peak == 2 << 20);
    CHECK(take(8)->data == second);
}

TEST(block_is_had_where_a_whole_slab_does_not_fit)
{
    setenv("HIPSIM_MEMORY_MB", "1", 1);
    OK(device_require());
    EQUAL(take(4096)->bytes, scratch_usage().bytes);
}

TEST(overrun_of_a_slabs_first_block_leaves_the_allocation)
{
    OK(device_require());
    CHECK(SIM(copy_now)(take(256)->data + 255, "ab", 2) != 0);
}
