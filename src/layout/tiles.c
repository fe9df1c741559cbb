#include "layout/tiles.h"

#include "base/settings.h"

#include <stdlib.h>

/* Both ends of a tile stay in a core's second-level cache, and their pages in its TLB. */
#define TILE_BYTES (INT64_C(128) << 10)

/* Bytes from which a copy would push its own result out of the caches before that is read. */
#define STREAMS_FROM (INT64_C(8) << 20)

/* The axis that reaches furthest at the end where it is denser. */
static struct box_axis *loosest(struct box *box)
{
    struct box_axis *found = NULL;
    int64_t most = -1;
    for (struct box_axis *axis = box->axis; axis < box->axis + box->axes; axis++) {
        int64_t reach = (axis->extent - 1) * MIN(llabs(axis->to), llabs(axis->from));
        if (axis->extent > 1 && reach > most) {
            most = reach;
            found = axis;
        }
    }
    return found;
}

// NOLINTNEXTLINE(misc-no-recursion): each level about halves the bytes
void tiles_visit(struct box *box, int64_t bytes, void (*visit)(const struct box *, const void *),
                 const void *context)
{
    struct box_axis *axis = box->bytes > bytes ? loosest(box) : NULL;
    if (!axis) {
        visit(box, context);
        return;
    }
    /* At a power of two, so that only the box's own edges cut through vectors. */
    int64_t extent = axis->extent;
    int64_t head = INT64_C(1) << (63 - __builtin_clzll((uint64_t)extent - 1));
    box_cut(box, axis, 0, head);
    tiles_visit(box, bytes, visit, context);
    box_cut(box, axis, head, extent - head);
    tiles_visit(box, bytes, visit, context);
    box_cut(box, axis, -head, extent);
}

struct method {
    void (*copy)(const struct plane *plane);
    int32_t out, in;
    bool streams;
};

static void copy_tile(const struct box *tile, const void *context)
{
    const struct method *method = context;
    struct plane plane = {tile->to,
                          tile->from,
                          tile->run,
                          tile->axis[method->out],
                          tile->axis[method->in],
                          .streams = method->streams};
    if (tile->axes == 2) {
        method->copy(&plane);
        return;
    }
    struct box rest = *tile;
    int64_t index[BOX_AXES];
    box_remove(&rest, MAX(method->out, method->in));
    box_remove(&rest, MIN(method->out, method->in));
    box_start(&rest, index);
    plane.next = rest.axis[0].from;
    do {
        plane.to = rest.to;
        plane.from = rest.from;
        method->copy(&plane);
    } while (box_step(&rest, index));
}

static void reverse(struct box *box, struct box_axis *axis)
{
    box->to += (axis->extent - 1) * axis->to;
    box->from += (axis->extent - 1) * axis->from;
    axis->to = -axis->to;
    axis->from = -axis->from;
}

/* Copy what lies before the first whole cache line of each row at one end, if that is alike in all.
 */
static void peel(struct box *box, const struct method *method, bool at_to)
{
    struct box_axis *axis = &box->axis[at_to ? method->out : method->in];
    int64_t pitch = at_to ? box->axis[method->in].to : box->axis[method->out].from;
    int64_t bytes = (int64_t)(-(uintptr_t)(at_to ? box->to : box->from) % CACHE_LINE);
    if (bytes == 0 || pitch % CACHE_LINE != 0 || (at_to ? axis->to : axis->from) != box->run ||
        bytes % box->run != 0 || axis->extent * box->run / CACHE_LINE < 4)
        return;
    int64_t extent = axis->extent;
    int64_t head = bytes / box->run;
    box_cut(box, axis, 0, head);
    tiles_visit(box, TILE_BYTES, copy_tile, method);
    box_cut(box, axis, head, extent - head);
}

bool tiles_copy(struct box *box)
{
    struct method method = {tiles_portable, box_densest(box, true), box_densest(box, false),
                            box->bytes >= STREAMS_FROM};
    if (method.out == method.in || method.out < 0 || method.in < 0)
        return false;
#ifdef __x86_64__
    if (settings.simd >= SIMD_AVX2 && __builtin_cpu_supports("avx2"))
        method.copy = tiles_avx2;
#endif
    if (box->axis[method.out].to < 0)
        reverse(box, &box->axis[method.out]);
    if (box->axis[method.in].from < 0)
        reverse(box, &box->axis[method.in]);
    peel(box, &method, true);
    peel(box, &method, false);
    tiles_visit(box, TILE_BYTES, copy_tile, &method);
#ifdef __x86_64__
    if (method.streams)
        __builtin_ia32_sfence();
#endif
    return true;
}
