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
    bool strided;
    int64_t table_bytes, shortcut_bytes; /* the second is part of the first */
    const struct layout *layout;         /* of one of the pieces */
};

static struct census take_census(const struct pack_job *job)
{
    struct census census = {0};
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(job->pieces, true, &cursor, &piece); census.count++) {
        census.table_bytes += pack_table_room(piece.layout);
        census.layout = piece.layout;
        census.strided |= piece.layout->axes > 0;
    }
    for (int32_t i = 0; i < job->shortcuts.count; i++) {
        const struct shortcut *copy = &job->shortcuts.items[i];
        if (!shortcut_on_gpu(copy))
            continue;
        census.count++;
        census.shortcut_bytes += pack_table_shortcut_room(copy);
        census.layout = copy->to.layout;
        census.strided |= copy->to.layout->axes > 0 || copy->from.layout->axes > 0;
    }
    census.table_bytes += census.shortcut_bytes;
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
    int64_t bytes = census->shortcut_bytes;
    for (int32_t i = 0; i < pieces->count; i++)
        bytes += pack_table_room(pieces->items[i].layout);
    if (bytes > UINT32_MAX)
        return fail(GW_ERR_UNSUPPORTED, "%d views are too many for one call", pieces->count);
    return table_reserve(table, census->layout->device, bytes);
}

static gw_status launch(void *function, struct pack_job job, struct census census, gw_stream stream,
                        struct table_user *table)
{
    TRY(reserve(job.pieces, &census, table));
    _Alignas(struct small_table) char small[sizeof(struct small_table)] = {0};
    const char *large = NULL;
    int unpack = job.direction == UNPACK;
    uint32_t blocks =
        pack_table_write(&job, census.count, job.limit ? LIMITED_BLOCKS : KERNEL_BLOCKS,
                         is_large(&census) ? table->draft->data : small);
    if (is_large(&census))
        TRY(table_publish(table, census.table_bytes, stream, &large));
    void *arguments[] = {&large, &census.count, &unpack, &job.wire, &job.limit, small};
    return gpu->launch(function, (struct launch_shape){blocks, 1, PACK_THREADS}, arguments, stream);
}

/* The kernel, unless there is none or one plain copy does the job. */
static void *function_for(const struct pack_job *job, const struct census *census)
{
    bool plain = census->count == 0 || (census->count == 1 && !census->strided && !job->limit);
    return plain ? NULL : kernel_function(&kernel, census->layout->device);
}

gw_status pack_job_prepare(const struct pack_job *job, struct table_user *table)
{
    struct census census = take_census(job);
    return function_for(job, &census) ? reserve(job->pieces, &census, table) : GW_OK;
}

gw_status pack_job_queue(const struct pack_job *job, gw_stream stream, struct table_user *table)
{
    struct census census = take_census(job);
    void *function = function_for(job, &census);
    if (function)
        return launch(function, *job, census, stream, table);
    if (job->limit && census.count > 0)
        return fail(GW_ERR_UNSUPPORTED, "the pack kernel is not available");
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(job->pieces, true, &cursor, &piece);)
        TRY(pack_by_copies(&piece, job->wire, job->direction, stream));
    for (int32_t i = 0; i < job->shortcuts.count; i++)
        if (shortcut_on_gpu(&job->shortcuts.items[i]))
            TRY(pack_shortcut_by_copies(job->shortcuts.items[i], stream));
    return GW_OK;
}
