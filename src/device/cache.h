/* Compiled kernels on disk. The cache only saves time, so none of its failures is an error. */
#ifndef GW_DEVICE_CACHE_H
#define GW_DEVICE_CACHE_H

#include "base/status.h"

#define LARGEST_IMAGE (64 << 20)

uint64_t cache_key(const char *const *inputs, size_t count);

/* A number that processes have in common if they look for `key` in the same folder, or in none. */
uint64_t cache_place(uint64_t key);

/* An image for the caller to free, or null if it is absent, damaged or someone else's. */
void *cache_read(uint64_t key, size_t *bytes);
void cache_write(uint64_t key, const void *image, size_t bytes);

#endif
