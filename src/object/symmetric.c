#include "object/symmetric.h"

#include <pthread.h>

static struct inbox retired;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct symmetric *all;

static void expire(void *object)
{
    inbox_put(&retired, &((struct symmetric *)object)->link);
}

struct handle_table symmetric_table = {
    .kind = HANDLE_HEAP, .object_size = sizeof(struct symmetric), .expire = expire};

gw_heap symmetric_publish(struct symmetric *fresh, struct communicator *comm, struct heap *heap)
{
    communicator_retain(comm);
    fresh->heap = heap;
    fresh->arena = (struct arena){NULL};
    fresh->comm = comm;
    fresh->number = comm->team->heaps_made++;
    fresh->sequence = (struct sequence){0};
    pthread_mutex_lock(&lock);
    fresh->next = all;
    all = fresh;
    pthread_mutex_unlock(&lock);
    return handle_publish(&fresh->slot);
}

void symmetric_bury(void)
{
    for (struct inbox_link *link = inbox_take(&retired); link;) {
        struct symmetric *dead = CONTAINER_OF(link, struct symmetric, link);
        link = link->next;
        pthread_mutex_lock(&lock);
        struct symmetric **place = &all;
        while (*place != dead)
            place = &(*place)->next;
        *place = dead->next;
        pthread_mutex_unlock(&lock);
        sequence_close(&dead->sequence);
        arena_close(&dead->arena);
        heap_retire(dead->heap);
        communicator_drop(dead->comm);
        handle_recycle(&dead->slot);
    }
}

const struct symmetric *symmetric_find(const struct communicator *comm, const void *low,
                                       int64_t bytes)
{
    if (comm->team->heaps_made == 0)
        return NULL;
    pthread_mutex_lock(&lock);
    const struct symmetric *found = all;
    while (found && !(found->comm == comm && heap_holds(found->heap, low, bytes)))
        found = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}
