#include "base/fetch.h"
#include "layout/list.h"
#include "layout/tiles.h"
#include "layout/walk.h"

#include <stdlib.h>
#include <string.h>

#define NARROW      32  /* bytes of a run, up to which a copy is bound by the memory's latency */
#define WORTH_TILES 512 /* bytes of a piece */
#define FEW_BOXES   8   /* beyond these, the shapes of a shortcut are taken not to fit */
#define RELAY_BYTES 16384
#define SHORT       2048 /* bytes of a piece, up to which it is moved alone and at once */
#define MOST_SINGLE 16

/* One end of a copy. `twin` is how much further a second copy of the same shape starts. */
struct end {
    char *address;
    int64_t stride, twin;
};

/* With a constant width each memcpy is one load and one store, at any alignment. */
ALWAYS_INLINE void copy_runs(struct end to, struct end from, size_t width, int64_t runs)
{
    char *out = to.address;
    const char *in = from.address;
    int64_t i = 0;
    for (; to.twin != 0 && i < runs; i++) {
        memcpy(out + i * to.stride, in + i * from.stride, width);
        memcpy(out + i * to.stride + to.twin, in + i * from.stride + from.twin, width);
    }
    /* Unrolled, each store would take steps too long for the processor to fetch ahead of it. */
    for (bool dense = llabs(to.stride) < CACHE_LINE; dense && i + 4 <= runs; i += 4) {
        memcpy(out + i * to.stride, in + i * from.stride, width);
        memcpy(out + (i + 1) * to.stride, in + (i + 1) * from.stride, width);
        memcpy(out + (i + 2) * to.stride, in + (i + 2) * from.stride, width);
        memcpy(out + (i + 3) * to.stride, in + (i + 3) * from.stride, width);
    }
    for (; i < runs; i++)
        memcpy(out + i * to.stride, in + i * from.stride, width);
}

/* In two stores, since a core can load more often than it can store. */
ALWAYS_INLINE void gather_four_words(char *wire, const char *in, int64_t stride)
{
    typedef uint64_t pair __attribute__((vector_size(16)));
    uint64_t words[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        memcpy(&words[i], in + i * stride, sizeof *words);
    memcpy(wire, &(pair){words[0], words[1]}, sizeof(pair));
    memcpy(wire + sizeof(pair), &(pair){words[2], words[3]}, sizeof(pair));
}

ALWAYS_INLINE void gather_group(char *wire, const char *in, int64_t stride, size_t width, int group)
{
    fetch_ahead(wire, group * width, true);
    if (width == 8 && group == 4) {
        gather_four_words(wire, in, stride);
        return;
    }
#pragma GCC unroll 4
    for (int i = 0; i < group; i++)
        memcpy(wire + i * width, in + i * stride, width);
}

/* As copy_runs, onto the wire, `group` runs at a time. */
ALWAYS_INLINE void gather_runs(struct end to, struct end from, size_t width, int group,
                               int64_t runs)
{
    for (; runs >= group; runs -= group) {
        gather_group(to.address, from.address, from.stride, width, group);
        if (to.twin != 0)
            gather_group(to.address + to.twin, from.address + from.twin, from.stride, width, group);
        to.address += group * width;
        from.address += group * from.stride;
    }
    copy_runs(to, from, width, runs);
}

/* `gathers` may be set if the runs follow each other in `to`. */
static void copy_row(const struct end *out, const struct end *in, int64_t width, int64_t runs,
                     bool gathers)
{
    const struct end to = {out->address, out->stride, out->twin};
    const struct end from = {in->address, in->stride, in->twin};
    switch (width) {
#define WIDTH(bytes)                                                                               \
    case bytes:                                                                                    \
        gathers ? gather_runs(to, from, bytes, 4, runs) : copy_runs(to, from, bytes, runs);        \
        break
        /* Every element size, and halos of up to four f32 or f64. */
        WIDTH(1);
        WIDTH(2);
        WIDTH(4);
        WIDTH(8);
        WIDTH(12);
        WIDTH(16);
        WIDTH(24);
        WIDTH(32);
#undef WIDTH
    default:
        if (gathers && width <= FETCH_AHEAD)
            gather_runs(to, from, (size_t)width, 1, runs);
        else
            copy_runs(to, from, (size_t)width, runs);
    }
}

/* Without tiles, its inner loop is along the axis on which `to` is densest. */
static void copy_box(struct box *box)
{
    int64_t index[BOX_AXES];
    if (box->axes > 1 && box->run <= LONGEST_TILED_RUN && tiles_copy(box))
        return;
    struct box_axis row = box_remove(box, box->axes > 1 ? box_densest(box, true) : box->axes - 1);
    box_start(box, index);
    do
        copy_row(&(struct end){box->to, row.to, 0}, &(struct end){box->from, row.from, 0}, box->run,
                 row.extent, false);
    while (box_step(box, index));
}

/* Bytes that lie together from `address` on. */
static struct layout dense(char *address, int64_t bytes)
{
    return layout_of_run(&(struct region){.base = address, .bytes = bytes}, 0, bytes);
}

/* Copy between a piece and as many bytes that lie together. */
static void move_in_boxes(const struct piece *piece, char *wire, enum direction direction)
{
    struct layout packed = dense(wire, piece->bytes);
    struct piece all = {&packed, 0, piece->bytes, 0};
    struct shortcut copy =
        direction == PACK ? (struct shortcut){all, *piece} : (struct shortcut){*piece, all};
    for (struct box box; box_take(&copy, &box);)
        copy_box(&box);
}

ALWAYS_INLINE void move_row(struct row row, const struct piece *piece, const struct piece *twin,
                            char *wire, enum direction direction)
{
    struct end memory = {row.memory, row.stride, twin->layout->origin - piece->layout->origin};
    struct end packed = {wire + row.at, row.width, twin->at - piece->at};
    if (direction == PACK)
        copy_row(&packed, &memory, row.width, row.runs, piece->bytes > FETCH_AHEAD);
    else
        copy_row(&memory, &packed, row.width, row.runs, false);
}

/* `twin` may be `piece` itself, for none. */
static void move(const struct piece *piece, const struct piece *twin, char *wire,
                 enum direction direction)
{
    struct walk walk;
    struct row row;
    const struct layout *layout = piece->layout;
    if (layout->axes == 1 && piece->bytes == layout->bytes) {
        move_row((struct row){layout->origin, piece->at, layout->run, layout->axis->extent,
                              layout->axis->stride},
                 piece, twin, wire, direction);
        return;
    }
    walk_start(&walk, piece);
    while (walk_next(&walk, &row))
        move_row(row, piece, twin, wire, direction);
}

static bool may_have_twin(const struct piece *piece)
{
    return piece->layout->run <= NARROW && piece->bytes > SHORT &&
           piece->bytes == piece->layout->bytes;
}

/*
 * The two faces of an array across its fastest axis lie in the same pages and in neighbouring cache
 * lines. Moving them in one pass saves a third of the time.
 */
static bool are_twins(const struct layout *a, const struct layout *b)
{
    return a->low < b->high && b->low < a->high && a->origin != b->origin && layout_congruent(a, b);
}

NEVER_INLINE void move_from(int32_t cursor, const struct pieces *pieces, char *wire,
                            enum direction direction)
{
    struct piece single[MOST_SINGLE]; /* whose twins may yet come */
    int singles = 0;
    struct piece piece;
    while (pieces_next(pieces, false, &cursor, &piece)) {
        if (piece.layout->list) {
            list_pack_host(&piece, wire, direction);
            continue;
        }
        if (piece.layout->axes > 1 && piece.bytes >= WORTH_TILES &&
            layout_permuted_axis(piece.layout)) {
            move_in_boxes(&piece, wire + piece.at, direction);
            continue;
        }
        int i = may_have_twin(&piece) ? 0 : MOST_SINGLE;
        while (i < singles && !are_twins(single[i].layout, piece.layout))
            i++;
        if (i < singles) {
            move(&single[i], &piece, wire, direction);
            single[i] = single[--singles];
        } else if (i < MOST_SINGLE) {
            single[singles++] = piece;
        } else {
            move(&piece, &piece, wire, direction);
        }
    }
    for (int i = 0; i < singles; i++)
        move(&single[i], &single[i], wire, direction);
}

ALWAYS_INLINE void move_short_runs(char *memory, int64_t stride, int64_t runs, char *wire,
                                   size_t width, enum direction direction)
{
    char *end = wire + (size_t)runs * width;
    for (; direction == PACK && width == 8 && end - wire >= 32; wire += 32, memory += 4 * stride)
        gather_four_words(wire, memory, stride);
#pragma GCC unroll 4
    for (; wire != end; wire += width, memory += stride)
        memcpy(direction == PACK ? wire : memory, direction == PACK ? memory : wire, width);
}

/* The edge of a small field takes less time to copy than to look for its twin or to walk it. */
ALWAYS_INLINE void move_all(const struct pieces *pieces, char *wire, enum direction direction)
{
    const struct piece *piece = pieces->items;
    for (int32_t left = pieces->count; left > 0; left--, piece++) {
        const struct layout *layout = piece->layout;
        bool is_short = piece->bytes <= SHORT && piece->bytes == layout->bytes &&
                        piece->bytes > 0 && piece->at + piece->bytes <= pieces->bytes &&
                        layout->axes <= 1 && !layout->list && !memory_on_gpu(layout->memory);
        char *packed = wire + piece->at;
        if (is_short && layout->axes == 0) {
            move_short_runs(layout->origin, 0, 1, packed, (size_t)piece->bytes, direction);
        } else if (is_short && layout->run == 8) {
            move_short_runs(layout->origin, layout->axis->stride, layout->axis->extent, packed, 8,
                            direction);
        } else if (is_short && layout->run == 4) {
            move_short_runs(layout->origin, layout->axis->stride, layout->axis->extent, packed, 4,
                            direction);
        } else if (is_short && layout->run == 16) {
            move_short_runs(layout->origin, layout->axis->stride, layout->axis->extent, packed, 16,
                            direction);
        } else {
            move_from(pieces->count - left, pieces, wire, direction);
            return;
        }
    }
}

void pack_host(const struct pieces *pieces, char *wire, enum direction direction)
{
    if (direction == PACK)
        move_all(pieces, wire, PACK);
    else
        move_all(pieces, wire, UNPACK);
}

/* A shortcut between shapes that have no large box in common, one of which is permuted. */
struct relay {
    struct piece other;
    enum direction direction; /* for the permuted end */
    char *zero;               /* its boxes' `to` counts the bytes of `other` from here */
};

/* Each of a tile's rows is a stretch of the other end, wherever that end's own rows break. */
static void relay_tile(const struct box *tile, const void *context)
{
    const struct relay *relay = context;
    _Alignas(CACHE_LINE) char room[RELAY_BYTES];
    int64_t index[BOX_AXES] = {0};
    struct box rows = *tile;
    struct box held = *tile;
    bool reads = relay->direction == PACK;
    held.to = reads ? room : tile->from;
    held.from = reads ? tile->from : room;
    for (int64_t i = 0, stride = tile->run; i < tile->axes; stride *= tile->axis[i++].extent) {
        held.axis[i].to = reads ? stride : tile->axis[i].from;
        held.axis[i].from = reads ? tile->axis[i].from : stride;
    }
    if (reads)
        copy_box(&held);
    int64_t width = tile->run * box_remove(&rows, tile->axes > 0 ? 0 : -1).extent;
    char *row = room;
    do {
        struct piece stretch = {relay->other.layout, relay->other.first + (rows.to - relay->zero),
                                width, 0};
        move(&stretch, &stretch, row, reads ? UNPACK : PACK);
        row += width;
    } while (box_step(&rows, index));
    if (!reads)
        copy_box(&held);
}

static void relay(struct piece permuted, struct piece other, enum direction direction)
{
    struct layout places = dense(other.layout->origin, other.bytes);
    struct shortcut copy = {{&places, 0, other.bytes, 0}, permuted};
    for (struct box box; box_take(&copy, &box);)
        tiles_visit(&box, RELAY_BYTES, relay_tile,
                    &(struct relay){other, direction, places.origin});
}

void pack_host_shortcut(struct shortcut copy)
{
    struct box box;
    for (int boxes = 1; box_take(&copy, &box); boxes++) {
        copy_box(&box);
        if (boxes != FEW_BOXES || copy.to.bytes < WORTH_TILES)
            continue;
        if (layout_permuted_axis(copy.from.layout)) {
            relay(copy.from, copy.to, PACK);
            return;
        }
        if (layout_permuted_axis(copy.to.layout)) {
            relay(copy.to, copy.from, UNPACK);
            return;
        }
    }
}
