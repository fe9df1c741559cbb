/* Permuted views and shortcuts, on the host and by the kernel, against a copy made byte by byte. */
#include "base/settings.h"
#include "check.h"
#include "device/device.h"
#include "layout/pack_table.h"
#include "layout/pack_tiles.h"
#include "sample.h"

#define MUST(call) CHECKF((call) == GW_OK, "%s: %s", #call, status_message())

enum { ROOM = 400 << 10, GUARD = 256, TO = 0, FROM = 1 };

/* `from` is only read. Every byte of `to` up to GUARD beyond the view is compared. */
static char initial[2][ROOM + GUARD], expected[ROOM + GUARD], actual[ROOM + GUARD];

struct end {
    struct sample sample;
    struct axis axes[GW_MAX_AXES];
    struct layout layout;
    int64_t span;
};

enum mover { HOST, KERNEL, COPIES };
enum work { PACKING, UNPACKING, SHORTCUT };

static char *rooms[2];
static int64_t *limit;

/* Extents for about `elements` elements, some of them short. */
static gw_view any_shape(int64_t elements)
{
    gw_view view = {.axes = (int32_t)random_in(2, random_in(0, 2) ? 3 : GW_MAX_AXES)};
    for (int32_t axis = 0; axis < view.axes; axis++) {
        int64_t most = view.axes == 2 ? 150 : view.axes == 3 ? 40 : 5;
        view.extent[axis] = axis == view.axes - 1 ? random_in((elements + 1) / 2, elements)
                            : random_in(0, 4)     ? random_in(1, MIN(most, elements))
                                                  : random_in(1, MIN(4, elements));
        elements /= view.extent[axis];
    }
    return view;
}

/* Lay the axes out in any order, with some padded, stepped or reversed. False if it is too large.
 */
static bool lay_out(struct end *end, gw_view view, int64_t element, bool permutes)
{
    int32_t order[GW_MAX_AXES] = {0};
    for (int32_t i = 0; i < view.axes; i++) {
        int64_t other = permutes ? random_in(0, i) : i;
        order[i] = order[other];
        order[other] = i;
    }
    bool in_lines = random_in(0, 5) == 0;
    int64_t stride = element * (random_in(0, 7) ? 1 : 2);
    view.offset = random_in(0, 5) ? 64 : random_in(64, 96);
    end->span = view.offset;
    for (int32_t i = 0; i < view.axes; i++) {
        int32_t axis = order[i];
        bool reversed = random_in(0, 4) == 0;
        view.stride[axis] = reversed ? -stride : stride;
        view.offset += reversed ? (view.extent[axis] - 1) * stride : 0;
        stride = stride * view.extent[axis] + (random_in(0, 2) ? 0 : element * random_in(1, 3));
        stride += in_lines ? -stride & (CACHE_LINE - 1) : 0;
    }
    end->span += stride;
    end->sample = (struct sample){view, element};
    return end->span <= ROOM;
}

static void choose(struct end ends[2], enum work work, int64_t most)
{
    static const int64_t sizes[] = {1, 2, 4, 8, 16, 1, 2, 4, 8, 16, 3, 6, 12, 20, 24, 32, 64, 72};
    for (bool fits = false; !fits;) {
        int64_t element = sizes[random_in(0, LENGTH(sizes) - 1)];
        gw_view shape = any_shape(random_in(most / 16, most) / element + 1);
        fits = true;
        for (int side = TO; side <= FROM; side++) {
            if (work == SHORTCUT && random_in(0, 3) == 0)
                shape = any_shape(most / element + 1);
            fits &= lay_out(&ends[side], shape, element, work != SHORTCUT || random_in(0, 3));
        }
    }
    if (work == SHORTCUT)
        return;
    int wire = work == PACKING ? TO : FROM;
    int64_t bytes = sample_bytes(&ends[1 - wire].sample);
    int64_t offset = random_in(0, 5) ? 64 : random_in(1, 64);
    ends[wire].sample =
        (struct sample){{.offset = offset, .axes = 1, .extent = {bytes}, .stride = {1}}, 1};
    ends[wire].span = offset + bytes;
}

static void copy_room(enum mover mover, char *to, const char *from, int64_t bytes)
{
    if (mover == HOST)
        memcpy(to, from, (size_t)bytes);
    else
        MUST(device_finish(gpu->copy(to, from, bytes, NULL), NULL));
}

static void move(enum mover mover, enum work work, struct shortcut copy, bool limited)
{
    struct piece piece = work == PACKING ? copy.from : copy.to;
    const struct piece *wire = work == PACKING ? &copy.to : &copy.from;
    struct pieces pieces = {&piece, work != SHORTCUT, piece.bytes};
    struct pack_job job = {&pieces,
                           wire->layout->origin + wire->first,
                           work == PACKING ? PACK : UNPACK,
                           {&copy, work == SHORTCUT},
                           limited ? limit : NULL};
    struct table_user table = {0};
    if (mover == HOST && work == SHORTCUT)
        pack_host_shortcut(copy);
    else if (mover == HOST)
        pack_host(&pieces, job.wire, job.direction);
    else
        MUST(device_finish(mover == COPIES ? pack_shortcut_by_copies(copy, NULL)
                                           : pack_job_queue(&job, NULL, &table),
                           NULL));
    table_release(&table);
}

static void try_one(enum mover mover, enum work work, int64_t most)
{
    struct end ends[2];
    struct piece pieces[2];
    choose(ends, work, most);
    int64_t unit = random_in(0, 3) ? ends[work == PACKING].sample.element : 1;
    int64_t bytes = MIN(sample_bytes(&ends[TO].sample), sample_bytes(&ends[FROM].sample));
    bytes -= random_in(0, 1) ? 0 : random_in(0, bytes / 2 / unit) * unit;
    for (int side = TO; side <= FROM; side++) {
        struct end *end = &ends[side];
        struct region region = {rooms[side], ROOM + GUARD,
                                mover == HOST ? GW_MEMORY_HOST : GW_MEMORY_DEVICE, 0};
        MUST(layout_make(&end->sample.view, end->sample.element, &region, end->axes, &end->layout));
        int64_t first = random_in(0, (end->layout.bytes - bytes) / unit) * unit;
        pieces[side] = (struct piece){&end->layout, first, bytes, 0};
    }
    bool limited = mover == KERNEL && work != PACKING && random_in(0, 2) == 0;
    if (limited) {
        *limit = random_in(0, 3) ? random_in(0, bytes) : 0;
        bytes = work == SHORTCUT && *limit > 0 ? bytes : *limit;
    }

    int64_t span = MIN(ends[TO].span, ROOM) + GUARD;
    memcpy(expected, initial[TO], (size_t)span);
    for (int64_t n = 0; n < bytes; n++)
        expected[sample_offset(&ends[TO].sample, pieces[TO].first + n)] =
            initial[FROM][sample_offset(&ends[FROM].sample, pieces[FROM].first + n)];
    copy_room(mover, rooms[TO], initial[TO], span);
    move(mover, work, (struct shortcut){pieces[TO], pieces[FROM]}, limited);
    copy_room(mover, actual, rooms[TO], span);
    CHECKF(memcmp(actual, expected, (size_t)span) == 0, "work %d moves the wrong bytes", work);
}

static void run(enum mover mover, int cases, int64_t most)
{
    static char on_host[2][ROOM + GUARD];
    random_case(0, cases);
    for (int side = TO; side <= FROM; side++) {
        rooms[side] = on_host[side];
        for (int i = 0; i < ROOM + GUARD; i++)
            initial[side][i] = (char)random_in(0, 255);
        if (mover != HOST &&
            !MUST(device_allocate(GW_MEMORY_DEVICE, ROOM + GUARD, (void **)&rooms[side])))
            return;
    }
    if (mover != HOST && !MUST(device_allocate(GW_MEMORY_PINNED, sizeof *limit, (void **)&limit)))
        return;
    copy_room(mover, rooms[FROM], initial[FROM], ROOM + GUARD);
    for (int seed = 0; random_case(seed, cases); seed++)
        try_one(mover, mover == COPIES ? SHORTCUT : seed % 3, seed % 8 < 7 ? most / 8 : most);
    for (int side = TO; side <= FROM && mover != HOST; side++)
        MUST(device_free(GW_MEMORY_DEVICE, rooms[side]));
    if (mover != HOST)
        MUST(device_free(GW_MEMORY_PINNED, limit));
}

static void host_moves_tiles_with_portable_vectors(void)
{
    int64_t widest = settings.simd;
    settings.simd = SIMD_PORTABLE;
    run(HOST, 1500, 100000);
    settings.simd = widest;
}

static void host_moves_tiles_with_its_widest_vectors(void)
{
    run(HOST, 1000, 300000);
}

/* Large enough to be written past the caches, with rows that start at `shift` within a line. */
static void try_large(int64_t element, int64_t shift)
{
    enum { ROWS = 2063, WIDTH = 4144, PITCH = 4224, SPAN = 8600 << 10 };
    static _Alignas(CACHE_LINE) unsigned char to[SPAN], from[SPAN];
    int64_t columns = WIDTH / element;
    for (int64_t i = 0; i < SPAN; i++)
        from[i] = (unsigned char)(i % 251);
    memset(to, 255, SPAN);
    struct axis to_axes[] = {{ROWS, PITCH}};
    struct axis from_axes[] = {{columns, ROWS * element}, {ROWS, element}};
    struct layout ends[] = {{.origin = (char *)to + shift,
                             .bytes = (int64_t)ROWS * WIDTH,
                             .run = WIDTH,
                             .axis = to_axes,
                             .axes = 1},
                            {.origin = (char *)from,
                             .bytes = (int64_t)ROWS * WIDTH,
                             .run = element,
                             .axis = from_axes,
                             .axes = 2}};
    pack_host_shortcut(
        (struct shortcut){{&ends[TO], 0, ends[TO].bytes, 0}, {&ends[FROM], 0, ends[TO].bytes, 0}});
    int64_t wrong = 0;
    for (int64_t i = 0; i < SPAN; i++) {
        int64_t row = (i - shift) / PITCH;
        int64_t byte = (i - shift) % PITCH;
        int64_t source = ((byte & -element) * ROWS + row * element) + (byte & (element - 1));
        wrong += to[i] != (i >= shift && row < ROWS && byte < WIDTH ? source % 251 : 255);
    }
    CHECKF(wrong == 0, "elements of %d bytes, shifted by %d", (int)element, (int)shift);
}

static void host_streams_large_tiles(void)
{
    int64_t widest = settings.simd;
    for (int64_t element = 4; element <= 16; element *= 2)
        for (int i = 0; i < 3; i++) {
            settings.simd = i == 0 ? SIMD_PORTABLE : widest;
            try_large(element, (int64_t[]){0, 16, 2}[i]);
        }
    settings.simd = widest;
}

static void kernel_moves_tiles_and_shortcuts(void)
{
    run(KERNEL, 600, 60000);
}

static void copies_take_shortcuts(void)
{
    run(COPIES, 100, 4000);
}

/* The lines of a tile meet each word once, each on a bank of its own, and next to the one before.
 */
static void check_lines(const struct segment_tiles *tiles, int down)
{
    int owners[TILE_CELLS] = {0};
    unsigned words = 0;
    for (unsigned line = 0; line < tile_lines(tiles, down); line++) {
        uint32_t banks = 0;
        int64_t last = -1;
        for (unsigned lane = 0; lane < TILE_LINE; lane++) {
            struct tile_place at = tile_place_of(tiles, down, line, lane);
            unsigned cell = tile_cell(tiles, at);
            if (at.column >= tiles->width)
                continue;
            if (!CHECK(cell < TILE_CELLS && at.row < tiles->rows))
                return;
            CHECK(owners[cell]++ == 0 && !(banks >> cell % 32 & 1));
            banks |= 1U << cell % 32;
            int64_t place = down ? (at.column / tiles->run * tiles->rows + at.row) * tiles->run +
                                       at.column % tiles->run
                                 : at.row * tiles->pitch + at.column;
            CHECK(last < 0 || place == last + 1);
            last = place;
            words++;
        }
    }
    CHECK_EQ(words, tiles->rows * tiles->width);
}

static void tiles_are_coalesced_both_ways_with_no_bank_conflict(void)
{
    for (int64_t run = 1; run <= 16; run++)
        for (int64_t rows = 2; rows <= 40; rows++)
            for (int64_t columns = 8; columns < 2000; columns *= 3) {
                struct axis axes[] = {{columns, 4 * run * rows}, {rows, 4 * run}};
                struct layout layout = {.run = 4 * run, .axes = 2, .axis = axes};
                struct piece piece = {&layout, 0, 4 * run * rows * columns, 0};
                struct segment_tiles tiles;
                check_step("run %d, %d by %d", (int)run, (int)rows, (int)columns);
                if (!CHECK(pack_tiles_cut(&piece, 2, &tiles)) || check_state.failed_checks)
                    return;
                check_lines(&tiles, 0);
                check_lines(&tiles, 1);
            }
}

static int form_of(const struct pack_job *job)
{
    static struct small_table table;
    struct segment_entry entry;
    struct segment segment;
    pack_table_write(job, 1, 100, (char *)&table);
    memcpy(&entry, &table, sizeof entry);
    memcpy(&segment, (char *)&table + entry.offset, sizeof segment);
    return segment.form;
}

static void table_has_tiles_where_the_ends_are_dense_along_different_axes(void)
{
    enum { N = 64, ROW = 8 * (N + 1), PLANE = ROW * (N + 1), BYTES = 8 * N * N * N };
    static const struct axis axes[][3] = {{{N, 16}, {N, 2 * ROW}, {N, 2 * PLANE}},
                                          {{N, ROW}, {N, 8}, {N, PLANE}},
                                          {{N, PLANE}, {N, ROW}, {N, 8}}};
    struct layout layouts[3];
    struct piece pieces[3];
    for (int i = 0; i < 3; i++) {
        layouts[i] = (struct layout){.origin = actual,
                                     .bytes = BYTES,
                                     .run = 8,
                                     .axis = axes[i],
                                     .axes = 3,
                                     .memory = GW_MEMORY_DEVICE};
        pieces[i] = (struct piece){&layouts[i], 0, BYTES, 0};
        struct pack_job job = {.pieces = &(struct pieces){&pieces[i], 1, BYTES}};
        CHECK_EQ(form_of(&job), i > 0 ? SEGMENT_TILED : 0);
    }
    for (int to = 0; to < 3; to++)
        for (int from = 0; from < 3; from++) {
            struct shortcut copy = {pieces[to], pieces[from]};
            struct pack_job job = {&(struct pieces){0}, .shortcuts = {&copy, 1}};
            CHECK_EQ(form_of(&job) & SEGMENT_TILED, to != from ? SEGMENT_TILED : 0);
        }
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(host_moves_tiles_with_portable_vectors),
        TEST(host_moves_tiles_with_its_widest_vectors),
        TEST(host_streams_large_tiles),
        TEST(kernel_moves_tiles_and_shortcuts),
        TEST(copies_take_shortcuts),
        TEST(tiles_are_coalesced_both_ways_with_no_bank_conflict),
        TEST(table_has_tiles_where_the_ends_are_dense_along_different_axes),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
