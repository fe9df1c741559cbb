/*
 * Tables of objects that are named by 64-bit handles: kind (8 bits), generation (32), index (24).
 *
 * A table never moves or frees its slots, so any handle can be checked against it without a lock.
 * Nothing here blocks, which is what makes gw_release safe in a finalizer.
 */
#ifndef GW_BASE_HANDLE_H
#define GW_BASE_HANDLE_H

#include "base/status.h"

#include <stdatomic.h>

enum handle_kind {
    HANDLE_COMM = 1,
    HANDLE_BUFFER,
    HANDLE_REQUEST,
    HANDLE_OP,
    HANDLE_MESSAGE,
    HANDLE_HEAP,
    HANDLE_PLAIN,
    HANDLE_KINDS
};

#define HANDLE_INDEX_BITS 24
#define HANDLE_PAGE_BITS  10
#define HANDLE_OPEN       (UINT64_C(1) << 31)
#define HANDLE_REFERENCES (HANDLE_OPEN - 1)

/* The first member of every object in a table. */
struct slot {
    /* Generation (32 bits), whether the user still holds the handle (1), references (31). */
    _Atomic uint64_t word;
    _Atomic uint32_t next_free;
    uint32_t index;
    struct handle_table *table;
};

struct handle_table {
    enum handle_kind kind;
    size_t object_size;
    /* Called on whichever thread drops the last reference. It leads, now or later, to recycling. */
    void (*expire)(void *object);

    _Atomic uint32_t used;
    _Atomic uint64_t free_list; /* a change count above, and 1 + the first free index below */
    _Atomic(char *) pages[1 << (HANDLE_INDEX_BITS - HANDLE_PAGE_BITS)];
};

static inline enum handle_kind handle_kind(gw_handle handle)
{
    return (enum handle_kind)(handle >> 56);
}

/* Predefined handles have generation 0, and live in no table. */
static inline gw_handle handle_predefined(enum handle_kind kind, uint32_t index)
{
    return (uint64_t)kind << 56 | index;
}

/* Take a slot, which no handle names until it is published. It holds what its last user left. */
gw_status handle_reserve(struct handle_table *table, void **object);
gw_handle handle_publish(struct slot *slot);
void handle_recycle(struct slot *slot);

/* Fail with a message that says why `handle` is not a live one of this kind. */
__attribute__((cold)) gw_status handle_refuse(enum handle_kind kind, gw_handle handle,
                                              const char *argument);

static inline struct slot *handle_slot(struct handle_table *table, uint32_t index)
{
    char *page =
        atomic_load_explicit(&table->pages[index >> HANDLE_PAGE_BITS], memory_order_acquire);
    size_t place = index % (1U << HANDLE_PAGE_BITS);
    return page ? (struct slot *)(page + place * table->object_size) : NULL;
}

/* Add `change` to the word of the slot that `handle` names. Returns null if it is not live. */
ALWAYS_INLINE void *handle_update(struct handle_table *table, gw_handle handle, uint64_t change)
{
    struct slot *slot = handle_slot(table, handle % (1U << HANDLE_INDEX_BITS));
    if (UNLIKELY(!slot || handle_kind(handle) != table->kind))
        return NULL;
    uint64_t live = (uint64_t)(uint32_t)(handle >> HANDLE_INDEX_BITS) << 32 | HANDLE_OPEN;
    uint64_t word = slot->word;
    while ((word & ~HANDLE_REFERENCES) == live)
        if (change == 0 || atomic_compare_exchange_weak(&slot->word, &word, word + change))
            return slot;
    return NULL;
}

/* Check `handle` and take a reference. `argument` names it in the error message. */
ALWAYS_INLINE gw_status handle_acquire(struct handle_table *table, gw_handle handle,
                                       const char *argument, void **object)
{
    if ((*object = handle_update(table, handle, 1)))
        return GW_OK;
    handle_refuse(table->kind, handle, argument);
    return GW_ERR_HANDLE;
}

/* The object, or null, with no reference: it may be released meanwhile, but stays readable. */
static inline void *handle_peek(struct handle_table *table, gw_handle handle)
{
    return handle_update(table, handle, 0);
}

static inline void handle_drop(struct slot *slot)
{
    if ((atomic_fetch_sub(&slot->word, 1) & HANDLE_REFERENCES) == 1)
        slot->table->expire(slot);
}

/* Start to bring the object of `handle`, which may be anything, into the cache. */
void handle_prefetch(struct handle_table *table, gw_handle handle);

/* Take another reference, for a caller that has one. */
static inline void handle_retain(struct slot *slot)
{
    atomic_fetch_add(&slot->word, 1);
}

/* handle_close and handle_drop in one step, for a caller that has a reference. */
static inline void handle_close_and_drop(struct slot *slot)
{
    uint64_t word = slot->word;
    uint64_t left = 0;
    do
        left = word - (word & HANDLE_OPEN ? HANDLE_OPEN + 2 : 1);
    while (!atomic_compare_exchange_weak(&slot->word, &word, left));
    if ((left & HANDLE_REFERENCES) == 0)
        slot->table->expire(slot);
}

/* Make `handle` stale, and drop the user's reference. */
gw_status handle_close(struct handle_table *table, gw_handle handle);

#endif
