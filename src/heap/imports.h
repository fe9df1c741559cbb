/* Peers' exported blocks in this process. A slab is mapped once for all its blocks. Thread-safe. */
#ifndef GW_HEAP_IMPORTS_H
#define GW_HEAP_IMPORTS_H

#include "heap/exports.h"

struct imported {
    char *data;
    struct import_slab *slab; /* null if the block is this process's own */
};

/*
 * Its owner must hold the block meanwhile. `device` is current and can reach it, or is
 * GW_DEVICE_AUTO for host memory.
 */
gw_status import_open(const struct export_address *address, int32_t device, struct imported *block);

/* `block` may be empty, and is afterwards. The slab stays mapped. */
void import_close(struct imported *block);

/* Unmap the slabs that nobody uses. That waits for their devices. */
void imports_trim(void);

#endif
