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
    HANDLE_KINDS
};

#define HANDLE_INDEX_BITS 24
#define HANDLE_PAGE_BITS  10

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

/* Check `handle` and take a reference. `argument` names it in the error message. */
gw_status handle_acquire(struct handle_table *table, gw_handle handle, const char *argument,
                         void **object);
void handle_drop(struct slot *slot);

/* The same without a message: the object, or null. */
void *handle_try(struct handle_table *table, gw_handle handle);

/* Start to bring the object of `handle`, which may be anything, into the cache. */
void handle_prefetch(struct handle_table *table, gw_handle handle);

/* Take another reference, for a caller that has one. */
static inline void handle_retain(struct slot *slot)
{
    atomic_fetch_add(&slot->word, 1);
}

bool handle_is_live(struct handle_table *table, gw_handle handle);

/* Make `handle` stale, and drop the user's reference. */
gw_status handle_close(struct handle_table *table, gw_handle handle);

/* Fail with a message that says why `handle` is not a live one of this kind. */
gw_status handle_refuse(enum handle_kind kind, gw_handle handle, const char *argument);

#endif
