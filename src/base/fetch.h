/*
 * Asking for a wire's cache lines early. A peer on this node has used them since this rank did, and
 * a loop over scattered runs would wait to get them back one by one. These are only hints, so the
 * addresses need not exist.
 */
#ifndef GW_BASE_FETCH_H
#define GW_BASE_FETCH_H

#include "base/memory.h"

#define FETCH_AHEAD 2048 /* bytes of the wire that are asked for before they are used */

ALWAYS_INLINE void fetch_lines(uintptr_t start, size_t bytes, bool to_write)
{
    for (size_t at = 0; at < bytes; at += CACHE_LINE) {
        const void *line = (const void *)(start + at); /* NOLINT(performance-no-int-to-ptr) */
        to_write ? prefetch_to_write(line) : __builtin_prefetch(line);
    }
}

/* Before a loop over `bytes` of the wire. */
ALWAYS_INLINE void fetch_first(const char *wire, int64_t bytes, bool to_write)
{
    fetch_lines((uintptr_t)wire, (size_t)MIN(bytes, FETCH_AHEAD), to_write);
}

/* In each turn of a loop that moves `bytes` at `wire`. */
ALWAYS_INLINE void fetch_ahead(const char *wire, size_t bytes, bool to_write)
{
    fetch_lines((uintptr_t)wire + FETCH_AHEAD, bytes, to_write);
}

#endif
