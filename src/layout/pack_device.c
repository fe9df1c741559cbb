#include "device/kernel.h"
#include "layout/pack_table.h"

/* Every block fetches a limit from the host. A large GPU overlaps this many. */
#define LIMITED_BLOCKS 1024

static const char source[] = {
#include "pack_source.inc"
};

static struct kernel kernel = {.name = "gw_pack", .source = source};

bool pack_has_kernel(int32_t device)
{
    return kernel_function(&kernel, device) != NULL;
}

/* What the GPU has to move. */
struct census {
    int count;
    int64_t table_bytes;
    const struct layout *layout; /* of one of the pieces */
};

static struct census take_census(const struct pieces *pieces)
{
    struct census census = {0};
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece); census.count++) {
        census.table_bytes += pack_table_room(piece.layout);
        census.layout = piece.layout;
    }
    return census;
}

static bool is_large(const struct census *census)
{
    return census->table_bytes > (int64_t)sizeof(struct small_table);
}

/* With room for the pieces that are empty or joined now, since in a later chunk they may not be. */
static gw_status reserve(const struct pieces *pieces, const struct census *census,
                         struct table_user *table)
{
    if (!is_large(census))
        return GW_OK;
    int64_t bytes = 0;
    for (int32_t i = 0; i < pieces->count; i++)
        bytes += pack_table_room(pieces->items[i].layout);
    if (bytes > UINT32_MAX)
        return fail(GW_ERR_UNSUPPORTED, "%d views are too many for one call", pieces->count);
    return table_reserve(table, census->layout->device, bytes);
}

struct job {
    char *wire;
    int unpack;
    const int64_t *limit;
};

static gw_status launch(void *function, const struct pieces *pieces, struct census census,
                        struct job job, gw_stream stream, struct table_user *table)
{
    TRY(reserve(pieces, &census, table));
    _Alignas(struct small_table) char small[sizeof(struct small_table)] = {0};
    const char *large = NULL;
    uint32_t blocks =
        pack_table_write(pieces, census.count, job.wire, job.limit ? LIMITED_BLOCKS : KERNEL_BLOCKS,
                         is_large(&census) ? table->draft->data : small);
    if (is_large(&census))
        TRY(table_publish(table, census.table_bytes, stream, &large));
    void *arguments[] = {&large, &census.count, &job.unpack, &job.wire, &job.limit, small};
    return gpu->launch(function, (struct launch_shape){blocks, 1, PACK_THREADS}, arguments, stream);
}

/* The kernel, unless there is none or one plain copy does the job. */
static void *function_for(const struct census *census)
{
    bool plain = census->count == 0 || (census->count == 1 && census->layout->axes == 0);
    return plain ? NULL : kernel_function(&kernel, census->layout->device);
}

gw_status pack_prepare(const struct pieces *pieces, struct table_user *table)
{
    struct census census = take_census(pieces);
    return function_for(&census) ? reserve(pieces, &census, table) : GW_OK;
}

gw_status pack_device(const struct pieces *pieces, char *wire, enum direction direction,
                      gw_stream stream, struct table_user *table)
{
    struct census census = take_census(pieces);
    void *function = function_for(&census);
    if (function)
        return launch(function, pieces, census, (struct job){wire, direction == UNPACK, NULL},
                      stream, table);
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece);)
        TRY(pack_by_copies(&piece, wire, direction, stream));
    return GW_OK;
}

gw_status pack_device_limited(const struct pieces *pieces, char *wire, const int64_t *limit,
                              gw_stream stream, struct table_user *table)
{
    struct census census = take_census(pieces);
    if (census.count == 0)
        return GW_OK;
    void *function = kernel_function(&kernel, census.layout->device);
    if (!function)
        return fail(GW_ERR_UNSUPPORTED, "the pack kernel is not available");
    return launch(function, pieces, census, (struct job){wire, true, limit}, stream, table);
}
