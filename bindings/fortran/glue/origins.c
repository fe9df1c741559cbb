#include "origins.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

typedef struct Entry {
    gw_handle handle;
    Origin origin;
} Entry;

static void *tree;
static bool any; /* read without the lock */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int compare(const void *a, const void *b)
{
    const gw_handle x = ((const Entry *)a)->handle;
    const gw_handle y = ((const Entry *)b)->handle;
    return (x > y) - (x < y);
}

/* With the lock held. */
static Entry *find(gw_handle handle)
{
    Entry *const *node = tfind(&(Entry){.handle = handle}, &tree, compare);
    return node ? *node : NULL;
}

bool origins_exist(void)
{
    return __atomic_load_n(&any, __ATOMIC_RELAXED);
}

/* Without memory for the entry, a failure comes back in `stat`, like that of any other request. */
void origin_note(gw_handle handle, Origin origin)
{
    Entry *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    *entry = (Entry){handle, origin};
    pthread_mutex_lock(&lock);
    Entry *const *node = tsearch(entry, &tree, compare);
    if (!node || *node != entry)
        free(entry);
    __atomic_store_n(&any, tree != NULL, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&lock);
}

Origin origin_of(gw_handle handle)
{
    pthread_mutex_lock(&lock);
    const Entry *entry = find(handle);
    const Origin origin = entry ? entry->origin : (Origin){0};
    pthread_mutex_unlock(&lock);
    return origin;
}

void origin_forget(gw_handle handle)
{
    pthread_mutex_lock(&lock);
    Entry *entry = find(handle);
    if (entry)
        tdelete(entry, &tree, compare);
    __atomic_store_n(&any, tree != NULL, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&lock);
    free(entry);
}
