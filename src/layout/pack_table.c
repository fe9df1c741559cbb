/* Writing the pack kernel's table, and sharing out its grid. */
#include "layout/pack_table.h"

#include "device/word.h"
#include "layout/list.h"
#include "layout/pack_tiles.h"

#include <string.h>

int64_t pack_table_room(const struct layout *layout)
{
    if (layout->list)
        return sizeof(struct segment_entry) + sizeof(struct segment) + sizeof(struct segment_axis) +
               sizeof layout->list->on_device;
    return (int64_t)(sizeof(struct segment_entry) + sizeof(struct segment) +
                     (size_t)layout->axes * sizeof(struct segment_axis) +
                     (layout_permuted_axis(layout) ? sizeof(struct segment_tiles) : 0));
}

int64_t pack_table_shortcut_room(const struct shortcut *copy)
{
    struct ordered room;
    struct shortcut ordered = pack_tiles_order(copy, &room);
    return pack_table_room(ordered.to.layout) + pack_table_room(ordered.from.layout);
}

/* Exact for numbers below 2^31 (Granlund and Montgomery, 1994, theorem 4.2). */
static void invert(struct segment_axis *axis)
{
    uint64_t divisor = axis->divisor;
    unsigned shift = 31 + (divisor > 1 ? 64 - (unsigned)__builtin_clzll(divisor - 1) : 0);
    axis->inverse.factor = (unsigned)(((UINT64_C(1) << shift) + divisor - 1) / divisor);
    axis->inverse.shift = shift;
}

/* A word's size must divide this: every address and length is a multiple of it then. */
static uint64_t alignment(const struct piece *piece)
{
    const struct layout *layout = piece->layout;
    uint64_t bits = WIDEST_WORD | (uintptr_t)layout->origin |
                    (uint64_t)(layout->run | piece->first | piece->bytes);
    for (int32_t axis = 0; axis < layout->axes; axis++)
        bits |= (uint64_t)layout->axis[axis].stride;
    return bits;
}

/* In words of 2^shift bytes. Returns where it ends. */
static char *describe(const struct piece *piece, int shift, struct segment *segment)
{
    const struct layout *layout = piece->layout;
    *segment = (struct segment){.origin = layout->origin,
                                .at = piece->at,
                                .first = piece->first >> shift,
                                .words = piece->bytes >> shift,
                                .word = 1 << shift,
                                .axes = layout->axes,
                                .form = layout->bytes >> shift > INT32_MAX ? SEGMENT_WIDE : 0};

    struct segment_axis *axes = (struct segment_axis *)(segment + 1);
    for (int32_t axis = 0; axis < layout->axes; axis++) {
        uint64_t extent =
            (uint64_t)(axis > 0 ? layout->axis[axis - 1].extent : layout->run >> shift);
        uint64_t stride = (uint64_t)(axis > 0 ? layout->axis[axis - 1].stride : segment->word);
        axes[axis].divisor = extent;
        axes[axis].jump = (uint64_t)layout->axis[axis].stride - extent * stride;
        if (!(segment->form & SEGMENT_WIDE))
            invert(&axes[axis]);
    }
    return (char *)(axes + layout->axes);
}

/* As if all its runs lay at the origin; the kernel then adds each one's place. */
static char *describe_listed(struct piece piece, uint64_t other, struct segment *segment)
{
    const struct run_list *list = piece.layout->list;
    struct layout stacked = {.origin = piece.layout->origin,
                             .bytes = list->run * list->count,
                             .run = list->run,
                             .axis = &(struct axis){list->count, 0},
                             .axes = 1};
    piece.layout = &stacked;
    char *next = describe(&piece, __builtin_ctzll(alignment(&piece) | list->bits | other), segment);
    segment->form |= SEGMENT_LISTED;
    memcpy(next, &list->on_device, sizeof list->on_device);
    return next + sizeof list->on_device;
}

/* In the widest words that suit its other end too, and in tiles if they pay. */
static char *describe_own(const struct piece *piece, uint64_t other, struct segment *segment)
{
    struct segment_tiles tiles;
    if (piece->layout->list)
        return describe_listed(*piece, other, segment);
    uint64_t bits = alignment(piece) | other;
    bool tiled = pack_tiles_cut(piece, __builtin_ctzll(bits | TILE_WORD), &tiles);
    char *next = describe(piece, __builtin_ctzll(tiled ? bits | TILE_WORD : bits), segment);
    if (!tiled)
        return next;
    segment->form |= SEGMENT_TILED;
    memcpy(next, &tiles, sizeof tiles);
    return next + sizeof tiles;
}

/* The end that is permuted comes first, since the tiles are cut to suit it. */
static char *describe_shortcut(const struct shortcut *copy, struct segment *segment)
{
    struct ordered room;
    struct shortcut ordered = pack_tiles_order(copy, &room);
    bool written = layout_permuted_axis(ordered.to.layout) != 0;
    const struct piece *other = written ? &ordered.from : &ordered.to;
    char *next = describe_own(written ? &ordered.to : &ordered.from, alignment(other), segment);
    segment->form |= SEGMENT_ACROSS | (written ? SEGMENT_WRITTEN : 0);
    return describe(other, __builtin_ctz((unsigned)segment->word), (struct segment *)next);
}

static int64_t most_blocks_for(const struct segment *segment)
{
    const struct segment_axis *axes = (const struct segment_axis *)(segment + 1);
    return segment->form & SEGMENT_TILED
               ? ((const struct segment_tiles *)(axes + segment->axes))->count
               : INT64_MAX;
}

static uint32_t share_grid(char *table, int count, int64_t most_blocks)
{
    struct segment_entry *entries = (struct segment_entry *)table;
    int64_t words = 0;
    for (int i = 0; i < count; i++)
        words += ((struct segment *)(table + entries[i].offset))->words;
    int64_t words_per_block = PACK_THREADS * ((words - 1) / (most_blocks * PACK_THREADS) + 1);
    uint32_t blocks = 0;
    for (int i = 0; i < count; i++) {
        struct segment *segment = (struct segment *)(table + entries[i].offset);
        segment->blocks =
            (unsigned)MIN((segment->words - 1) / words_per_block + 1, most_blocks_for(segment));
        entries[i].first_block = blocks;
        blocks += segment->blocks;
    }
    return blocks;
}

uint32_t pack_table_write(const struct pack_job *job, int count, int64_t most_blocks, char *table)
{
    struct segment_entry *entry = (struct segment_entry *)table;
    char *next = (char *)(entry + count);
    int64_t room = 0;
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(job->pieces, true, &cursor, &piece); entry++) {
        entry->offset = (unsigned)(next - table);
        next = describe_own(&piece, (uintptr_t)job->wire + piece.at, (struct segment *)next);
        room += pack_table_room(piece.layout);
    }
    for (int32_t i = 0; i < job->shortcuts.count; i++) {
        const struct shortcut *copy = &job->shortcuts.items[i];
        if (!shortcut_on_gpu(copy))
            continue;
        entry++->offset = (unsigned)(next - table);
        next = describe_shortcut(copy, (struct segment *)next);
        room += pack_table_shortcut_room(copy);
    }
    /* A large table is found again by its contents. */
    memset(next, 0, (size_t)(table + room - next));
    return share_grid(table, count, most_blocks);
}
