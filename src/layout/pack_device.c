#include "device/kernel.h"
#include "device/word.h"
#include "layout/pack.h"
#include "layout/segment.h"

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

/* How many pieces the GPU has to move, and the layout of one of them. */
static int count_pieces(const struct pieces *pieces, const struct layout **layout)
{
    int count = 0;
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece); count++)
        *layout = piece.layout;
    return count;
}

static gw_status take_table(const struct pieces *pieces, int count, struct scratch **table)
{
    if (count <= 1 || *table)
        return GW_OK;
    return scratch_take(GW_MEMORY_PINNED, GW_DEVICE_AUTO,
                        pieces->count * (int64_t)sizeof(struct segment), table);
}

struct job {
    char *wire;
    int unpack;
    const int64_t *limit;
};

static gw_status launch(void *function, const struct pieces *pieces, int count, struct job job,
                        gw_stream stream, struct scratch **table)
{
    TRY(take_table(pieces, count, table));
    struct segment only = {0};
    struct segment *segments = count > 1 ? (struct segment *)(*table)->data : NULL;

    int64_t longest = 0;
    int wide = 0;
    struct piece piece;
    struct segment *segment = segments ? segments : &only;
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece); segment++) {
        describe(&piece, job.wire, segment);
        longest = MAX(longest, segment->words);
        wide |= piece.layout->bytes > UINT32_MAX;
    }

    int rows = MIN(count, KERNEL_BLOCKS);
    struct launch_shape shape = {
        .blocks_x =
            (uint32_t)MIN((longest + PACK_THREADS - 1) / PACK_THREADS, KERNEL_BLOCKS / rows),
        .blocks_y = (uint32_t)rows,
        .threads = PACK_THREADS};
    void *arguments[] = {&only, &segments, &count, &job.unpack, &wide, &job.wire, &job.limit};
    return gpu->launch(function, shape, arguments, stream);
}

/* The kernel, unless there is none or one plain copy does the job. */
static void *function_for(int count, const struct layout *layout)
{
    bool plain = count == 0 || (count == 1 && layout->axes == 0);
    return plain ? NULL : kernel_function(&kernel, layout->device);
}

gw_status pack_prepare(const struct pieces *pieces, struct scratch **table)
{
    const struct layout *layout = NULL;
    int count = count_pieces(pieces, &layout);
    return function_for(count, layout) ? take_table(pieces, count, table) : GW_OK;
}

gw_status pack_device(const struct pieces *pieces, char *wire, enum direction direction,
                      gw_stream stream, struct scratch **table)
{
    const struct layout *layout = NULL;
    int count = count_pieces(pieces, &layout);
    void *function = function_for(count, layout);
    if (function)
        return launch(function, pieces, count, (struct job){wire, direction == UNPACK, NULL},
                      stream, table);
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece);)
        TRY(pack_by_copies(&piece, wire, direction, stream));
    return GW_OK;
}

gw_status pack_device_limited(const struct pieces *pieces, char *wire, const int64_t *limit,
                              gw_stream stream, struct scratch **table)
{
    const struct layout *layout = NULL;
    int count = count_pieces(pieces, &layout);
    if (count == 0)
        return GW_OK;
    void *function = kernel_function(&kernel, layout->device);
    if (!function)
        return fail(GW_ERR_UNSUPPORTED, "the pack kernel is not available");
    return launch(function, pieces, count, (struct job){wire, true, limit}, stream, table);
}
