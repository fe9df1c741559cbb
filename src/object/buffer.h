/* Buffer handles: memory, and the token of whatever keeps it alive. No call here blocks. */
#ifndef GW_OBJECT_BUFFER_H
#define GW_OBJECT_BUFFER_H

#include "base/handle.h"
#include "base/inbox.h"
#include "layout/layout.h"

struct buffer {
    struct slot slot;
    struct region region;
    uint64_t owner;
    gw_owner_callback callback;
    struct inbox_link link;
};

extern struct handle_table buffer_table;

gw_status buffer_create(const struct region *region, uint64_t owner, gw_owner_callback callback,
                        gw_buffer *handle);

/* Take up to `capacity` tokens of buffers that have expired; returns how many. */
int64_t buffer_collect(int64_t capacity, uint64_t *owners);

#endif
