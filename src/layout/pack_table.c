/* Writing the pack kernel's table, and sharing out its grid. */
#include "layout/pack_table.h"

#include "device/word.h"

int64_t pack_table_room(const struct layout *layout)
{
    return (int64_t)(sizeof(struct segment_entry) + sizeof(struct segment) +
                     (size_t)layout->axes * sizeof(struct segment_axis));
}

/* Exact for numbers below 2^31 (Granlund and Montgomery, 1994, theorem 4.2). */
static void invert(struct segment_axis *axis)
{
    uint64_t divisor = axis->divisor;
    unsigned shift = 31 + (divisor > 1 ? 64 - (unsigned)__builtin_clzll(divisor - 1) : 0);
    axis->inverse.factor = (unsigned)(((UINT64_C(1) << shift) + divisor - 1) / divisor);
    axis->inverse.shift = shift;
}

/* Uses the widest word that every address and length is a multiple of. Returns where it ends. */
static char *describe(const struct piece *piece, const char *wire, struct segment *segment)
{
    const struct layout *layout = piece->layout;
    uint64_t bits = WIDEST_WORD | (uintptr_t)layout->origin | (uintptr_t)(wire + piece->at) |
                    (uint64_t)(layout->run | piece->first | piece->bytes);
    for (int32_t axis = 0; axis < layout->axes; axis++)
        bits |= (uint64_t)layout->axis[axis].stride;
    int shift = __builtin_ctzll(bits);
    *segment = (struct segment){.origin = layout->origin,
                                .at = piece->at,
                                .first = piece->first >> shift,
                                .words = piece->bytes >> shift,
                                .word = 1 << shift,
                                .axes = layout->axes,
                                .wide = layout->bytes >> shift > INT32_MAX};

    struct segment_axis *axes = (struct segment_axis *)(segment + 1);
    for (int32_t axis = 0; axis < layout->axes; axis++) {
        uint64_t extent =
            (uint64_t)(axis > 0 ? layout->axis[axis - 1].extent : layout->run >> shift);
        uint64_t stride = (uint64_t)(axis > 0 ? layout->axis[axis - 1].stride : segment->word);
        axes[axis].divisor = extent;
        axes[axis].jump = (uint64_t)layout->axis[axis].stride - extent * stride;
        if (!segment->wide)
            invert(&axes[axis]);
    }
    return (char *)(axes + layout->axes);
}

uint32_t pack_table_write(const struct pieces *pieces, int count, const char *wire,
                          int64_t most_blocks, char *table)
{
    struct segment_entry *entries = (struct segment_entry *)table;
    char *next = (char *)(entries + count);
    int64_t words = 0;
    struct piece piece;
    for (int32_t cursor = 0, i = 0; pieces_next(pieces, true, &cursor, &piece); i++) {
        struct segment *segment = (struct segment *)next;
        entries[i].offset = (unsigned)(next - table);
        next = describe(&piece, wire, segment);
        words += segment->words;
    }

    int64_t words_per_block = PACK_THREADS * ((words - 1) / (most_blocks * PACK_THREADS) + 1);
    uint32_t blocks = 0;
    for (int i = 0; i < count; i++) {
        struct segment *segment = (struct segment *)(table + entries[i].offset);
        segment->blocks = (unsigned)((segment->words - 1) / words_per_block + 1);
        entries[i].first_block = blocks;
        blocks += segment->blocks;
    }
    return blocks;
}
