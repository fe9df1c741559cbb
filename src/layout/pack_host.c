#include "layout/walk.h"

#include <string.h>

#define NARROW      32   /* bytes of a run, up to which a copy is bound by the memory's latency */
#define WORTH_TWINS 4096 /* bytes of a piece */
#define MOST_SINGLE 16
#define AHEAD       2048 /* bytes of the wire that are asked for before they are written */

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
    for (; i + 4 <= runs; i += 4) {
        memcpy(out + i * to.stride, in + i * from.stride, width);
        memcpy(out + (i + 1) * to.stride, in + (i + 1) * from.stride, width);
        memcpy(out + (i + 2) * to.stride, in + (i + 2) * from.stride, width);
        memcpy(out + (i + 3) * to.stride, in + (i + 3) * from.stride, width);
    }
    for (; i < runs; i++)
        memcpy(out + i * to.stride, in + i * from.stride, width);
}

/* Only a hint, so the addresses need not exist. */
ALWAYS_INLINE void claim_ahead(const char *wire, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += CACHE_LINE) {
        uintptr_t line = (uintptr_t)wire + AHEAD + at;
#ifdef __x86_64__ /* where the built-in asks for a shared copy, unless CFLAGS names a CPU */
        __asm__ volatile("prefetchw {(%0)|[%0]}" : : "r"(line));
#else
        __builtin_prefetch((const void *)line, 1);
#endif
    }
}

/*
 * A peer on this node has read the wire since it was last written, so a store to a cache line that
 * was not claimed early would wait to get it back.
 */
ALWAYS_INLINE void gather_group(char *wire, const char *in, int64_t stride, size_t width, int group)
{
    claim_ahead(wire, group * width);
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
static void copy_row(struct end to, struct end from, int64_t width, int64_t runs, bool gathers)
{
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
        if (gathers && width <= AHEAD)
            gather_runs(to, from, (size_t)width, 1, runs);
        else
            copy_runs(to, from, (size_t)width, runs);
    }
}

/* `twin` may be `piece` itself, for none. */
static void move(const struct piece *piece, const struct piece *twin, char *wire,
                 enum direction direction)
{
    struct walk walk;
    struct row row;
    walk_start(&walk, piece);
    while (walk_next(&walk, &row)) {
        struct end memory = {row.memory, row.stride, twin->layout->origin - piece->layout->origin};
        struct end packed = {wire + row.at, row.width, twin->at - piece->at};
        if (direction == PACK)
            copy_row(packed, memory, row.width, row.runs, piece->bytes > AHEAD);
        else
            copy_row(memory, packed, row.width, row.runs, false);
    }
}

static bool may_have_twin(const struct piece *piece)
{
    return piece->layout->run <= NARROW && piece->bytes >= WORTH_TWINS &&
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

void pack_host(const struct pieces *pieces, char *wire, enum direction direction)
{
    struct piece single[MOST_SINGLE]; /* whose twins may yet come */
    int singles = 0;
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(pieces, false, &cursor, &piece);) {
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

void pack_host_across(const struct layout *to, const struct layout *from)
{
    struct walk walks[2];
    struct row out;
    struct row in;
    walk_start(&walks[0], &(struct piece){to, 0, to->bytes, 0});
    walk_start(&walks[1], &(struct piece){from, 0, from->bytes, 0});
    while (walk_next(&walks[0], &out) && walk_next(&walks[1], &in))
        copy_row((struct end){out.memory, out.stride, 0}, (struct end){in.memory, in.stride, 0},
                 in.width, in.runs, false);
}
