#include "device/scratch.h"

#include "device/device.h"

#include <pthread.h>
#include <stdlib.h>

/* Sizes are powers of two up to 2^FINE_FROM; beyond it, four to each doubling waste less. */
enum { SMALLEST = 8, FINE_FROM = 26, LARGEST = 48, STEPS = 4 };
enum { CLASSES = FINE_FROM - SMALLEST + STEPS * (LARGEST - FINE_FROM) + 1 };
enum { HOST_POOL, PINNED_POOL, FIRST_DEVICE_POOL, POOLS = FIRST_DEVICE_POOL + MAX_DEVICES };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct scratch *idle[POOLS][CLASSES];
static int64_t allocated, most_allocated;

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

static void account(int64_t bytes)
{
    pthread_mutex_lock(&lock);
    allocated += bytes;
    most_allocated = MAX(most_allocated, allocated);
    pthread_mutex_unlock(&lock);
}

static gw_status create(int32_t pool, int32_t size_class, struct scratch **block)
{
    void *data = NULL;
    int64_t bytes = class_bytes(size_class);
    struct scratch *fresh = malloc(sizeof *fresh);
    gw_status status = fresh ? device_allocate(pool_memory(pool), bytes, &data)
                             : fail(GW_ERR_NO_MEMORY, "out of memory");
    if (status != GW_OK) {
        free(fresh);
        status_add_context("no scratch memory");
        return status;
    }
    *fresh = (struct scratch){data, bytes, NULL, pool, size_class};
    *block = fresh;
    account(bytes);
    return GW_OK;
}

gw_status scratch_take(gw_memory memory, int32_t device, int64_t bytes, struct scratch **block)
{
    if (bytes > class_bytes(CLASSES - 1))
        return fail(GW_ERR_NO_MEMORY, "can't allocate %" PRId64 " bytes of scratch memory", bytes);
    int32_t pool = memory == GW_MEMORY_HOST     ? HOST_POOL
                   : memory == GW_MEMORY_PINNED ? PINNED_POOL
                                                : FIRST_DEVICE_POOL + device;
    int32_t size_class = 0;
    while (class_bytes(size_class) < bytes)
        size_class++;

    pthread_mutex_lock(&lock);
    if ((*block = idle[pool][size_class])) {
        idle[pool][size_class] = (*block)->next;
        (*block)->next = NULL;
    }
    pthread_mutex_unlock(&lock);
    return *block ? GW_OK : create(pool, size_class, block);
}

void scratch_give(struct scratch **chain)
{
    if (!*chain)
        return;
    pthread_mutex_lock(&lock);
    for (struct scratch *block; (block = *chain);) {
        *chain = block->next;
        block->next = idle[block->pool][block->size_class];
        idle[block->pool][block->size_class] = block;
    }
    pthread_mutex_unlock(&lock);
}

gw_status scratch_trim(void)
{
    struct scratch *doomed = NULL;
    pthread_mutex_lock(&lock);
    for (int pool = 0; pool < POOLS; pool++)
        for (int size_class = 0; size_class < CLASSES; size_class++)
            for (struct scratch *block; (block = idle[pool][size_class]);) {
                idle[pool][size_class] = block->next;
                block->next = doomed;
                doomed = block;
                allocated -= block->bytes;
            }
    most_allocated = allocated;
    pthread_mutex_unlock(&lock);

    gw_status status = GW_OK;
    for (struct scratch *block; (block = doomed);) {
        gw_status freed = device_free(pool_memory(block->pool), block->data);
        status = freed == GW_OK ? status : freed;
        doomed = block->next;
        free(block);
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
