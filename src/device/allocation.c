#include "device/allocation.h"

#include "device/device.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FREED = 4096, CHECKS_PER_RECORD = 2 };

struct range {
    uintptr_t start, end;
};

struct record {
    struct range range; /* first, so that a record is its own key */
    uint64_t id;
    struct allocation_facts facts;
    struct record *previous, *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* What is not known to have been freed: in a tree by address, and in a ring by its last check. */
static void *tree;
static struct record ring = {.previous = &ring, .next = &ring};

/* Where exportable memory has been freed: sorted, and apart. */
static struct range freed[MOST_FREED];
static size_t freed_count;

/* Ranges that overlap are equal. No two in the tree do. */
static int compare(const void *first, const void *second)
{
    const struct range *a = first;
    const struct range *b = second;
    return a->end <= b->start ? -1 : b->end <= a->start;
}

static bool was_freed(struct range range)
{
    return bsearch(&range, freed, freed_count, sizeof *freed, compare) != NULL;
}

static void replace_freed(size_t from, size_t to, struct range range)
{
    memmove(&freed[from + 1], &freed[to], (freed_count - to) * sizeof *freed);
    freed_count = freed_count + 1 - (to - from);
    freed[from] = range;
}

/* The gap then counts as freed too, which errs on the safe side. */
static void close_smallest_gap(void)
{
    size_t best = 0;
    for (size_t i = 1; i + 1 < freed_count; i++)
        if (freed[i + 1].start - freed[i].end < freed[best + 1].start - freed[best].end)
            best = i;
    replace_freed(best, best + 2, (struct range){freed[best].start, freed[best + 1].end});
}

static void note_freed(struct range range)
{
    size_t from = 0;
    while (from < freed_count && freed[from].end < range.start)
        from++;
    size_t to = from;
    for (; to < freed_count && freed[to].start <= range.end; to++)
        range = (struct range){MIN(range.start, freed[to].start), MAX(range.end, freed[to].end)};
    replace_freed(from, to, range);
    if (freed_count == MOST_FREED)
        close_smallest_gap();
}

static struct record *find(struct range range)
{
    struct record *const *node = tfind(&range, &tree, compare);
    return node ? *node : NULL;
}

static void join_ring(struct record *record)
{
    record->previous = ring.previous;
    record->next = &ring;
    ring.previous = ring.previous->next = record;
}

static void leave_ring(const struct record *record)
{
    record->previous->next = record->next;
    record->next->previous = record->previous;
}

static void drop(struct record *record)
{
    leave_ring(record);
    tdelete(record, &tree, compare);
    free(record);
}

static void retire(struct record *record)
{
    if (record->facts.exportable)
        note_freed(record->range);
    drop(record);
}

/* Nobody says when memory is freed, so records are checked in turn, faster than they are made. */
static gw_status check_oldest(void)
{
    for (int i = 0; i < CHECKS_PER_RECORD && ring.next != &ring; i++) {
        struct record *oldest = ring.next;
        uint64_t id = 0;
        TRY(gpu->identify(oldest->facts.base, &id));
        leave_ring(oldest);
        join_ring(oldest);
        if (id != oldest->id)
            retire(oldest);
    }
    return GW_OK;
}

static gw_status remember(struct range range, uint64_t id, const struct allocation_facts *facts)
{
    TRY(check_oldest());
    struct record *record = malloc(sizeof *record);
    if (record)
        *record = (struct record){range, id, *facts, NULL, NULL};
    if (!record || !tsearch(record, &tree, compare)) {
        free(record);
        return fail(GW_ERR_NO_MEMORY, "out of memory for the record of an allocation");
    }
    join_ring(record);
    return GW_OK;
}

static gw_status examine(const char *pointer, uint64_t id, struct allocation_facts *facts)
{
    const struct record *known = find((struct range){(uintptr_t)pointer, (uintptr_t)pointer + 1});
    if (known && known->id == id) {
        *facts = known->facts;
        return GW_OK;
    }
    *facts = (struct allocation_facts){0};
    TRY(gpu->examine(pointer, facts));
    struct range range = {(uintptr_t)facts->base, (uintptr_t)facts->base + (size_t)facts->bytes};
    for (struct record *earlier; (earlier = find(range));)
        retire(earlier);
    facts->reuses_address = was_freed(range);
    if (facts->foreign)
        return GW_OK;
    TRY(remember(range, id, facts));
    facts->first_seen = true;
    return GW_OK;
}

gw_status allocation_examine(const void *pointer, struct allocation_facts *facts)
{
    uint64_t id = 0;
    TRY(gpu->identify(pointer, &id));
    if (id == 0)
        return fail(GW_ERR_ARGUMENT,
                    "%p is said to be device memory, but %s doesn't know it; has it been freed?",
                    pointer, gpu->name);
    pthread_mutex_lock(&lock);
    gw_status status = examine(pointer, id, facts);
    pthread_mutex_unlock(&lock);
    return status;
}

bool allocation_may_reuse_address(const void *base, int64_t bytes)
{
    struct range range = {(uintptr_t)base, (uintptr_t)base + (size_t)bytes};
    pthread_mutex_lock(&lock);
    bool reuses = find(range) || was_freed(range);
    pthread_mutex_unlock(&lock);
    return reuses;
}

void allocation_forget(const void *base)
{
    uint64_t id = 0;
    pthread_mutex_lock(&lock);
    struct record *record = find((struct range){(uintptr_t)base, (uintptr_t)base + 1});
    if (record && gpu->identify(base, &id) == GW_OK && record->id == id)
        drop(record);
    pthread_mutex_unlock(&lock);
}
