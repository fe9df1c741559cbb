/*
 * Host memory that other processes can map. It is a file without a name, so nothing is left behind
 * however the job ends. Peers open it through /proc, which only the same user may.
 */
#ifndef GW_HEAP_SHM_H
#define GW_HEAP_SHM_H

#include "base/status.h"

struct shm_handle {
    int32_t process, file;
    uint64_t filesystem, inode;
};

static inline bool shm_same(const struct shm_handle *a, const struct shm_handle *b)
{
    return a->filesystem == b->filesystem && a->inode == b->inode;
}

/* A name for this node, which is never 0. Only processes with the same can hope to share memory. */
uint64_t shm_node(void);

/* For memory that is merely useful: fail unless much more would remain, which MPI may yet need. */
gw_status shm_check_spare(int64_t bytes);

/* The pages are reserved and zero. Call shm_withdraw once the peers have mapped it. */
gw_status shm_create(int64_t bytes, struct shm_handle *handle, void **pointer);
void shm_withdraw(const struct shm_handle *handle);

gw_status shm_map(const struct shm_handle *handle, int64_t bytes, void **pointer);
void shm_unmap(void *pointer, int64_t bytes);

#endif
