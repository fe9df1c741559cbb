#include "base/handle.h"

#include <stdlib.h>

#define INDEX_LIMIT (UINT32_C(1) << HANDLE_INDEX_BITS)
#define PAGE_SLOTS  (UINT32_C(1) << HANDLE_PAGE_BITS)

static const char *const nouns[HANDLE_KINDS] = {
    [HANDLE_COMM] = "a communicator", [HANDLE_BUFFER] = "a buffer",
    [HANDLE_REQUEST] = "a request",   [HANDLE_OP] = "an operator",
    [HANDLE_MESSAGE] = "a message",   [HANDLE_HEAP] = "a heap",
    [HANDLE_PLAIN] = "a plain call",
};

NEVER_INLINE void prefetch(struct handle_table *table, uint32_t index)
{
    const char *object = (const char *)handle_slot(table, index);
    for (size_t at = 0; object && at < table->object_size; at += CACHE_LINE)
        __builtin_prefetch(object + at);
}

void handle_prefetch(struct handle_table *table, gw_handle handle)
{
    prefetch(table, handle % INDEX_LIMIT);
}

/* The change count makes a pop fail if its slot was taken and put back in the meantime. */
static uint64_t list_head(uint64_t previous, uint32_t link)
{
    return ((previous >> 32) + 1) << 32 | link;
}

static struct slot *pop_free(struct handle_table *table)
{
    uint64_t head = atomic_load(&table->free_list);
    while ((uint32_t)head != 0) {
        struct slot *slot = handle_slot(table, (uint32_t)head - 1);
        uint32_t next = atomic_load_explicit(&slot->next_free, memory_order_relaxed);
        if (!atomic_compare_exchange_weak(&table->free_list, &head, list_head(head, next)))
            continue;
        if (UNLIKELY(next > PAGE_SLOTS)) /* thousands of requests outgrow the cache */
            prefetch(table, next - 1);
        return slot;
    }
    return NULL;
}

NEVER_INLINE gw_status grow(struct handle_table *table, struct slot **slot)
{
    uint32_t index = atomic_load(&table->used);
    do {
        if (index == INDEX_LIMIT)
            return fail(GW_ERR_NO_MEMORY, "no room for %s: %u are alive; release some",
                        nouns[table->kind], INDEX_LIMIT);
    } while (!atomic_compare_exchange_weak(&table->used, &index, index + 1));

    while (!(*slot = handle_slot(table, index))) {
        char *page = calloc(PAGE_SLOTS, table->object_size);
        char *none = NULL;
        if (!page)
            return fail(GW_ERR_NO_MEMORY, "out of memory for %s", nouns[table->kind]);
        if (!atomic_compare_exchange_strong(&table->pages[index / PAGE_SLOTS], &none, page))
            free(page);
    }
    (*slot)->index = index;
    (*slot)->table = table;
    return GW_OK;
}

gw_status handle_reserve(struct handle_table *table, void **object)
{
    return (*object = pop_free(table)) ? GW_OK : grow(table, (struct slot **)object);
}

gw_handle handle_publish(struct slot *slot)
{
    uint64_t previous = atomic_load_explicit(&slot->word, memory_order_relaxed) >> 32;
    uint64_t generation = previous == UINT32_MAX ? 1 : previous + 1;
    atomic_store_explicit(&slot->word, generation << 32 | HANDLE_OPEN | 1, memory_order_release);
    return (uint64_t)slot->table->kind << 56 | generation << HANDLE_INDEX_BITS | slot->index;
}

void handle_recycle(struct slot *slot)
{
    _Atomic uint64_t *list = &slot->table->free_list;
    uint64_t head = atomic_load(list);
    do
        atomic_store_explicit(&slot->next_free, (uint32_t)head, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(list, &head, list_head(head, slot->index + 1)));
}

gw_status handle_refuse(enum handle_kind kind, gw_handle handle, const char *argument)
{
    enum handle_kind actual = handle_kind(handle);
    if (handle == GW_NULL)
        return fail(GW_ERR_HANDLE, "%s is GW_NULL, not %s handle", argument, nouns[kind]);
    if (actual != kind && actual >= HANDLE_COMM && actual < HANDLE_KINDS)
        return fail(GW_ERR_HANDLE, "%s is %s handle, not %s handle", argument, nouns[actual],
                    nouns[kind]);
    return fail(GW_ERR_HANDLE,
                "%s (0x%016" PRIx64 ") is not %s handle: it was released, or never was one",
                argument, handle, nouns[kind]);
}

gw_status handle_close(struct handle_table *table, gw_handle handle)
{
    struct slot *slot = handle_update(table, handle, -HANDLE_OPEN);
    if (!slot)
        return handle_refuse(table->kind, handle, "the argument");
    handle_drop(slot);
    return GW_OK;
}
