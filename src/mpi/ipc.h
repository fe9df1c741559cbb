/*
 * Within a node an MPI exports device memory, its peer maps it, and both cache that by address. So
 * an allocation is unfit for MPI if it can't be exported, or if a cache has another at its address.
 */
#ifndef GW_MPI_IPC_H
#define GW_MPI_IPC_H

#include "base/status.h"

/*
 * Call this before MPI gets an address in device or pool memory. It clears the caches that can be
 * cleared, and sets `objection` to why MPI may not have the address, or to null. Thread-safe.
 */
gw_status ipc_admit(const void *address, const char **objection);

/* The objection that a new allocation of pool memory meets, or null. It may wait for the device. */
const char *ipc_objection_to_pools(void);

/* What it would say of device scratch, if that is known beforehand; else null. */
const char *ipc_objection_to_scratch(void);

#endif
