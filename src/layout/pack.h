/* Moving bytes between views and the contiguous memory that MPI sees, which is called the wire. */
#ifndef GW_LAYOUT_PACK_H
#define GW_LAYOUT_PACK_H

#include "device/table.h"
#include "layout/layout.h"

enum direction { PACK, UNPACK };

/* Bytes [first, first + bytes) of a layout, in travelling order, and their offset on the wire. */
struct piece {
    const struct layout *layout;
    int64_t first, bytes, at;
};

/* Pieces in the order of the wire. Whatever lies at or beyond `bytes` on the wire is left out. */
struct pieces {
    struct piece *items;
    int32_t count;
    int64_t bytes;
};

/* A copy from one piece to another of as many bytes, with no wire. Both are on the GPU, or neither.
 */
struct shortcut {
    struct piece to, from;
};

struct shortcut_list {
    struct shortcut *items;
    int32_t count;
};

static inline bool shortcut_on_gpu(const struct shortcut *shortcut)
{
    return memory_on_gpu(shortcut->to.layout->memory);
}

/*
 * Visit the pieces that are on the GPU, or those that are not. Start `cursor` at 0. Empty pieces
 * are skipped, and neighbours that continue each other come as one.
 */
bool pieces_next(const struct pieces *pieces, bool on_gpu, int32_t *cursor, struct piece *piece);

/*
 * Where the wire would start if the pieces lie in memory just as they do on it, or null. With
 * `after_gap` they need not be first on it, if their allocation has room for the gap.
 */
char *pieces_lie_as_on_wire(const struct pieces *pieces, bool after_gap);

static inline char *pieces_contiguous(const struct pieces *pieces)
{
    const struct piece *only = pieces->items;
    if (pieces->count != 1 || only->bytes == 0)
        return pieces_lie_as_on_wire(pieces, false);
    return only->layout->axes == 0 ? only->layout->origin + only->first : NULL;
}

/* Move the pieces that are in host or pinned memory. */
void pack_host(const struct pieces *pieces, char *wire, enum direction direction);

/* Take a shortcut there. The two shapes may differ. */
void pack_host_shortcut(struct shortcut copy);

/* The work of one launch: those of the pieces and of the shortcuts that are on the GPU. */
struct pack_job {
    const struct pieces *pieces;
    char *wire;
    enum direction direction;
    struct shortcut_list shortcuts;
    /*
     * Null, or how many bytes of the wire to unpack at most. The GPU reads that from pinned memory
     * when the work runs, and takes no shortcut if it is 0. Needs the kernel.
     */
    const int64_t *limit;
};

/*
 * Queue a job, whose device must be current. `table` serves pieces that are too many for the
 * kernel's arguments. The caller uses it again, or releases it, only when the work has run.
 */
gw_status pack_job_queue(const struct pack_job *job, gw_stream stream, struct table_user *table);

/* Do now whatever that would have to compile or allocate. The wire need not be known. */
gw_status pack_job_prepare(const struct pack_job *job, struct table_user *table);

/* The same for jobs that have only pieces. */
static inline gw_status pack_device(const struct pieces *pieces, char *wire,
                                    enum direction direction, gw_stream stream,
                                    struct table_user *table)
{
    return pack_job_queue(&(struct pack_job){pieces, wire, .direction = direction}, stream, table);
}

static inline gw_status pack_device_limited(const struct pieces *pieces, char *wire,
                                            const int64_t *limit, gw_stream stream,
                                            struct table_user *table)
{
    return pack_job_queue(&(struct pack_job){pieces, wire, UNPACK, .limit = limit}, stream, table);
}

static inline gw_status pack_prepare(const struct pieces *pieces, struct table_user *table)
{
    return pack_job_prepare(&(struct pack_job){.pieces = pieces}, table);
}

/* What pack_device falls back to without a kernel: the same for one piece, by 2D copies. */
gw_status pack_by_copies(const struct piece *piece, char *wire, enum direction direction,
                         gw_stream stream);
gw_status pack_shortcut_by_copies(struct shortcut copy, gw_stream stream);

/* Queue a copy of `bytes` towards the wire or away from it. */
gw_status pack_copy(char *memory, char *wire, int64_t bytes, enum direction direction,
                    gw_stream stream);

/* Whether pack_device has its kernel on `device`, which must be current. */
bool pack_has_kernel(int32_t device);

#endif
