#include "pmpi/arena.h"

#include <pthread.h>
#include <stdlib.h>

#define SMALLEST 8 /* as a power of two */

struct block {
    struct block *next;
    int power;
    max_align_t data[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block *idle[64];

void *arena_take(struct arena *arena, size_t count, size_t size)
{
    int power = SMALLEST;
    while ((size_t)1 << power < count * size)
        power++;
    pthread_mutex_lock(&lock);
    struct block *block = idle[power];
    if (block)
        idle[power] = block->next;
    pthread_mutex_unlock(&lock);
    if (!block && !(block = malloc(sizeof *block + ((size_t)1 << power))))
        return NULL;
    block->next = arena->blocks;
    block->power = power;
    arena->blocks = block;
    return block->data;
}

void arena_free(struct arena arena)
{
    if (!arena.blocks)
        return;
    pthread_mutex_lock(&lock);
    for (struct block *block = arena.blocks, *next; block; block = next) {
        next = block->next;
        block->next = idle[block->power];
        idle[block->power] = block;
    }
    pthread_mutex_unlock(&lock);
}
