/* A list that any thread may add to without a lock, and that is only ever emptied whole. */
#ifndef GW_BASE_INBOX_H
#define GW_BASE_INBOX_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

struct inbox_link {
    struct inbox_link *next;
};

struct inbox {
    _Atomic(struct inbox_link *) newest;
};

static inline void inbox_put(struct inbox *inbox, struct inbox_link *link)
{
    link->next = atomic_load(&inbox->newest);
    while (!atomic_compare_exchange_weak(&inbox->newest, &link->next, link))
        continue;
}

static inline bool inbox_empty(struct inbox *inbox)
{
    return !atomic_load_explicit(&inbox->newest, memory_order_relaxed);
}

/* Everything that was put since the last call, oldest first. */
static inline struct inbox_link *inbox_take(struct inbox *inbox)
{
    struct inbox_link *oldest = NULL;
    if (inbox_empty(inbox))
        return NULL;
    for (struct inbox_link *link = atomic_exchange(&inbox->newest, NULL), *older; link;
         link = older) {
        older = link->next;
        link->next = oldest;
        oldest = link;
    }
    return oldest;
}

#endif
