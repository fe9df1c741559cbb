/* The three ways to pack, on random pieces of random views, against a copy made byte by byte. */
#include "layout/pack.h"
#include "check.h"
#include "device/device.h"
#include "layout/segment.h"
#include "sample.h"

enum { VIEWS = 3, MOST_PIECES = 2 * VIEWS, WIDEST_GAP = 32 };

/* All of it is compared afterwards, so every byte that should not move is a guard. */
struct arena {
    char views[VIEWS][SAMPLE_ROOM];
    char wire[VIEWS * SAMPLE_ROOM + (MOST_PIECES + 1) * WIDEST_GAP];
};

struct trial {
    gw_memory memory;
    bool one_array; /* all views lie in the first one's room */
    struct arena *arena;
    struct sample samples[VIEWS];
    struct layout layouts[VIEWS];
    struct piece items[MOST_PIECES];
    struct pieces pieces;
};

typedef void (*mover)(const struct trial *, enum direction);

static struct arena initial, expected, actual;

#define MUST(call) CHECKF((call) == GW_OK, "%s: %s", #call, status_message())

static void by_host(const struct trial *trial, enum direction direction)
{
    pack_host(&trial->pieces, trial->arena->wire, direction);
}

static void by_copies(const struct trial *trial, enum direction direction)
{
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(&trial->pieces, true, &cursor, &piece);)
        MUST(pack_by_copies(&piece, trial->arena->wire, direction, NULL));
}

static void by_kernel(const struct trial *trial, enum direction direction)
{
    struct table_user table = {0};
    CHECK(pack_has_kernel(0));
    MUST(pack_device(&trial->pieces, trial->arena->wire, direction, NULL, &table));
    MUST(gpu->stream_synchronize(NULL));
    table_release(&table);
}

static void copy_arena(const struct trial *trial, struct arena *to, const struct arena *from)
{
    if (trial->memory == GW_MEMORY_HOST) {
        *to = *from;
        return;
    }
    MUST(gpu->copy(to, from, sizeof *to, NULL));
    MUST(gpu->stream_synchronize(NULL));
}

/* Fill in `expected`. False if a byte is written twice, because either write may be the last. */
static bool predict(const struct trial *trial, enum direction direction)
{
    bool written[VIEWS][SAMPLE_ROOM] = {0};
    expected = initial;
    for (int32_t i = 0; i < trial->pieces.count; i++) {
        const struct piece *piece = &trial->items[i];
        const struct sample *sample = &trial->samples[piece->layout - trial->layouts];
        ptrdiff_t view = trial->one_array ? 0 : piece->layout - trial->layouts;
        if (piece->layout->memory != trial->memory)
            continue;
        for (int64_t n = 0; n < piece->bytes && piece->at + n < trial->pieces.bytes; n++) {
            int64_t offset = sample_offset(sample, piece->first + n);
            if (direction == PACK) {
                expected.wire[piece->at + n] = initial.views[view][offset];
            } else if (written[view][offset]) {
                return false;
            } else {
                expected.views[view][offset] = initial.wire[piece->at + n];
                written[view][offset] = true;
            }
        }
    }
    return true;
}

static void compare(const struct trial *trial, mover move)
{
    for (enum direction direction = PACK; direction <= UNPACK; direction++) {
        if (!predict(trial, direction))
            continue;
        copy_arena(trial, trial->arena, &initial);
        move(trial, direction);
        copy_arena(trial, &actual, trial->arena);
        CHECKF(memcmp(&actual, &expected, sizeof actual) == 0, "%s moves the wrong bytes",
               direction == PACK ? "packing" : "unpacking");
    }
}

static void add_piece(struct trial *trial, int view, int64_t first, int64_t bytes)
{
    struct pieces *pieces = &trial->pieces;
    pieces->items[pieces->count++] =
        (struct piece){&trial->layouts[view], first, bytes, pieces->bytes};
    pieces->bytes += bytes;
}

static int64_t multiple_up_to(int64_t most, int64_t unit)
{
    return random_in(0, most / unit) * unit;
}

/* Some views lie in memory that is another mover's job, and sometimes the wire is cut short. */
static void choose_small_views(struct trial *trial)
{
    gw_memory other = trial->memory == GW_MEMORY_HOST ? GW_MEMORY_DEVICE : GW_MEMORY_HOST;
    int64_t unit = INT64_C(1) << random_in(0, 4);
    for (int view = (int)random_in(0, VIEWS - 1); view < VIEWS; view++) {
        trial->samples[view] = sample_any();
        trial->layouts[view] = sample_layout(&trial->samples[view], trial->arena->views[view],
                                             random_in(0, 7) ? trial->memory : other);
        int64_t all = sample_bytes(&trial->samples[view]);
        int64_t first = random_in(0, 1) ? multiple_up_to(all, unit) : 0;
        int64_t end = random_in(0, 1) ? all - multiple_up_to(all - first, unit) : all;
        int64_t cut = first + multiple_up_to(end - first, unit);
        trial->pieces.bytes += multiple_up_to(WIDEST_GAP, unit);
        add_piece(trial, view, first, cut - first);
        if (random_in(0, 3) == 0)
            trial->pieces.bytes += multiple_up_to(WIDEST_GAP, unit);
        add_piece(trial, view, cut, end - cut);
    }
    if (random_in(0, 7) == 0)
        trial->pieces.bytes = random_in(0, trial->pieces.bytes);
}

/* An axis of stride 0 makes a view of any size in little memory. A piece far into it is moved. */
static void choose_huge_view(struct trial *trial)
{
    struct sample *sample = &trial->samples[0];
    do
        *sample = sample_slice(sample_array());
    while (sample->view.axes == GW_MAX_AXES);
    int64_t period = sample_bytes(sample);
    int64_t bits = random_in(0, 1) ? random_in(30, 35) : random_in(36, 44);
    int64_t repeats = (INT64_C(1) << bits) / period + random_in(0, 2);
    sample->view.extent[sample->view.axes] = repeats;
    sample->view.stride[sample->view.axes++] = 0;
    trial->layouts[0] = sample_layout(sample, trial->arena->views[0], trial->memory);
    int64_t unit = INT64_C(1) << random_in(0, 4);
    add_piece(trial, 0, multiple_up_to((repeats - 1) * period, unit), period);
}

/* A piece that crosses from one row to the next, where a row has up to 2^33 bytes. */
static void choose_long_rows(struct trial *trial)
{
    int64_t row = (INT64_C(1) << random_in(8, 33)) + random_in(-2, 2) * random_in(0, 50);
    int64_t rows = random_in(0, 1) ? MIN(MAX(INT32_MAX / row, 2), 4096) : random_in(2, 4096);
    trial->samples[0] = (struct sample){{.axes = 2, .extent = {row, rows}, .stride = {0, 3}}, 1};
    trial->layouts[0] = sample_layout(&trial->samples[0], trial->arena->views[0], trial->memory);
    add_piece(trial, 0, row * (random_in(0, 1) ? rows - 1 : random_in(1, rows - 1)) - 8, 16);
}

/* Two long views of one array, like its faces: the second starts where a run of the first ends. */
static void choose_faces(struct trial *trial)
{
    int64_t width = random_in(0, 7) ? random_in(1, 33) : random_in(34, SAMPLE_ROOM / 4);
    int64_t runs = SAMPLE_ROOM / (2 * width) - random_in(0, 1);
    int64_t rows = runs > 16 ? random_in(1, 3) : 1;
    bool reversed = random_in(0, 1);
    trial->one_array = true;
    for (int view = 0; view < 2; view++) {
        gw_view face = {.axes = 2, .extent = {runs / rows, rows}, .stride = {2 * width}};
        face.stride[1] = face.extent[0] * face.stride[0];
        face.offset = view * width + (reversed ? face.stride[1] - face.stride[0] : 0);
        face.stride[0] *= reversed ? -1 : 1;
        trial->samples[view] = (struct sample){face, width};
        trial->layouts[view] =
            sample_layout(&trial->samples[view], trial->arena->views[0], trial->memory);
        trial->pieces.bytes += random_in(0, WIDEST_GAP);
        add_piece(trial, view, 0, sample_bytes(&trial->samples[view]));
    }
}

static void run(mover move, void (*choose)(struct trial *), int cases)
{
    gw_memory memory = move == by_host ? GW_MEMORY_HOST : GW_MEMORY_DEVICE;
    void *arena = NULL;
    if (!MUST(device_allocate(memory, sizeof initial, &arena)))
        return;
    random_case(0, cases);
    for (size_t i = 0; i < sizeof initial; i++)
        ((char *)&initial)[i] = (char)random_in(0, 255);
    for (int seed = 0; random_case(seed, cases); seed++) {
        struct trial trial = {.memory = memory, .arena = arena, .pieces.items = trial.items};
        choose(&trial);
        compare(&trial, move);
    }
    MUST(device_free(memory, arena));
}

static void host_loops_move_exactly_their_pieces(void)
{
    run(by_host, choose_small_views, 10000);
}

static void host_loops_move_long_faces_of_every_width(void)
{
    run(by_host, choose_faces, 1000);
}

static void copies_move_exactly_their_pieces(void)
{
    run(by_copies, choose_small_views, 1000);
}

static void kernel_moves_exactly_its_pieces(void)
{
    run(by_kernel, choose_small_views, 1000);
}

static void positions_near_and_beyond_32_bits_are_found(void)
{
    run(by_host, choose_huge_view, 200);
    run(by_copies, choose_huge_view, 200);
    run(by_kernel, choose_huge_view, 200);
    run(by_kernel, choose_long_rows, 300);
}

static const struct runtime *real_gpu;
static int word_sizes_seen;

static gw_status launch_checked(void *function, struct launch_shape shape, void **arguments,
                                gw_stream stream)
{
    const char *wire = *(char **)arguments[3], *table = arguments[5];
    for (int i = 0; i < *(int *)arguments[1]; i++) {
        const struct segment_entry *entry = (const struct segment_entry *)table + i;
        const struct segment *segment = (const void *)(table + entry->offset);
        const struct segment_axis *axes = (const void *)(segment + 1);
        CHECK_EQ((uintptr_t)segment->origin % segment->word, 0);
        CHECK_EQ((uintptr_t)(wire + segment->at) % segment->word, 0);
        for (int axis = 0; axis < segment->axes; axis++)
            CHECK_EQ(axes[axis].jump % (unsigned)segment->word, 0);
        word_sizes_seen |= segment->word;
    }
    return real_gpu->launch(function, shape, arguments, stream);
}

/* The simulated device forgives misaligned words of up to 8 bytes, so look at the arguments. */
static void kernel_uses_every_word_size_and_only_aligned(void)
{
    static struct runtime checked;
    if (!MUST(device_require()))
        return;
    real_gpu = gpu;
    checked = *gpu;
    checked.launch = launch_checked;
    gpu = &checked;
    run(by_kernel, choose_small_views, 500);
    gpu = real_gpu;
    CHECK_EQ(word_sizes_seen, 1 | 2 | 4 | 8 | 16);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(host_loops_move_exactly_their_pieces),
        TEST(host_loops_move_long_faces_of_every_width),
        TEST(copies_move_exactly_their_pieces),
        TEST(kernel_moves_exactly_its_pieces),
        TEST(kernel_uses_every_word_size_and_only_aligned),
        TEST(positions_near_and_beyond_32_bits_are_found),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
