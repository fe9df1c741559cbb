/* Copies on the host that memcpy can't be asked for. No two ranges may overlap. */
#ifndef GW_BASE_COPY_H
#define GW_BASE_COPY_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Write `to` without reading it into the caches first, for a piece of an array that is too large
 * for them. Before another thread may be told of it, call copy_settle.
 */
void copy_past_caches(char *to, const char *from, int64_t bytes);
void copy_settle(void);

/* Empty `slot` into `out` and refill it from `in`. In one pass, its lines are fetched just once. */
__attribute__((nonnull)) void copy_relay(char *out, char *slot, const char *in, int64_t bytes,
                                         bool past_caches);

#endif
