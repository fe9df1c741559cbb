#include "device/kernel.h"
#include "layout/pack.h"
#include "layout/segment.h"

#define WIDEST_WORD 16
#define MOST_BLOCKS 8192 /* several for each compute unit of the largest GPUs; threads loop */

_Static_assert(SEGMENT_AXES == GW_MAX_AXES, "the kernel must know every axis");

static const char source[] = {
#include "pack_source.inc"
};

static struct kernel kernel = {.name = "gw_pack", .source = source};

bool pack_has_kernel(int32_t device)
{
    return kernel_function(&kernel, device) != NULL;
}

/* Uses the widest word that every address and length is a multiple of. */
static void describe(const struct piece *piece, char *wire, struct segment *segment)
{
    const struct layout *layout = piece->layout;
    *segment = (struct segment){layout->origin, wire + piece->at, .axes = layout->axes};
    uint64_t bits = WIDEST_WORD | (uintptr_t)segment->origin | (uintptr_t)segment->wire |
                    (uint64_t)(layout->run | piece->first | piece->bytes);
    for (int32_t axis = 0; axis < layout->axes; axis++) {
        segment->extent[axis] = layout->extent[axis];
        segment->stride[axis] = layout->stride[axis];
        bits |= (uint64_t)layout->stride[axis];
    }
    int shift = __builtin_ctzll(bits);
    segment->word = 1 << shift;
    segment->first = piece->first >> shift;
    segment->words = piece->bytes >> shift;
    segment->run = layout->run >> shift;
}

static gw_status launch(void *function, const struct pieces *pieces, int count, char *wire,
                        enum direction direction, gw_stream stream, struct scratch **table)
{
    struct segment only = {0};
    struct segment *segments = NULL;
    if (count > 1) {
        int64_t bytes = pieces->count * (int64_t)sizeof only;
        if (!*table)
            TRY(scratch_take(GW_MEMORY_PINNED, GW_DEVICE_AUTO, bytes, table));
        segments = (struct segment *)(*table)->data;
    }

    int64_t longest = 0;
    int wide = 0;
    struct piece piece;
    struct segment *segment = segments ? segments : &only;
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece); segment++) {
        describe(&piece, wire, segment);
        longest = MAX(longest, segment->words);
        wide |= piece.layout->bytes > UINT32_MAX;
    }

    int rows = MIN(count, MOST_BLOCKS);
    struct launch_shape shape = {
        .blocks_x = (uint32_t)MIN((longest + PACK_THREADS - 1) / PACK_THREADS, MOST_BLOCKS / rows),
        .blocks_y = (uint32_t)rows,
        .threads = PACK_THREADS};
    int unpack = direction == UNPACK;
    void *arguments[] = {&only, &segments, &count, &unpack, &wide};
    return gpu->launch(function, shape, arguments, stream);
}

gw_status pack_device(const struct pieces *pieces, char *wire, enum direction direction,
                      gw_stream stream, struct scratch **table)
{
    int count = 0;
    struct piece piece;
    const struct layout *layout = NULL;
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece); count++)
        layout = piece.layout;
    if (count == 0)
        return GW_OK;

    bool plain_copy = count == 1 && layout->axes == 0;
    void *function = plain_copy ? NULL : kernel_function(&kernel, layout->device);
    if (function)
        return launch(function, pieces, count, wire, direction, stream, table);
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece);)
        TRY(pack_by_copies(&piece, wire, direction, stream));
    return GW_OK;
}
