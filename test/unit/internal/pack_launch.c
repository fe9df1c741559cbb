/* What the pack kernel is launched with: its grid, and where its table lies. */
#include "check.h"
#include "device/kernel.h"
#include "layout/pack.h"
#include "layout/segment.h"

#include <stdlib.h>

#define MUST(call) CHECKF((call) == GW_OK, "%s: %s", #call, status_message())

enum { NEIGHBOURS = 26, MANY = 200, RUNS = 3, ROOM = 2 * MANY * RUNS + 256 };

static const struct runtime *real_gpu;
static int copies, allocations;
static bool only_look;

static struct {
    uint32_t blocks;
    const char *large;
    struct small_table small;
} last;

static gw_status launch(void *function, struct launch_shape shape, void **arguments,
                        gw_stream stream)
{
    last.blocks = shape.blocks_x * shape.blocks_y;
    last.large = *(const char **)arguments[0];
    memcpy(&last.small, arguments[5], sizeof last.small);
    return only_look ? GW_OK : real_gpu->launch(function, shape, arguments, stream);
}

static gw_status copy(void *to, const void *from, int64_t bytes, gw_stream stream)
{
    copies++;
    return real_gpu->copy(to, from, bytes, stream);
}

static gw_status allocate(gw_memory memory, int64_t bytes, void **pointer)
{
    allocations++;
    return real_gpu->allocate(memory, bytes, pointer);
}

struct list {
    struct layout layouts[MANY];
    struct piece items[MANY];
    struct pieces pieces;
};

static void add(struct list *list, struct layout layout)
{
    int32_t i = list->pieces.count++;
    layout.memory = GW_MEMORY_DEVICE;
    layout.bytes = layout.run;
    for (int axis = 0; axis < layout.axes; axis++)
        layout.bytes *= layout.axis[axis].extent;
    list->layouts[i] = layout;
    list->items[i] = (struct piece){&list->layouts[i], 0, layout.bytes, list->pieces.bytes};
    list->pieces.items = list->items;
    list->pieces.bytes += layout.bytes;
}

/* The blocks of each of a cube's faces, edges and corners. Its elements are 8 bytes, 24 apart. */
static void look_at_halo(int64_t side, int64_t words[NEIGHBOURS], int64_t blocks[NEIGHBOURS])
{
    static struct list list;
    struct table_user table = {0};
    const struct axis face[] = {{side, 24}, {side, 24 * (side + 2)}};
    list.pieces = (struct pieces){0};
    for (int i = 0; i < NEIGHBOURS; i++) {
        int axes = i % 4 == 0 && i < 24 ? 2 : i % 2 && i < 24 ? 1 : 0;
        add(&list, (struct layout){.run = 8, .axes = axes, .axis = face});
        words[i] = list.items[i].bytes / 8;
    }
    only_look = true;
    copies = 0;
    MUST(pack_device(&list.pieces, NULL, PACK, NULL, &table));
    only_look = false;
    CHECK(copies == 0 && last.large == NULL);
    struct segment_entry entries[NEIGHBOURS + 1] = {[NEIGHBOURS].first_block = last.blocks};
    memcpy(entries, &last.small, NEIGHBOURS * sizeof *entries);
    for (int i = 0; i < NEIGHBOURS; i++)
        blocks[i] = entries[i + 1].first_block - entries[i].first_block;
}

static void halo_is_in_the_arguments_and_has_no_idle_block(void)
{
    int64_t words[NEIGHBOURS], blocks[NEIGHBOURS];
    look_at_halo(300, words, blocks);
    CHECK_EQ(last.blocks, 6 * 352 + 12 * 2 + 8);
    for (int i = 0; i < NEIGHBOURS; i++)
        CHECK_EQ(blocks[i], (words[i] + PACK_THREADS - 1) / PACK_THREADS);
}

static void full_grid_is_shared_in_proportion(void)
{
    int64_t words[NEIGHBOURS], blocks[NEIGHBOURS], side = 5000;
    look_at_halo(side, words, blocks);
    CHECK(last.blocks > KERNEL_BLOCKS * 9 / 10 && last.blocks <= KERNEL_BLOCKS + NEIGHBOURS);
    for (int i = 0; i < NEIGHBOURS; i++)
        CHECK(blocks[i] >= 1 && llabs(blocks[i] - words[i] * blocks[0] / (side * side)) <= 1);
}

/* On the device. Byte n of `array` is n modulo 251. */
static char *array, *wire;

/* Every other byte from `start` on, in MANY views. */
static const struct pieces *many_from(int start)
{
    static struct list list;
    static const struct axis every_other = {RUNS, 2};
    list.pieces = (struct pieces){0};
    for (int64_t i = 0; i < MANY; i++)
        add(&list,
            (struct layout){
                .origin = array + start + 2 * i * RUNS, .run = 1, .axes = 1, .axis = &every_other});
    return &list.pieces;
}

/* Pack them, check the wire, and return how many copies the packing took. */
static int pack_many(int start, struct table_user *table)
{
    unsigned char packed[MANY * RUNS];
    MUST(pack_prepare(many_from(start), table));
    copies = 0;
    MUST(pack_device(many_from(start), wire, PACK, NULL, table));
    MUST(real_gpu->copy(packed, wire, sizeof packed, NULL));
    MUST(gpu->stream_synchronize(NULL));
    for (int i = 0; i < LENGTH(packed) && CHECK_EQ(packed[i], (start + 2 * i) % 251); i++) {
    }
    return copies;
}

static int pack_many_once(int start)
{
    struct table_user table = {0};
    int count = pack_many(start, &table);
    table_release(&table);
    return count;
}

static void large_table_is_copied_to_the_device_once(void)
{
    gw_memory memory = GW_MEMORY_AUTO;
    tables_sweep();
    for (int step = 0; step < 6; step++)
        CHECK_EQ(pack_many_once(step % 2), step < 2);
    MUST(gpu->classify(last.large, &memory, &(int32_t){0}));
    CHECK_EQ(memory, GW_MEMORY_DEVICE);
}

static void launch_after_prepare_allocates_nothing(void)
{
    struct table_user table = {0};
    tables_sweep();
    MUST(scratch_trim());
    MUST(pack_prepare(many_from(0), &table));
    allocations = 0;
    for (int start = 0; start < 3; start++)
        pack_many(start, &table);
    CHECK_EQ(allocations, 0);
    table_release(&table);
}

static void copy_that_may_not_have_run_is_not_relied_on(void)
{
    struct table_user first = {0};
    tables_sweep();
    CHECK_EQ(pack_many(0, &first), 1);
    CHECK_EQ(pack_many_once(0), 1);
    table_release(&first);
}

static void table_in_use_is_neither_written_nor_swept(void)
{
    struct table_user maker = {0}, reader = {0};
    tables_sweep();
    pack_many(0, &maker);
    pack_many(0, &reader);
    const char *in_use = last.large;
    for (int start = 1; start < 4; start++) {
        pack_many(start, &maker);
        CHECK(last.large != in_use);
        table_release(&maker);
        tables_sweep();
    }
    CHECK_EQ(pack_many(0, &reader), 0);
    table_release(&reader);
}

static void tables_that_never_repeat_take_bounded_memory(void)
{
    int64_t bytes = 0;
    for (int start = 0; start < 200; start++) {
        pack_many_once(start);
        bytes = start == 150 ? scratch_usage().bytes : bytes;
    }
    CHECK_EQ(scratch_usage().bytes, bytes);
    tables_sweep();
    MUST(scratch_trim());
    CHECK_EQ(scratch_usage().bytes, 0);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(halo_is_in_the_arguments_and_has_no_idle_block),
        TEST(full_grid_is_shared_in_proportion),
        TEST(large_table_is_copied_to_the_device_once),
        TEST(launch_after_prepare_allocates_nothing),
        TEST(copy_that_may_not_have_run_is_not_relied_on),
        TEST(table_in_use_is_neither_written_nor_swept),
        TEST(tables_that_never_repeat_take_bounded_memory),
    };
    static struct runtime watched;
    unsigned char numbers[ROOM];
    for (int i = 0; i < ROOM; i++)
        numbers[i] = (unsigned char)(i % 251);
    if (!MUST(device_allocate(GW_MEMORY_DEVICE, ROOM, (void **)&array)) ||
        !MUST(device_allocate(GW_MEMORY_DEVICE, ROOM, (void **)&wire)) ||
        !MUST(device_finish(gpu->copy(array, numbers, ROOM, NULL), NULL)))
        return 1;
    real_gpu = gpu;
    watched = *gpu;
    watched.launch = launch;
    watched.copy = copy;
    watched.allocate = allocate;
    gpu = &watched;
    return check_main(argc, argv, tests, LENGTH(tests));
}
