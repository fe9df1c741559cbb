#include "heap/arena.h"

#include "device/device.h"

#include <stdlib.h>

#define BATCH 256

gw_status arena_settle(struct arena *arena, const struct heap *heap)
{
    bool any = false;
    for (struct allocation *a = arena->first; a; a = a->next)
        if (a->released && !a->idle)
            any = a->idle = true;
    gw_status status = GW_OK;
    if (any && heap->memory != GW_MEMORY_HOST)
        ON_DEVICE(status, heap->device, gpu->synchronize());
    for (struct allocation *a = arena->first; a && status != GW_OK; a = a->next)
        a->idle = false;
    return status;
}

static gw_status reclaim(struct arena *arena, struct group group)
{
    for (struct allocation **link = &arena->first; *link;) {
        int64_t used[BATCH];
        int32_t count = 0;
        for (const struct allocation *a = *link; a && count < BATCH; a = a->next)
            used[count++] = !a->idle;
        TRY(group_agree(group, used, count));
        for (int32_t i = 0; i < count && *link; i++) {
            struct allocation *a = *link;
            if (used[i]) {
                link = &a->next;
            } else {
                *link = a->next;
                free(a);
            }
        }
    }
    return GW_OK;
}

static gw_status agree(struct arena *arena, struct group group, int64_t bytes)
{
    const struct allocation *idle = arena->first;
    while (idle && !idle->idle)
        idle = idle->next;
    int64_t values[] = {bytes, -bytes, !idle};
    TRY(group_agree(group, values, COUNT_OF(values)));
    if (values[0] != -values[1])
        return fail(GW_ERR_MISMATCH,
                    "the ranks ask for from %" PRId64 " to %" PRId64
                    " bytes; all must ask for the same",
                    -values[1], values[0]);
    return values[2] ? GW_OK : reclaim(arena, group);
}

/* The first gap that fits: `fresh` gets its offset, and `*place` the link where it belongs. */
static gw_status find_room(struct arena *arena, const struct heap *heap, int64_t bytes,
                           struct allocation *fresh, struct allocation ***place)
{
    int64_t units = MAX(bytes / HEAP_ALIGNMENT + (bytes % HEAP_ALIGNMENT > 0), 1);
    int64_t widest = 0;
    int64_t used = 0;
    fresh->offset = 0;
    for (*place = &arena->first;; *place = &(**place)->next) {
        const struct allocation *next = **place;
        int64_t gap = (next ? next->offset : heap->bytes) - fresh->offset;
        if (gap / HEAP_ALIGNMENT >= units) {
            fresh->bytes = units * HEAP_ALIGNMENT;
            return GW_OK;
        }
        widest = MAX(widest, gap);
        if (!next)
            break;
        used += next->bytes;
        fresh->offset = next->offset + next->bytes;
    }
    return fail(GW_ERR_NO_MEMORY,
                "the heap is full: of its %" PRId64 " bytes, %" PRId64
                " are in use and the widest gap has %" PRId64 ", not %" PRId64
                "; make a larger heap, or release an allocation on every rank",
                heap->bytes, used, widest, MAX(bytes, HEAP_ALIGNMENT));
}

gw_status arena_allocate(struct arena *arena, const struct heap *heap, struct group group,
                         gw_status ready, int64_t bytes, struct allocation **allocation)
{
    struct allocation room = {0};
    struct allocation **place = NULL;
    TRY(group_share_failure(group, ready));
    TRY(agree(arena, group, bytes));
    TRY(find_room(arena, heap, bytes, &room, &place));

    struct allocation *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return group_share_failure(group, fail(GW_ERR_NO_MEMORY, "out of memory"));
    /* This is also the barrier that keeps a peer's first put from being cleared. */
    gw_status status = group_share_failure(
        group, heap_clear(heap, heap->context.base + heap->start + room.offset, room.bytes));
    if (status != GW_OK) {
        free(fresh);
        return status;
    }
    *fresh = (struct allocation){*place, room.offset, room.bytes, .released = false};
    *allocation = *place = fresh;
    return GW_OK;
}

void arena_close(struct arena *arena)
{
    for (struct allocation *a; (a = arena->first);) {
        arena->first = a->next;
        free(a);
    }
}
