/* Arrays that last as long as a call or a request. They are pooled, so a repeat allocates nothing.
 */
#ifndef GW_PMPI_ARENA_H
#define GW_PMPI_ARENA_H

#include <stddef.h>

struct arena {
    struct block *blocks;
};

/* Null if there is no memory. */
void *arena_take(struct arena *arena, size_t count, size_t size);

/* The arena may itself lie in one of its arrays. */
void arena_free(struct arena arena);

#endif
