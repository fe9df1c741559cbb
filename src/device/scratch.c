#include "device/scratch.h"

#include "base/settings.h"
#include "device/allocation.h"
#include "device/device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Sizes are powers of two up to 2^FINE_FROM; beyond it, four to each doubling waste less. */
enum { SMALLEST = 8, FINE_FROM = 26, LARGEST = 48, STEPS = 4 };
enum { CLASSES = FINE_FROM - SMALLEST + STEPS * (LARGEST - FINE_FROM) + 1 };
enum { HOST_POOL, PINNED_POOL, FIRST_DEVICE_POOL };

/* Each device has a second pool, whose slabs lie where no memory is known to have been freed. */
enum {
    FIRST_VETTED_POOL = FIRST_DEVICE_POOL + MAX_DEVICES,
    POOLS = FIRST_VETTED_POOL + MAX_DEVICES
};
enum { MOST_SET_ASIDE = 8 };

/*
 * Slabs double in size, up to a limit. A block keeps its whole slab from being trimmed, so small
 * blocks have slabs of their own, with a lower limit.
 */
enum { FIRST_SLAB = 2 << 20, LARGE_BLOCK = 256 << 10 };
enum { SLAB_OF_SMALL_BLOCKS = 16 << 20, SLAB_OF_LARGE_BLOCKS = 256 << 20 };

/* One allocation. Blocks are cut from its end, and keep their size until it is freed. */
struct slab {
    char *data;
    int64_t bytes, uncut, limit;
    int64_t held; /* how many of its blocks are not idle */
    int32_t pool;
    struct slab *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pool {
    struct scratch *idle[CLASSES];
    struct slab *slabs; /* the newest first */
} pools[POOLS];
static int64_t allocated, most_allocated;
static atomic_bool vets;

static int64_t class_bytes(int32_t size_class)
{
    int32_t fine = size_class - (FINE_FROM - SMALLEST);
    if (fine <= 0)
        return INT64_C(1) << (SMALLEST + size_class);
    return (INT64_C(1) << (FINE_FROM + fine / STEPS)) / STEPS * (STEPS + fine % STEPS);
}

static gw_memory pool_memory(int32_t pool)
{
    return pool == HOST_POOL     ? GW_MEMORY_HOST
           : pool == PINNED_POOL ? GW_MEMORY_PINNED
                                 : GW_MEMORY_DEVICE;
}

static int64_t slab_limit(const struct scratch *block)
{
    return block->bytes < LARGE_BLOCK ? SLAB_OF_SMALL_BLOCKS : SLAB_OF_LARGE_BLOCKS;
}

/* This and the next need the lock. */
static void cut(struct slab *slab, struct scratch *block)
{
    slab->uncut -= block->bytes;
    slab->held++;
    block->data = slab->data + slab->uncut;
    block->slab = slab;
}

/* Cut `block` from a slab that has room, or else return the size for a new one. */
static int64_t cut_from_any(int32_t pool, struct scratch *block)
{
    int64_t so_far = 0;
    if (pool < FIRST_DEVICE_POOL)
        return block->bytes;
    for (struct slab *slab = pools[pool].slabs; slab; slab = slab->next) {
        if (slab->limit != slab_limit(block))
            continue;
        if (slab->uncut >= block->bytes) {
            cut(slab, block);
            return 0;
        }
        so_far += slab->bytes;
    }
    int64_t bytes = MIN(MAX(so_far, FIRST_SLAB), slab_limit(block));
    return MAX(bytes / block->bytes, 1) * block->bytes;
}

/* Leaves `block` uncut if the slab is unfit for `pool`, and goes to the device's other one. */
static gw_status add_slab(int32_t pool, int64_t bytes, struct scratch *block)
{
    void *data = NULL;
    struct slab *slab = malloc(sizeof *slab);
    if (!slab)
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    gw_status status = device_allocate(pool_memory(pool), bytes, &data);
    if (status == GW_ERR_NO_MEMORY && bytes > block->bytes) {
        bytes = block->bytes;
        status = device_allocate(pool_memory(pool), bytes, &data);
    }
    if (status != GW_OK) {
        free(slab);
        return status;
    }
    bool unfit = pool >= FIRST_VETTED_POOL && allocation_may_reuse_address(data, bytes);
    pool -= unfit ? MAX_DEVICES : 0;
    pthread_mutex_lock(&lock);
    *slab = (struct slab){data, bytes, bytes, slab_limit(block), 0, pool, pools[pool].slabs};
    pools[pool].slabs = slab;
    allocated += bytes;
    most_allocated = MAX(most_allocated, allocated);
    if (!unfit)
        cut(slab, block);
    pthread_mutex_unlock(&lock);
    return GW_OK;
}

/* An unfit slab is kept, or the next would get its address. They grow, to get past a large hole. */
static gw_status cut_from_new(int32_t pool, int64_t bytes, struct scratch *block)
{
    for (int set_aside = 0; !block->slab; set_aside++) {
        if (set_aside == MOST_SET_ASIDE)
            return fail(GW_ERR_UNSUPPORTED,
                        "MPI may still have the IPC handles of freed memory at all %d addresses "
                        "that were tried; unset GANGWAY_ROUTE to have the call staged",
                        set_aside);
        TRY(add_slab(pool, bytes, block));
        bytes *= 2 * bytes <= SLAB_OF_LARGE_BLOCKS ? 2 : 1;
    }
    return GW_OK;
}

static gw_status create(int32_t pool, int32_t size_class, struct scratch **block)
{
    struct scratch *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return fail(GW_ERR_NO_MEMORY, "no scratch memory: out of memory");
    *fresh = (struct scratch){.bytes = class_bytes(size_class), .size_class = size_class};
    pthread_mutex_lock(&lock);
    int64_t wanted = cut_from_any(pool, fresh);
    pthread_mutex_unlock(&lock);
    gw_status status = wanted > 0 ? cut_from_new(pool, wanted, fresh) : GW_OK;
    if (status != GW_OK) {
        free(fresh);
        status_add_context("no scratch memory");
        return status;
    }
    *block = fresh;
    return GW_OK;
}

gw_status scratch_take(gw_memory memory, int32_t device, int64_t bytes, struct scratch **block)
{
    if (bytes > class_bytes(CLASSES - 1))
        return fail(GW_ERR_NO_MEMORY, "can't allocate %" PRId64 " bytes of scratch memory", bytes);
    bool vetted = vets && (settings.route == GW_ROUTE_DIRECT || settings.route == GW_ROUTE_PACKED);
    int32_t pool = memory == GW_MEMORY_HOST     ? HOST_POOL
                   : memory == GW_MEMORY_PINNED ? PINNED_POOL
                   : vetted                     ? FIRST_VETTED_POOL + device
                                                : FIRST_DEVICE_POOL + device;
    int32_t size_class = 0;
    while (class_bytes(size_class) < bytes)
        size_class++;

    pthread_mutex_lock(&lock);
    if ((*block = pools[pool].idle[size_class])) {
        pools[pool].idle[size_class] = (*block)->next;
        (*block)->next = NULL;
        (*block)->slab->held++;
    }
    pthread_mutex_unlock(&lock);
    return *block ? GW_OK : create(pool, size_class, block);
}

void scratch_vet_addresses(void)
{
    vets = true;
}

bool scratch_is_unvetted(const void *base)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (int32_t pool = FIRST_DEVICE_POOL; pool < FIRST_VETTED_POOL; pool++)
        for (const struct slab *slab = pools[pool].slabs; slab; slab = slab->next)
            found |= slab->data == base;
    pthread_mutex_unlock(&lock);
    return found;
}

void scratch_give(struct scratch **chain)
{
    if (!*chain)
        return;
    pthread_mutex_lock(&lock);
    for (struct scratch *block; (block = *chain);) {
        *chain = block->next;
        struct scratch **idle = &pools[block->slab->pool].idle[block->size_class];
        block->next = *idle;
        *idle = block;
        block->slab->held--;
    }
    pthread_mutex_unlock(&lock);
}

/* With the lock: move a pool's unused slabs to the list at `doomed`, and forget their blocks. */
static void condemn(int32_t pool, struct slab **doomed)
{
    for (int32_t size_class = 0; size_class < CLASSES; size_class++)
        for (struct scratch **link = &pools[pool].idle[size_class], *block; (block = *link);)
            if (block->slab->held > 0) {
                link = &block->next;
            } else {
                *link = block->next;
                free(block);
            }
    for (struct slab **link = &pools[pool].slabs, *slab; (slab = *link);)
        if (slab->held > 0) {
            link = &slab->next;
        } else {
            *link = slab->next;
            slab->next = *doomed;
            *doomed = slab;
            allocated -= slab->bytes;
        }
}

gw_status scratch_trim(void)
{
    struct slab *doomed = NULL;
    pthread_mutex_lock(&lock);
    for (int32_t pool = 0; pool < POOLS; pool++)
        condemn(pool, &doomed);
    most_allocated = allocated;
    pthread_mutex_unlock(&lock);

    gw_status status = GW_OK;
    for (struct slab *slab; (slab = doomed);) {
        gw_status freed = device_free(pool_memory(slab->pool), slab->data);
        status = freed == GW_OK ? status : freed;
        doomed = slab->next;
        free(slab);
    }
    return status;
}

struct scratch_usage scratch_usage(void)
{
    pthread_mutex_lock(&lock);
    struct scratch_usage usage = {allocated, most_allocated};
    pthread_mutex_unlock(&lock);
    return usage;
}
