#include "object/tags.h"

#include "mpi/library.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct lease {
    uint64_t key;
    int32_t tag, holders;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_tag, *by_key;
static int32_t latest, taken;

static int compare_tags(const void *a, const void *b)
{
    return ((const struct lease *)a)->tag - ((const struct lease *)b)->tag;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t x = ((const struct lease *)a)->key;
    uint64_t y = ((const struct lease *)b)->key;
    return (x > y) - (x < y);
}

static void end(struct lease *lease)
{
    tdelete(lease, &by_tag, compare_tags);
    if (lease->key)
        tdelete(lease, &by_key, compare_keys);
    taken--;
    free(lease);
}

/* Tags go round, so that a message for a plan that has just been released meets no new one. */
static gw_status take(uint64_t key, int32_t *tag)
{
    int32_t largest = mpi_library.facts.largest_tag;
    struct lease **shared = key ? tfind(&(struct lease){.key = key}, &by_key, compare_keys) : NULL;
    if (shared) {
        (*shared)->holders++;
        *tag = (*shared)->tag;
        return GW_OK;
    }
    if (taken > largest - FIRST_OWN_TAG)
        return fail(GW_ERR_NO_MEMORY,
                    "%d plans are alive, and %s has no tags for more; release some", taken,
                    mpi_library.name);
    do
        latest = latest == largest ? FIRST_OWN_TAG : MAX(latest + 1, FIRST_OWN_TAG);
    while (tfind(&(struct lease){.tag = latest}, &by_tag, compare_tags));
    struct lease *lease = malloc(sizeof *lease);
    if (lease) {
        *lease = (struct lease){key, latest, 1};
        taken++;
        if (tsearch(lease, &by_tag, compare_tags) &&
            (!key || tsearch(lease, &by_key, compare_keys))) {
            *tag = latest;
            return GW_OK;
        }
        end(lease);
    }
    return fail(GW_ERR_NO_MEMORY, "out of memory for a tag");
}

gw_status tag_take(uint64_t key, int32_t *tag)
{
    pthread_mutex_lock(&lock);
    gw_status status = take(key, tag);
    pthread_mutex_unlock(&lock);
    return status;
}

void tag_give(int32_t tag)
{
    pthread_mutex_lock(&lock);
    struct lease **lease = tfind(&(struct lease){.tag = tag}, &by_tag, compare_tags);
    if (lease && --(*lease)->holders == 0)
        end(*lease);
    pthread_mutex_unlock(&lock);
}
